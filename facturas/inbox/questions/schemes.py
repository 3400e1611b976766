"""The schemes that keep a figure from being ready: the profile's, and those that documents show."""

import os
from collections.abc import Iterator

from facturas.books import income_year, schemes
from facturas.books.bearing import Bearing
from facturas.books.entry import BLANK, UNDATED, Entry
from facturas.books.profile import Profile
from facturas.books.remarks import Code
from facturas.inbox.access.paths import shown
from facturas.inbox.questions.accounting import Account
from facturas.inbox.questions.causes import Cause, Trigger, triggers_of
from facturas.inbox.questions.holds import worded
from facturas.inbox.wording import Wording
from facturas.store.profiles import Profiles
from facturas.store.schemes import latest_signs

_LONGEST_NAME = 60


def not_filed(account: Account, profile: Profile, form: str) -> Cause:
    year = account.period.last.year
    code, words = why_not_filed(account.view.wording, form, account.taxpayer, profile, year)
    return Cause(code, "profile", 1, value=words)


def why_not_filed(
    wording: Wording, form: str, taxpayer: str, profile: Profile, year: int
) -> tuple[Code, str]:
    if form == "130":
        hold = income_year.not_filed(taxpayer, profile, year)
        return hold.code, worded(wording, "hold", hold.says, hold.values)
    return "scheme", wording.say("settling", f"not_filed_{profile.scheme}", form, taxpayer, year)


def causes(
    account: Account, profiles: Profiles, bears: Bearing, form: str | None
) -> Iterator[Cause]:
    taxpayer, period, say = account.taxpayer, account.period, account.view.wording.say

    def profile(year: int) -> Profile:
        return profiles.of(taxpayer, year)

    years = range(period.first.year, period.last.year + 1)
    other = next((year for year in years if profile(year).scheme == "other"), None)
    if other and (bears.deducts or form == "309"):
        yield Cause("scheme", "profile", 1, value=say("settling", "other", taxpayer, other))
        return

    def year_of(entry: Entry) -> int:
        return min(max(int(entry.day[:4]), years[0]), years[-1]) if _is_dated(entry) else years[-1]

    def is_open(kind: str, entry: Entry) -> bool:
        own = profile(year_of(entry))
        if kind == "exempt_sales" and _has_a_percentage(account):
            return False
        earlier = _is_dated(entry) and int(entry.day[:4]) < years[0]
        return not schemes.is_answered(kind, own, earlier)

    here = schemes.shown_by(account.whole_period)
    if any(profile(year).cash_basis for year in years):
        sales = filter(schemes.ignores_cash_basis, account.whole_period.counted)
        here["cash_basis"] = [sale for sale in sales if profile(year_of(sale)).cash_basis]
    around, settled = schemes.evidence_for(period), account.books.settled
    signs = latest_signs(account.view.db, account.view.scope, taxpayer, around)
    for kind in sorted({*here, *signs}):
        if not (bears.deducts or kind in bears.schemes):
            continue
        if found := [entry for entry in here.get(kind, ()) if is_open(kind, entry)]:
            year = year_of(found[0])
            yield _cause(account, kind, found, year, profile(year))
        elif (sign := signs.get(kind)) and is_open(kind, sign) and schemes.changes(kind, settled):
            year = year_of(sign)
            yield _cause(account, kind, [sign], year, profile(year), elsewhere=True)


def _is_dated(entry: Entry) -> bool:
    return entry.day not in (BLANK, UNDATED)


def _has_a_percentage(account: Account) -> bool:
    """One that was decided for all the client's purchases does the work of a prorrata."""
    return any(
        default.reach == "client" and default.choices.deductible is not None
        for default in account.view.journal.defaults_of(account.taxpayer)
    )


def _cause(
    account: Account,
    kind: str,
    found: list[Entry],
    year: int,
    profile: Profile,
    elsewhere: bool = False,
) -> Cause:
    say, way_out = account.view.wording.say, schemes.way_out(kind, profile)
    name = (account.view.wording.part(found[0].part) or os.path.basename(shown(found[0].path)))[
        -_LONGEST_NAME:
    ]
    words = [say("scheme", kind), say("settling", way_out, account.taxpayer, year, name)]
    if elsewhere:
        words.append(say("settling", "elsewhere", found[0].day, name))

    def triggers() -> list[Trigger]:
        # Dismissing a fact about the taxpayer covers its later documents too.
        return [Trigger(f"scheme:{kind}")] if kind in schemes.LASTING else triggers_of(found)

    covered = tuple if way_out in schemes.NEVER_DISMISSED else triggers
    subjects = ((way_out, (found[0].document,)),)
    return Cause("scheme", "scheme", len(found), covered, " ".join(words), subjects)
