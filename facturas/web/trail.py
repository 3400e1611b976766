"""Where she came from, which queue she works through, and what her last decision did."""

import secrets
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from facturas.inbox.results.documents import MovedDocument, Recorded
from facturas.inbox.results.settling import Outcome
from facturas.inbox.settling import Settling
from facturas.web.pages import Visit, link

# `cursor` is shortly before the document in the queue, and `at` its own place once it is decided.
_CARRIED = ("client", "quarter", "copy", "year", "cursor", "at")
_ON_THE_WAY = ("/document/", "/review/", "/rates")


@dataclass(frozen=True, slots=True)
class Report:
    """What a decision did, kept until the screen after the redirect shows it."""

    verb: str  # `saved` or `undone`
    lines: list[str]
    others: list[MovedDocument]
    numbers: list[int]  # of its decisions
    document: str
    changed_nothing: bool


_REPORTS: deque[tuple[str, Report]] = deque(maxlen=50)


def settling(visit: Visit) -> Settling:
    return Settling(visit.inbox, *(visit.query(name) or "" for name in _CARRIED[:4]))


def own_address(address: str) -> str:
    """Its path and query, as an address that cannot lead to another site."""
    try:
        url = urlsplit(address)
    except ValueError:
        return "/"
    return "/" + url.path.lstrip("/\\") + (f"?{url.query}" if url.query else "")


def back_of(visit: Visit) -> str:
    """The screen from which she opened the first of these documents."""
    if given := visit.query("back"):
        return own_address(given)
    referer = visit.request.headers.get("referer", "")
    is_ours = referer.startswith(str(visit.request.base_url))
    if is_ours and not own_address(referer).startswith(_ON_THE_WAY):
        return own_address(referer)
    if client := visit.query("client"):
        return link(f"/client/{quote(client, safe='')}", quarter=visit.query("quarter"))
    return "/review"


def context(visit: Visit) -> dict[str, str | None]:
    """What each link and form of a document's screen carries on."""
    return {name: visit.query(name) for name in _CARRIED} | {"back": back_of(visit)}


def in_words(visit: Visit, recorded: Sequence[Recorded], idle: Sequence[str] = ()) -> list[str]:
    """With clients by name, and quarters and parts as the page writes them."""
    wording, names = visit.wording, Settling(visit.inbox).client_names()
    lines = [wording.say("decide", "idle", wording.say("page", name)) for name in idle]
    for each in recorded:
        lines += [wording.say("decide", "settles", each.settled)] * bool(each.settled)
        said_already = [wording.say("notice", "dry_run")]
        if each.settled == each.other_documents_total:
            said_already.append(wording.say("notice", "moves_others", each.settled))
        for line in (line for line in each.notices if line not in said_already):
            for moved in each.quarters:
                whose = names.get(moved.own_tax_id, moved.own_tax_id)
                when = wording.say("decide", "quarter", moved.quarter[-1], moved.quarter[:4])
                coded = wording.say("decide", "books_of", moved.own_tax_id, moved.quarter)
                line = line.replace(coded, wording.say("decide", "books_of", whose, when))
            part, colon, rest = line.partition(": ")
            lines.append(wording.part(part) + colon + rest)
    return lines


def remember(visit: Visit, outcome: Outcome, verb: str = "saved") -> str:
    """A name for its report, to put in the address that follows."""
    recorded = outcome.recorded
    report = Report(
        verb,
        in_words(visit, recorded, outcome.idle),
        [other for each in recorded for other in each.other_documents],
        [each.decision.number for each in recorded],
        next((each.document.id for each in recorded if each.document), ""),
        outcome.changed_nothing,
    )
    _REPORTS.append((name := secrets.token_hex(4), report))
    return name


def report_of(visit: Visit) -> Report | None:
    return None if visit.refusal else dict(list(_REPORTS)).get(visit.query("moved") or "")
