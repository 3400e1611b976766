"""The functions that workers run.

Each imports `parse` when it is called, so that the main process, which only names them, never
pays for loading the parsers.
"""

from typing import NamedTuple

from facturas.domain.content import Member
from facturas.domain.invoice import Reading
from facturas.indexer.disk import Loaded
from facturas.indexer.rules import Rules
from facturas.sources import containers
from facturas.sources.containers import Item
from facturas.store.contents import Content, Ocr


class ReadMember(NamedTuple):
    member: Member
    readings: list[Reading]
    ocr: Ocr
    former_name: str | None = None
    letters: bytes = b""  # for the content's sketch


def read(file: Loaded, rules: Rules, with_ocr: bool) -> Content:
    from facturas.indexer import parse

    return parse.parse(file.id, file.data, file.format, rules, with_ocr)


def unpack(file: Loaded) -> list[Item]:
    return containers.unpack(file.data, file.format)


def read_member(item: Item, rules: Rules, with_ocr: bool) -> list[ReadMember]:
    from facturas.indexer import parse

    return parse.read_item(item, rules, with_ocr)


def read_member_without_ocr(item: Item, rules: Rules, cause: tuple[str, ...]) -> list[ReadMember]:
    from facturas.indexer import parse

    return parse.item_ocr_failed(item, rules, cause)


def join_members(id: str, rules: Rules, members: list[ReadMember]) -> Content:
    from facturas.indexer import parse

    return parse.joined(id, rules, members)


def read_stored_words(stored: Content, rules: Rules) -> Content:
    from facturas.indexer import parse

    return parse.reread(stored, rules)


def note_ocr_failure(stored: Content, rules: Rules, cause: tuple[str, ...]) -> Content:
    from facturas.indexer import parse

    return parse.ocr_failed(stored, rules, cause)


def prepare_to_draw() -> bool:
    from facturas.indexer import parse

    return parse.ready()


def draw_page(file: Loaded, member: str | None, page: int) -> bytes:
    from facturas.indexer import parse

    return parse.page_picture(file.data, file.format, member, page)


def cut_out(file: Loaded, member: str | None, pages: tuple[int, ...]) -> bytes:
    from facturas.indexer import parse

    return parse.cut_out(file.data, file.format, member, pages)
