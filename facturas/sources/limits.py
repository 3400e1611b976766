"""How much of a file is read. Past a limit the document is refused, never cut short."""

from dataclasses import dataclass

from facturas.domain.findings import refusal

MEGABYTE = 1024 * 1024
PAGES = 200
CHARACTERS = 1_000_000
ARCHIVE_DEPTH = 3
ARCHIVE_MEMBERS = 1000
ARCHIVE_MEGABYTES = 200
PICTURE_MEGAPIXELS = 120
MARKUP_MEGABYTES = 10  # of a web page, or of one XML part of a Word file
HTML_TAGS = 100_000
COLUMNS = 256
TEXT_BOXES = 2000  # on one page


class Refused(Exception):
    """Stops the reading of one file or member. `finding` names the cause."""

    def __init__(self, says: str, *values: int | str) -> None:
        super().__init__(says, *values)
        self.finding = refusal(says, *values)


def check_pages(count: int) -> None:
    if count > PAGES:
        raise Refused("too_many_pages", str(count), str(PAGES))


def check_characters(count: int) -> None:
    if count > CHARACTERS:
        raise Refused("too_much_text", f"{CHARACTERS:,}")


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise Refused("too_many_table_columns", str(COLUMNS))


def check_boxes(count: int) -> None:
    if count > TEXT_BOXES:
        raise Refused("too_many_boxes", f"{TEXT_BOXES:,}")


@dataclass(slots=True)
class Budget:
    """What one file may still unpack. Its levels share it, so that nesting cannot multiply it."""

    members: int = ARCHIVE_MEMBERS
    size: int = ARCHIVE_MEGABYTES * MEGABYTE

    def spend(self, members: int, size: int) -> None:
        if members > self.members:
            raise Refused("too_many_members", str(ARCHIVE_MEMBERS))
        if size > self.size:
            raise Refused("unpacks_too_large", str(ARCHIVE_MEGABYTES))
        self.members -= members
        self.size -= size
