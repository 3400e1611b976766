"""Questions about one file."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from facturas.books.decisions import DecidedDocument
from facturas.books.entry import Entry
from facturas.books.posting import Location, entries_of, is_receipt
from facturas.domain.errors import FacturasError, UsageError
from facturas.domain.findings import refusal
from facturas.domain.invoice import Invoice, Reading
from facturas.inbox.access.paths import StrPath, printable, resolved, shown
from facturas.inbox.access.workspace import View, Workspace
from facturas.inbox.questions.in_euros import exchange_notices, in_euros
from facturas.inbox.results import euros
from facturas.inbox.results.documents import (
    Check,
    Classification,
    Corrected,
    Extraction,
    FieldEvidence,
    FieldOption,
    InvoiceFields,
    VatRow,
)
from facturas.inbox.wording import Language, Wording
from facturas.indexer.rules import checked_rules, has_ocr
from facturas.indexer.settings import load_settings
from facturas.store import contents, documents, files
from facturas.store.contents import Content
from facturas.store.derive import Deriver
from facturas.store.exchange_rates import rates_of
from facturas.store.home import Home
from facturas.store.lists import with_rows_of_nobody

_PREVIEW = 2000
_PARTS_LISTED = 200


@dataclass(frozen=True, slots=True)
class OpenedDocument:
    """One document of a file, as it was read and as it stands with its decisions."""

    path: bytes
    content: Content
    ordinal: int
    document: DecidedDocument
    entries: Sequence[Entry] = ()

    @property
    def as_read(self) -> Reading:
        return self.content.readings[self.ordinal]

    @property
    def id(self) -> str:
        return self.content.document_id(self.as_read, self.path)


def open_document(view: View, path: bytes, content: Content, ordinal: int) -> OpenedDocument:
    deriver = Deriver(view.journal)
    content = deriver.with_rows(path, content)
    derived = deriver.derive_one(path, content, ordinal)
    stray = tuple(number for number in derived.document.outdated if _is_stray(view, number))
    document = replace(derived.document, outdated=stray)
    return OpenedDocument(path, content, ordinal, document, derived.entries)


def _is_stray(view: View, number: int) -> bool:
    """While the invoice that it was taken on is still here, a decision is that one's alone."""
    decision = view.journal.decision(number)
    assert decision
    copies = documents.copies(view.db, view.scope, decision.document, decision.key_after)
    return not any(number in row.decisions for row in copies)


def open_file(
    workspace: Workspace, typed: StrPath, part: str | None, must_choose: bool = False
) -> OpenedDocument:
    """Reads the file first if it is new. If its folder is offline, the index answers for it."""

    def exists(path: bytes) -> bool:
        with workspace.store.reading() as (db, journal):
            away = not os.path.isdir(os.path.dirname(path)) or not os.listdir(os.path.dirname(path))
            return os.path.isfile(path) or (
                bool(files.read_stamp(db, path))
                and away
                and not View(db, journal, workspace.scope, workspace).state().complete
            )

    def ask() -> OpenedDocument:
        path = workspace.inside(typed, exists, "file")
        workspace.sync_file(path)
        with workspace.store.reading() as (db, journal):
            content = contents.of_file(db, path)
            if files.is_pending(db, path) or not content:
                cause = "still_pending" if files.is_pending(db, path) else "unsupported"
                raise FacturasError(
                    "{path}: {cause}",
                    path=shown(path),
                    cause=workspace.wording.finding(refusal(cause)),
                )
            content = Deriver(journal).with_rows(path, content)
            return open_document(
                View(db, journal, workspace.scope, workspace),
                path,
                content,
                _ordinal_of_part(content, part, must_choose),
            )

    return workspace.retrying(ask)


def open_link(workspace: Workspace, typed: StrPath) -> OpenedDocument | None:
    """The link itself, if the index lists it. It is never followed, so it can only be excluded."""
    workspace.need_folders()
    folder, name = os.path.split(os.path.expanduser(typed))
    path = os.path.join(resolved(folder, workspace.folders[0]), os.fsencode(printable(name)))
    if not workspace.allows(path) or not os.path.islink(path):
        return None

    def question(view: View) -> OpenedDocument | None:
        content = contents.of_file(view.db, path)
        return open_document(view, path, content, 0) if content else None

    return workspace.answer(workspace.scope, question, fresh=False)


def _ordinal_of_part(content: Content, part: str | None, must_choose: bool) -> int:
    parts = content.parts
    if not parts:
        raise FacturasError("This file is an export of facturas, not a document.")
    if part in parts:
        return parts.index(part)
    if not part and (len(parts) == 1 or not must_choose):
        return 0
    listed = ", ".join(repr(each) for each in parts[:20] if each)
    if listed:
        raise UsageError("Give one of this file's parts: {listed}.", listed=listed)
    raise UsageError("This file has no parts. Leave part out.")


def extraction_of(
    file: OpenedDocument, wording: Wording, detailed: bool = False, force: bool = False
) -> Extraction:
    document, reading = file.document, file.document.reading
    status = document.status
    wanted = not reading.problem and (force or status != "not_an_invoice")
    booked = document.choices.accept and not document.choices.exclude and is_receipt(reading)
    # Each party has its own. The one shown is that of the folder's client, else the buyer's.
    own = sorted(file.entries, key=lambda e: (e.taxpayer != e.folder_of, e.side != "received"))
    categorised = own[0] if own and own[0].category else None
    result = Extraction(
        path=shown(file.path),
        part=reading.part,
        id=file.id,
        document_type=reading.type,
        status=status,
        source=reading.origin,
        pages=list(reading.pages),
        invoice=_fields(reading.invoice, document, wording, detailed)
        if reading.invoice and wanted
        else None,
        warnings=_warnings(file, wording)
        + (
            [wording.say("notice", "receipt_booked" if booked else "not_invoice")]
            if status == "not_an_invoice" and not force
            else []
        ),
        parts=[part for part in file.content.parts[:_PARTS_LISTED] if part],
        decisions=list(document.applied),
        lessons=dict(document.taught),
        category=categorised.category if categorised else None,
        category_proposed=bool(categorised and categorised.proposed),
        in_euros=in_euros(file.entries, wording),
    )
    if detailed:
        result.signals = list(reading.signals)
        result.evidence = {
            name: FieldEvidence(
                text=e.text,
                page=e.page,
                box=e.box and list(e.box),
                formula=e.formula,
                clues=dict(e.clues),
                runner_up=e.runner_up,
                lesson=document.taught.get(name),
            )
            for name, e in (reading.evidence.items() if wanted else ())
        }
        result.options = {
            name: [
                FieldOption(
                    value=o.value,
                    untrusted_caption=o.anchor.caption,
                    relation=o.anchor.relation,
                    shape=o.anchor.shape,
                    score=o.score,
                )
                for o in options
            ]
            for name, options in (reading.options.items() if wanted else ())
        }
        result.untrusted_text_preview = file.content.texts[file.ordinal][:_PREVIEW]
    return result


def _warnings(file: OpenedDocument, wording: Wording) -> list[str]:
    reading, count = file.document.reading, len(file.content.readings)
    found = [wording.finding(reading.problem)] if reading.problem else []
    if count > 1:
        found.append(wording.say("notice", "several", count))
    if reading.origin == "ocr":
        found.append(wording.say("notice", "from_ocr"))
    if file.content.ocr == "wanted" and not reading.problem:
        found.append(wording.say("notice", "has_pictures"))
    found += _lessons_in_words(file.document, wording)
    found += exchange_notices(file.entries, wording)
    if file.document.outdated:
        found.append(wording.say("excluded", "decision_outdated"))
    return found + [
        wording.finding(check) for check in reading.checks if check.says == "product_rounded"
    ]


def _lessons_in_words(document: DecidedDocument, wording: Wording) -> Iterator[str]:
    for number in document.lessons:
        if names := [wording.say("field", f) for f, n in document.taught.items() if n == number]:
            yield wording.say("notice", "by_lesson", number, ", ".join(names))
        elif not any(str(number) in doubt.values for doubt in document.reading.doubts):
            yield wording.say("notice", "waived_by_lesson", number)


def checks_of(reading: Reading, wording: Wording, every: bool) -> list[Check]:
    findings = (*reading.checks, *reading.doubts)
    return [
        Check(id=f.id, passed=f.passed, detail=wording.finding(f))
        for f in findings
        if every or not f.passed
    ]


def _fields(
    invoice: Invoice, document: DecidedDocument, wording: Wording, detailed: bool
) -> InvoiceFields:
    corrects = invoice.corrects
    return InvoiceFields(
        invoice_number=invoice.number,
        issue_date=invoice.issue_date.isoformat() if invoice.issue_date else None,
        operation_date=invoice.operation_date.isoformat() if invoice.operation_date else None,
        issuer_tax_id=invoice.issuer_tax_id,
        issuer_name=invoice.issuer_name,
        recipient_tax_id=invoice.recipient_tax_id,
        recipient_name=invoice.recipient_name,
        recipient_country=invoice.recipient_country,
        currency=invoice.currency,
        tax_system=invoice.tax_system,
        base_amount=euros(invoice.base),
        vat=[
            VatRow(
                rate=euros(v.rate),
                base=euros(v.base),
                amount=v.amount / 100,
                surcharge=v.surcharge / 100,
            )
            for v in invoice.vat
        ],
        vat_total=invoice.vat_total / 100 if invoice.vat else None,
        surcharge_amount=invoice.surcharge / 100,
        irpf_rate=euros(invoice.irpf_rate),
        irpf_amount=invoice.irpf / 100,
        other_amount=invoice.other / 100,
        total=euros(invoice.total),
        corrects=Corrected(
            number=corrects.number,
            method=corrects.method,
            base_amount=euros(corrects.base),
            vat_amount=euros(corrects.vat),
        )
        if corrects
        else None,
        legends=list(invoice.legends),
        checks=checks_of(document.reading, wording, detailed),
        status=document.status,
    )


def classification_of(file: OpenedDocument, wording: Wording) -> Classification:
    reading = file.document.reading
    pages = file.content.members[reading.member].pages
    return Classification(
        path=shown(file.path),
        part=reading.part,
        pages=len(pages),
        has_text_layer=any(w.confidence == 100 for page in pages for w in page.words)
        or reading.origin == "xml",
        type=reading.type,
        confidence=reading.confidence,
        signals=list(reading.signals),
        alternative=reading.alternative,
        warnings=_warnings(file, wording),
    )


def read_without_index(
    paths: Iterable[StrPath], home: StrPath | None, detailed: bool, force: bool, language: Language
) -> Iterator[Extraction]:
    """With no index. The home is only looked at, for config.toml and rules.toml."""
    from facturas.indexer.unindexed import read_files

    given, place = list(paths), Home(home)
    settings = load_settings(place)
    wording = Wording(language, has_ocr(settings))
    for path, content in zip(
        given, read_files(map(resolved, given), settings, checked_rules(place)), strict=True
    ):
        content = with_rows_of_nobody(os.fsencode(path), content)
        for ordinal, reading in enumerate(content.readings):
            where = Location(os.fsencode(path), ordinal, "", rates=rates_of(place))
            document = DecidedDocument(reading)
            file = OpenedDocument(
                where.path, content, ordinal, document, entries_of(where, document)
            )
            yield extraction_of(file, wording, detailed, force)
