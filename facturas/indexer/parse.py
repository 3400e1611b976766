"""The jobs that run in worker processes: bytes or stored words in, a content out."""

import io
from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from facturas.domain.content import Member
from facturas.domain.findings import Finding, refusal
from facturas.domain.invoice import Reading
from facturas.indexer.jobs import ReadMember
from facturas.indexer.rules import Rules
from facturas.reader import lexicon
from facturas.reader.lists.documents import stored_reading
from facturas.reader.lists.printed import with_lists_named
from facturas.reader.member import MemberReader, with_parts
from facturas.reader.sketch import sketch_of
from facturas.sources import containers, load, rendering
from facturas.sources.containers import Item
from facturas.sources.formats import Format
from facturas.store.contents import Content, Ocr

_NEEDS_OCR = refusal("needs_ocr")
_OCR_STATES: tuple[Ocr, ...] = ("failed", "wanted", "done")  # a file has the first of its members'


def parse(id: str, data: bytes, format: Format, rules: Rules, with_ocr: bool) -> Content:
    items = containers.unpack(data, format)
    return joined(id, rules, [read for item in items for read in read_item(item, rules, with_ocr)])


def read_item(item: Item, rules: Rules, with_ocr: bool) -> list[ReadMember]:
    """One member, or none if it is an export of ours."""
    wordings = lexicon.load(rules.wordings)
    try:
        if (member := load.load(item)) is None:
            return []
        reader, pictures = _read(item, member, wordings)
        if pictures and with_ocr:
            reader = MemberReader(rendering.with_ocr(item, reader.member, pictures), wordings)
        readings = _with_lists(reader)
    except MemoryError:
        raise
    except Exception as error:  # a fault of ours on one member must not lose the others
        fault = Member(item.name, problem=refusal("fault", type(error).__name__))
        reader, pictures = MemberReader(fault, wordings), []
        readings = reader.readings
    ocr: Ocr = ("done" if with_ocr else "wanted") if pictures else ""
    return [ReadMember(reader.member, readings, ocr, item.former_name, reader.letters)]


def _with_lists(reader: MemberReader) -> list[Reading]:
    """A workbook's cells are one reading, beside any invoices that were made on its other tabs."""
    member = reader.member
    if not member.sheets:
        return with_lists_named(reader.readings, member.pages)
    of_cells, is_books = stored_reading(member)
    if not member.pages:
        return [of_cells]
    return [*reader.readings, of_cells] if is_books else reader.readings


def item_ocr_failed(item: Item, rules: Rules, cause: tuple[str, ...]) -> list[ReadMember]:
    """As it reads without OCR, with the cause for the pages that needed it."""
    return [
        read._replace(readings=[*_with_cause(read.readings, refusal(*cause))], ocr="failed")
        for read in read_item(item, rules, False)
    ]


def joined(id: str, rules: Rules, members: Sequence[ReadMember]) -> Content:
    states = {read.ocr for read in members}
    ocr: Ocr = next((state for state in _OCR_STATES if state in states), "")
    stored = [read.member for read in members]
    former = {index: read.former_name for index, read in enumerate(members) if read.former_name}
    readings = _with_former_parts(with_parts(members), stored, former)
    sketch = sketch_of(read.letters for read in members)
    return Content.of(id, rules.version, ocr, readings, stored, sketch=sketch)


def _with_former_parts(
    readings: Sequence[Reading], members: Sequence[Member], names: dict[int, str]
) -> tuple[Reading, ...]:
    """`names` are the former names of some members, by their position."""
    return tuple(
        replace(r, former_part=names[r.member] + r.part.removeprefix(members[r.member].name or ""))
        if r.member in names and r.part
        else r
        for r in readings
    )


def _former_names(stored: Content) -> dict[int, str]:
    return {
        r.member: r.former_part.removesuffix(
            r.part.removeprefix(stored.members[r.member].name or "")
        )
        for r in stored.readings
        if r.former_part and r.part
    }


def _read(item: Item, member: Member, wordings: lexicon.Lexicon) -> tuple[MemberReader, list[int]]:
    """The member read, with any QR codes that may help, and the pages that OCR should see."""
    reader = MemberReader(member, wordings)
    if item.format != "pdf":
        return reader, reader.unread
    if pages := reader.may_hold_codes:
        scanned = rendering.with_codes(item, member, pages)
        if any(page.codes for page in scanned.pages):
            reader = MemberReader(scanned, wordings)
    wanted = {*reader.unread, *reader.layered}
    if lacking := set(reader.lacking_issuer) - wanted:
        wanted.update(rendering.pages_with_pictures(item, lacking))
    if unsettled := set(reader.unsettled) - wanted:
        wanted.update(rendering.pages_of_one_picture(item, unsettled))
    return reader, sorted(wanted)


def reread(stored: Content, rules: Rules) -> Content:
    """From the stored words alone."""
    causes = (r.problem for r in stored.readings if r.problem and r.pages)
    return _reread(stored, rules, next(causes, _NEEDS_OCR) if stored.ocr == "failed" else None)


def ocr_failed(stored: Content, rules: Rules, cause: tuple[str, ...]) -> Content:
    """As it reads without OCR, with the cause for the pages that needed it."""
    return _reread(stored, rules, refusal(*cause))


def _reread(stored: Content, rules: Rules, ocr_failure: Finding | None) -> Content:
    readers = (MemberReader(member, lexicon.load(rules.wordings)) for member in stored.members)
    read = [ReadMember(r.member, _with_lists(r), "", letters=r.letters) for r in readers]
    readings = _with_former_parts(with_parts(read), stored.members, _former_names(stored))
    ocr: Ocr = "failed" if ocr_failure else stored.ocr
    if ocr_failure:
        readings = _with_cause(readings, ocr_failure)
    sketch = sketch_of(each.letters for each in read)
    return Content.of(
        stored.id, rules.version, ocr, readings, stored.members, stored.packed_members, sketch
    )


def _with_cause(readings: Sequence[Reading], cause: Finding) -> tuple[Reading, ...]:
    return tuple(replace(r, problem=cause) if r.problem == _NEEDS_OCR else r for r in readings)


def _item(data: bytes, format: Format, name: str | None) -> Item:
    items = containers.unpack(data, format)
    return next(item for item in items if name in (item.name, item.former_name or item.name))


def ready() -> bool:
    """Loads what drawing a page needs."""
    Image.preinit()
    return True


def page_picture(data: bytes, format: Format, name: str | None, page: int) -> bytes:
    picture = rendering.page_picture(_item(data, format, name), page, 130)
    picture.thumbnail((1800, 1800))
    picture.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()


def cut_out(data: bytes, format: Format, name: str | None, pages: tuple[int, ...]) -> bytes:
    """One member's bytes; with `pages`, those pages of a PDF as a file of their own."""
    item = _item(data, format, name)
    if item.format != "pdf" or not pages:
        return item.data
    from pypdf import PdfWriter

    writer = PdfWriter()
    writer.append(io.BytesIO(item.data), pages=[number - 1 for number in pages])
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()
