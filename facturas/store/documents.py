"""The rows that scans, exports and the review queue list."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple
from sqlite3 import Connection
from typing import Any, NamedTuple

from facturas.books.listed import CANCELLED
from facturas.books.posting import findings_text
from facturas.books.waiting import QUEUED, urgency
from facturas.domain.invoice import INVOICE_TYPES, Invoice
from facturas.store import files, sql
from facturas.store.derive import Derived
from facturas.store.scope import Scope, bounds

Place = tuple[bytes, int]
START: Place = (b"", 0)
_RECENT = 20_000
_IN_JSON = slice(2, None)  # the fields after `path` and `ordinal`, which have their own columns
_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class StoredDocument(NamedTuple):
    """Stored as a JSON list in this order, so a new field goes last, with a default."""

    path: bytes
    ordinal: int
    document: str
    part: str | None
    type: str
    confidence: float
    status: str
    origin: str
    findings: str
    decisions: tuple[int, ...]
    number: str | None
    issue_date: str | None
    operation_date: str | None
    issuer_tax_id: str | None
    issuer_name: str | None
    recipient_tax_id: str | None
    recipient_name: str | None
    currency: str | None
    tax_system: str | None
    base: int | None
    vat: int | None
    surcharge: int | None
    irpf: int | None
    other: int | None
    total: int | None
    lines: list[tuple[int | None, int | None, int, int]]  # rate, base, tax, surcharge
    corrects: tuple[Any, ...] = ()  # number, method, base and tax
    legends: tuple[str, ...] = ()
    outdated: tuple[int, ...] = ()  # decisions taken on this invoice when it had other figures
    lessons: tuple[int, ...] = ()  # the decisions whose lessons apply to it

    @property
    def place(self) -> Place:
        return self.path, self.ordinal

    @property
    def substance(self) -> str:
        """What `reindex` compares. As JSON, since stored tuples come back as lists."""
        return json.dumps(self._replace(confidence=0)[_IN_JSON])


def row_of(derived: Derived) -> StoredDocument:
    location, document = derived.location, derived.document
    reading = document.reading
    unsupported = reading.problem and reading.problem.says == "unsupported"
    is_invoice = reading.type in INVOICE_TYPES and not reading.problem
    invoice = (is_invoice and reading.invoice) or Invoice()
    return StoredDocument(
        path=location.path,
        ordinal=location.ordinal,
        document=location.document,
        part=reading.part,
        type=reading.type,
        confidence=reading.confidence,
        status="unsupported" if unsupported else document.status,
        origin=reading.origin,
        findings=findings_text(document.failures) if document.status != "not_an_invoice" else "",
        decisions=document.applied,
        number=invoice.number,
        issue_date=invoice.issue_date.isoformat() if invoice.issue_date else None,
        operation_date=invoice.operation_date.isoformat() if invoice.operation_date else None,
        issuer_tax_id=invoice.issuer_tax_id,
        issuer_name=invoice.issuer_name,
        recipient_tax_id=invoice.recipient_tax_id,
        recipient_name=invoice.recipient_name,
        currency=invoice.currency if is_invoice else None,
        tax_system=invoice.tax_system if is_invoice else None,
        base=invoice.base,
        vat=invoice.vat_total if invoice.vat else None,
        surcharge=invoice.surcharge if invoice.vat else None,
        irpf=invoice.irpf if invoice.vat else None,
        other=invoice.other if invoice.vat else None,
        total=invoice.total,
        lines=[(line.rate, line.base, line.amount, line.surcharge) for line in invoice.vat],
        corrects=astuple(invoice.corrects) if invoice.corrects else (),
        legends=invoice.legends,
        outdated=document.outdated,
        lessons=document.lessons,
    )


def _review(derived: Derived, row: StoredDocument) -> str:
    codes = [entry.code for entry in derived.entries]
    if all(code in ("excluded", CANCELLED) for code in codes):
        return ""
    if row.status in ("needs_review", "unreadable"):
        return row.status
    outdated = "decision_outdated" if any(entry.outdated for entry in derived.entries) else ""
    return next((code for code in codes if code in QUEUED), outdated)


def _key_and_figures(derived: Derived, row: StoredDocument) -> tuple[str, str]:
    """Documents with one key and other figures are rivals."""
    entry = next((e for e in derived.entries if e.code != "excluded" and e.figures), None)
    key = derived.entries[0].key if derived.entries else ""
    if not entry:
        return key, ""
    listed = derived.document.reading.listed
    if listed:  # without its total, since a list may leave out the withholding
        return key, entry.figures.rstrip("-0123456789")
    # Documents with no number share a key if issuer, date and total agree. Each is then the
    # others' rival unless it is the very same file, so its id stands in for its figures.
    return key, row.document if key.startswith("?") else entry.figures


def insert(db: Connection, derived: Derived, row: StoredDocument, id: int | None) -> int:
    key, figures = _key_and_figures(derived, row)
    id = sql.insert(
        db,
        "documents",
        id=id,
        path=row.path,
        ordinal=row.ordinal,
        document=row.document,
        key_as_read=derived.key_as_read or key,
        key=key,
        figures=figures,
        status=row.status,
        review=_review(derived, row),
        stake=max(map(urgency, derived.entries), default=abs(row.vat or 0)),
        issuer=row.issuer_tax_id,
        recipient=row.recipient_tax_id,
        parties=derived.parties or None,
        queue_group=derived.group or None,
        row=_as_json(row[_IN_JSON]),
    )
    rival = "SELECT 1 FROM documents WHERE key = ? AND figures NOT IN ('', ?)"
    if figures and db.execute(rival, (key, figures)).fetchone():
        # This only marks a candidate. Each answer checks that the rival is still in its folders.
        code = "look_alike" if key.startswith("?") else "conflict"
        db.execute(
            "UPDATE documents SET review = ? WHERE key = ? AND figures != '' AND review = ''",
            (code, key),
        )
    return id


def _rows(db: Connection, rest: str, *values: object) -> Iterator[StoredDocument]:
    for path, ordinal, row in db.execute(
        f"SELECT path, ordinal, row FROM documents {rest}", values
    ):
        yield StoredDocument(path, ordinal, *json.loads(row))


def with_ids(db: Connection, where: str, *values: object) -> Iterator[tuple[int, StoredDocument]]:
    query = f"SELECT id, path, ordinal, row FROM documents WHERE {where}"
    for id, path, ordinal, row in db.execute(query, values):
        yield id, StoredDocument(path, ordinal, *json.loads(row))


def listed(
    db: Connection, scope: Scope, after: Place = START, status: str | None = None
) -> Iterator[StoredDocument]:
    """In path order. Unsupported files come only when they are asked for."""
    wanted = "status != 'unsupported' OR ?1" if not status else "status = ?1"
    index = "documents_by_path"
    if status not in (None, "ok"):
        wanted, index = wanted + " AND status != 'ok'", "documents_by_status"
    for folder in scope.places:
        low, high = bounds(folder)
        if scope.recursive:
            where = (
                f"INDEXED BY {index} WHERE ({wanted}) AND (path, ordinal) > (?2, ?3) AND path < ?4"
            )
            yield from _rows(
                db, f"{where} ORDER BY path, ordinal", status, *max(after, (low, 0)), high
            )
        else:
            where = (
                f"WHERE ({wanted}) AND (path, ordinal) > (?2, ?3)"
                f" AND path IN (SELECT path FROM {files.directly_in(folder)})"
            )
            yield from _rows(
                db,
                f"INDEXED BY documents_by_path {where} ORDER BY path, ordinal",
                status,
                *after,
            )


def of_file(db: Connection, path: bytes) -> list[StoredDocument]:
    return list(_rows(db, "WHERE path = ? ORDER BY ordinal", path))


def at(db: Connection, place: Place) -> StoredDocument | None:
    return next(_rows(db, "WHERE path = ? AND ordinal = ?", *place), None)


def in_file(db: Connection, path: bytes, document: str) -> StoredDocument | None:
    """Quick even in a spreadsheet of many rows."""
    where = "INDEXED BY documents_by_id WHERE document = ? AND path = ? ORDER BY ordinal"
    return next(_rows(db, where, document, path), None)


def by_rowid(db: Connection, id: int) -> StoredDocument:
    return next(_rows(db, "WHERE id = ?", id))


def copies(db: Connection, scope: Scope, document: str, key: str = "") -> list[StoredDocument]:
    """Every copy of a document in scope, and with a key, of its invoice."""
    where = f"WHERE (document = ? OR key = ?) AND {scope.sql('+path')}"
    return sorted(_rows(db, where, document, key or None), key=lambda row: row.place)


def paths_of(db: Connection, document: str, *keys: str) -> list[bytes]:
    found = db.execute("SELECT path FROM documents WHERE document = ?", (document,)).fetchall()
    for key in filter(None, keys):
        found += db.execute("SELECT path FROM documents WHERE key = ?", (key,))
        found += db.execute(
            "SELECT path FROM documents WHERE key_as_read = ? AND key_as_read != key", (key,)
        )
    return [path for (path,) in found]


def frequent_parties(db: Connection, scope: Scope) -> list[tuple[str, str | None, int]]:
    """The tax ids that the latest documents name most often, each with a name and its count."""
    query = f"SELECT id, issuer, recipient FROM documents WHERE {scope.sql('+path')} ORDER BY id DESC LIMIT {_RECENT}"
    latest = db.execute(query).fetchall()
    counts = Counter(
        tax_id for _, issuer, recipient in latest for tax_id in (issuer, recipient) if tax_id
    )
    found = []
    for tax_id, count in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:20]:
        row = by_rowid(
            db, next(id for id, issuer, recipient in latest if tax_id in (issuer, recipient))
        )
        found.append(
            (tax_id, row.issuer_name if row.issuer_tax_id == tax_id else row.recipient_name, count)
        )
    return found


def file_name(row: StoredDocument) -> str:
    return os.path.basename(row.path).decode(errors="replace")
