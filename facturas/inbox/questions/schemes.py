"""The schemes that keep a figure from being ready, whichever period's documents show them."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from facturas.books import schemes
from facturas.books.bearing import Bearing
from facturas.books.entry import Entry
from facturas.inbox.access.paths import shown
from facturas.inbox.questions.accounting import Account
from facturas.store.schemes import latest_signs

_LONGEST_NAME = 60


class Doubt(NamedTuple):
    words: str
    documents: list[Entry]
    # What a dismissal remembers of a fact about the taxpayer, so that it covers later documents
    # too. Empty if it must remember each document.
    fact: str


def doubts(account: Account, bears: Bearing) -> Iterator[Doubt]:
    view, say = account.view, account.view.wording.say
    here = schemes.shown_by(account.whole_period)
    around = schemes.evidence_for(account.period)
    elsewhere = {
        kind: entry
        for kind, entry in latest_signs(view.db, view.scope, account.taxpayer, around).items()
        if kind not in here and schemes.changes(kind, account.books.settled)
    }
    for kind in sorted({*here, *elsewhere}):
        if not (bears.deducts or kind in bears.schemes) or _is_answered(kind, account):
            continue
        words = [say("scheme", kind), say("settling", _way_out(kind))]
        if sign := elsewhere.get(kind):
            name = sign.part or os.path.basename(shown(sign.path))
            words.append(say("settling", "elsewhere", sign.day, name[-_LONGEST_NAME:]))
        fact = kind if kind in schemes.LASTING else ""
        yield Doubt(" ".join(words), [sign] if sign else here[kind], fact)


def _is_answered(kind: str, account: Account) -> bool:
    """Exempt sales ask for the client's deductible percentage."""
    return kind == "exempt_sales" and any(
        default.reach == "client" and default.choices.deductible is not None
        for default in account.view.journal.defaults_of(account.taxpayer)
    )


def _way_out(kind: str) -> str:
    if kind in ("exempt_sales", "margin_scheme"):  # a decision settles these
        return kind
    return "fact" if kind in schemes.LASTING else "documents"
