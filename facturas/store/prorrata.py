"""What the prorrata needs of a taxpayer's journal and of the rest of its year."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from sqlite3 import Connection

from facturas.books import declared, prorrata
from facturas.books.closing import Change, ClosedQuarter
from facturas.books.entry import TO_REVIEW, Entry
from facturas.books.facts import Fact
from facturas.books.profile import KIND, Profile, profile_in
from facturas.books.prorrata import ClientShare, EarlierPeriod, YearEnd, as_text
from facturas.books.remarks import Hold
from facturas.books.returns.filed_303 import deducted_in, periods_of
from facturas.books.settle import Settled
from facturas.domain.money import WHOLE
from facturas.domain.periods import Period, Quarter, name_of, year_period
from facturas.store.journal import Journal
from facturas.store.originals import corrected_by
from facturas.store.scope import Scope

# A period's entries as filed, what has changed in them since, and its closes.
AsFiled = Callable[[Period], tuple[Settled, list[Change], list[ClosedQuarter]]]


def year_end_of(
    journal: Journal,
    taxpayer: str,
    year: int,
    profile: Profile,
    today: Sequence[Entry],
    as_filed: AsFiled,
) -> YearEnd:
    """`today` are the whole year's counted entries, whatever was filed."""
    eve = prorrata.last_period(year, profile).first - timedelta(days=1)
    settled, changes, closes = as_filed(Period(year_period(year).first, eve))
    stated = declared.stated_in(journal.facts(declared.KIND, taxpayer), "303")
    closed, earlier, waiting = {each.quarter for each in closes}, [], []
    for period in periods_of(year, profile, stated):
        if period.last > eve:
            break
        first, last = str(period.first), str(period.last)
        own = [entry for entry in settled.counted if first <= entry.day <= last]
        boxes = stated.get(period, {})
        elsewhere = last < (profile.since or "") or (any(boxes.values()) and not own)
        purchases = [entry for entry in own if entry.side == "received"]
        earlier.append(EarlierPeriod(period, purchases, deducted_in(boxes), elsewhere))
        if not (boxes or elsewhere or Quarter.of(period.first) in closed) and any(
            first <= entry.day <= last and entry.code in TO_REVIEW for entry in settled.left_out
        ):
            waiting.append(name_of(period))
    shares = {c.entry.key: c.entry.deductible for c in changes if c.kind == "changed"}
    end = prorrata.year_end(year, profile, today, earlier, shares)
    if waiting and end.remarks:
        names = ", ".join(waiting)
        end.holds.append(Hold("waiting", "prorrata_waiting", (names,), f"prorrata:{names}"))
    return end


def with_originals_prorrata(
    db: Connection, journal: Journal, scope: Scope, taxpayer: str, counted: list[Entry]
) -> list[Entry]:
    corrections = [e for e in counted if prorrata.gives_back(e)]
    if not corrections or not (facts := journal.facts(KIND, taxpayer)):
        return counted
    originals, profile_of = corrected_by(db, scope, corrections), partial(profile_in, facts)
    return [
        prorrata.like_its_original(e, originals.get(e.key), profile_of)
        if prorrata.gives_back(e)
        else e
        for e in counted
    ]


def client_share(journal: Journal, taxpayer: str) -> ClientShare | None:
    shares = [
        ClientShare(default.number, default.choices.deductible)
        for default in journal.defaults_of(taxpayer)
        if default.reach == "client" and default.choices.deductible is not None
    ]
    return max(shares) if shares and max(shares).percentage != WHOLE else None


def doubts_on(journal: Journal, taxpayer: str, year: int, facts: Sequence[Fact]) -> Iterator[Hold]:
    """For a year with a prorrata. `facts` are those of the taxpayer's profile."""
    profile, before = profile_in(facts, year), profile_in(facts, year - 1)
    if {profile.prorrata, profile.final_prorrata} <= {None, WHOLE}:
        return
    if share := client_share(journal, taxpayer):
        values = as_text(share.percentage), str(share.decision)
        yield Hold("scheme", "prorrata_twice", values, f"client_share:{share.percentage}")
    given = any(f.name == str(year) and f.value.get("prorrata") is not None for f in facts)
    if not given and before.final_prorrata is None and before.prorrata not in (None, WHOLE):
        years = str(year - 1), as_text(prorrata.provisional(profile)), str(year)
        yield Hold("scheme", "provisional_old", years, f"provisional:{year}")
