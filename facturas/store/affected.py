"""What in the index a decision or a close bears on."""

import json
from collections.abc import Callable, Iterable
from sqlite3 import Connection

from facturas.books import entered
from facturas.books.closing import ClosedQuarter
from facturas.books.decisions import Decision
from facturas.books.entry import ANYONE, BLANK, TO_REVIEW, UNDATED, Entry
from facturas.books.facts import Fact
from facturas.books.originals import keys_referred
from facturas.domain.periods import Period
from facturas.store import documents, entries, lists, taught
from facturas.store.journal import Journal
from facturas.store.scope import Scope

_MAY_BE_INVOICES = ", ".join(
    f"'{code}'" for code in sorted(TO_REVIEW | {"unsupported", "no_buyer"})
)
# Settings of a profile that only a form or an export reads. Any other derives the entries again.
_ON_NO_ENTRY = {
    *("opening_credit", "credit_from", "refund", "exempt_from_390", "company_code"),
    *("account_digits", "surnames", "given_name", "contact", "phone", "email", "iban"),
    *("direct_debit", "income_tax", "previous_income", "previous_withheld", "first_year"),
    *("home_loan", "ceuta_melilla", "letting_business", "social_security"),
}


def _beginning_with(head: str) -> tuple[str, str]:
    """Every key with these first fields lies between the two: `}` comes right after `|`."""
    return head + "|", head + "}"


def _nothing(db: Connection, fact: Fact) -> list[bytes]:
    return []


def _books_of_taxpayer(db: Connection, fact: Fact) -> list[bytes]:
    if fact.value.keys() <= _ON_NO_ENTRY:
        return []
    query = "SELECT DISTINCT path FROM entries WHERE taxpayer = ?"
    return [path for (path,) in db.execute(query, (fact.taxpayer,))]


# For each kind of fact, the files whose rows it may change.
_BY_FACT: dict[str, Callable[[Connection, Fact], list[bytes]]] = {
    "profile": _books_of_taxpayer,
    "sheet": lists.files_reached,
    "entry": lambda db, fact: [entered.path_of(fact)],
    "category": _nothing,
    "accounts": _nothing,
    "export": _nothing,
    "filed": _nothing,
    "payee": _nothing,
    "payroll": _nothing,
    "premises": _nothing,
}


def _by_default(db: Connection, default: Decision) -> list[bytes]:
    paths = entries.paths_of_purchases(db, default.taxpayer, default.supplier)
    if default.choices.category:  # it may be that of sales
        query = """SELECT DISTINCT path FROM entries WHERE taxpayer = ?1 AND side = 'issued'
            AND (?2 = '' OR counterparty IN (?2, ''))"""
        paths += [path for (path,) in db.execute(query, (default.taxpayer, default.supplier))]
    return paths


def by_decision(db: Connection, decision: Decision) -> list[bytes]:
    """The files whose rows it may change."""
    if decision.dismissal:
        return []
    if fact := decision.fact:
        return _BY_FACT[fact.kind](db, fact)
    if decision.reach != "document":
        return _by_default(db, decision)
    paths = documents.paths_of(db, decision.document, decision.key, decision.key_after)
    if head := decision.key_after.rpartition("|")[0]:
        # Its twins have the same issuer, kind and date, under another key.
        values = *_beginning_with(head), decision.figures_after.partition("|")[0]
        query = "SELECT path FROM documents WHERE key > ? AND key < ? AND instr(row, ?)"
        paths += [path for (path,) in db.execute(query, values)]
        query = """SELECT path FROM documents
            WHERE key_as_read > ? AND key_as_read < ? AND key_as_read != key"""
        paths += [path for (path,) in db.execute(query, values[:2])]
    return [*paths, *taught.paths_within_reach(db, filter(None, [decision.lesson])), decision.path]


def by_close(db: Connection, journal: Journal, closed: ClosedQuarter) -> list[bytes]:
    """The files whose rows closing or reopening it may change, in whichever quarter they count."""
    keys, invoices = json.dumps(journal.keys_seen_by(closed)), set(journal.invoices_seen_by(closed))
    queries = (
        "SELECT d.path FROM json_each(?2) CROSS JOIN documents d ON document = value",
        "SELECT e.path FROM json_each(?2) j CROSS JOIN entries e ON taxpayer = ?1 AND e.key = j.value",
    )
    paths = [path for query in queries for (path,) in db.execute(query, (closed.taxpayer, keys))]
    # A twin has another key, but the same date and total.
    date, total = (
        f"json_extract(entry, '$[{Entry._fields.index(n)}]')" for n in ("issue_date", "total")
    )
    query = f"SELECT path, {date}, {total} FROM entries WHERE taxpayer = ?"
    paths += [row[0] for row in db.execute(query, (closed.taxpayer,)) if row[1:] in invoices]
    if closed.reopened:  # lessons that came after the close now reach its quarter
        paths += taught.paths_within_reach(db, journal.lessons_of(closed.taxpayer))
    return paths + entries.paths_near(db, closed.taxpayer, closed.quarter.period)


def any_unreadable(db: Connection, scope: Scope, taxpayer: str) -> bool:
    query = f"""SELECT 1 FROM entries WHERE taxpayer IN (?, ?) AND day = ? AND code = 'unreadable'
        AND {scope.sql("+path")}"""
    return db.execute(query, (taxpayer, ANYONE, BLANK)).fetchone() is not None


def days_of_related(db: Connection, scope: Scope, own: Iterable[Entry]) -> set[tuple[str, str]]:
    """The taxpayer and day of each entry that corrects or replaces one of these, or the reverse."""
    select = f"SELECT taxpayer, day FROM entries INDEXED BY {{}} WHERE {scope.sql('+path')}"
    referring = (
        select.format("entries_referring") + " AND taxpayer = ? AND refers > ? AND refers < ?"
    )
    referred = select.format("entries_by_key") + " AND taxpayer = ? AND key = ?"
    days: set[tuple[str, str]] = set()
    issuers = set()
    for entry in own:
        issuer = entry.key.partition("|")[0]
        issuers.add((entry.taxpayer, *_beginning_with(issuer)))
        for key in keys_referred(entry):
            days.update(db.execute(referred, (entry.taxpayer, key)))
    for values in issuers:  # a reference has no year, so all those to one issuer are taken
        days.update(db.execute(referring, values))
    return days


def unassigned(db: Connection, scope: Scope, taxpayer: str, period: Period) -> set[str]:
    """The ids of the documents that lack a date or a party, and may be this taxpayer's then."""
    query = f"""SELECT document FROM entries e CROSS JOIN documents USING (path, ordinal)
        WHERE taxpayer = ? AND day BETWEEN ? AND ? AND code IN ({_MAY_BE_INVOICES})
        AND {scope.sql("+e.path")}"""
    days = str(period.first), str(period.last)
    ranges = [(taxpayer, BLANK, BLANK), (ANYONE, BLANK, BLANK), (ANYONE, UNDATED, UNDATED)]
    return {id for values in (*ranges, (ANYONE, *days)) for (id,) in db.execute(query, values)}
