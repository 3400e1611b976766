"""The boxes of the official forms, and the figures that a person says were filed in them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from facturas.domain import taxid
from facturas.domain.errors import FieldError, Sentence, UsageError
from facturas.domain.money import as_typed, parse_amount


@dataclass(frozen=True, slots=True)
class Boxes:
    """A form has more boxes than a draft fills."""

    ranges: str
    counts: tuple[str, ...] = ()  # they hold a number of people or rows, not an amount
    unsigned: tuple[str, ...] = ()
    row_keys: str = ""  # the letters that open the id of one of its rows, as in `E:FR123`
    differences: tuple[tuple[str, str, str], ...] = ()  # the first box is the second less the third

    def has(self, number: int) -> bool:
        spans = (span.partition("-") for span in self.ranges.split())
        return any(int(first) <= number <= int(last or first) for first, _, last in spans)


# From AEAT's record designs. The 303 has 72 and 73 on paper alone, and 61 and 67 in earlier years.
BOXES = {
    "303": Boxes(
        "1-81 83-84 86-99 107-112 120 122-128 150-158 165-170 500-524 700-735",
        unsigned=("72", "73", "78", "87", "110"),
        differences=(
            ("46", "27", "45"),
            ("87", "110", "78"),
        ),
    ),
    "309": Boxes("1-27", unsigned=("24",), differences=(("24", "22", "23"),)),
    "111": Boxes(
        "1-30",
        counts=tuple(f"{number:02}" for number in range(1, 26, 3)),
        differences=(("30", "28", "29"),),
    ),
    "115": Boxes("1-5", counts=("01",), differences=(("05", "03", "04"),)),
    "390": Boxes(
        "1-14 21-36 41-66 74-111 113-118 125-128 139-191 196-197 202-203 208-209 214-215 220-221 "
        "227-228 230-232 500-507 512-515 520-526 545-548 551-552 587-588 597-698 700-741 745-776",
        differences=(("65", "47", "64"),),
    ),
    "130": Boxes(
        "1-19",
        unsigned=("04", "05", "06", "09", "10", "12", "13", "15", "16", "18"),
        differences=(("03", "01", "02"), ("14", "12", "13"), ("19", "17", "18")),
    ),
    "349": Boxes("1-4", counts=("01", "03"), row_keys="ESAITMHRDC"),
    "347": Boxes("1-4", counts=("01", "03"), row_keys="AB"),
    "190": Boxes("1-3", counts=("01",)),
    "180": Boxes("1-3", counts=("01",)),
}


def parse_boxes(form: str, typed: Iterable[tuple[object, object]]) -> dict[str, int]:
    """By the names that the drafts give them, with amounts in cents."""
    boxes: dict[str, int] = {}
    for name, value in typed:
        box = _box(form, str(name).strip())
        try:
            figure = _figure(BOXES[form], box, as_typed(value).strip()[:60])
            if boxes.setdefault(box, figure) != figure:
                raise UsageError("It is given twice, with different figures.")
        except UsageError as error:
            raise FieldError(Sentence("Box {box}", box=box), error) from error
    _check_differences(form, boxes)
    return boxes


def in_units(form: str, boxes: Mapping[str, int]) -> dict[str, int | float]:
    counts = BOXES[form].counts
    return {box: value if box in counts else value / 100 for box, value in boxes.items()}


def _box(form: str, typed: str) -> str:
    known = BOXES[form]
    found = re.fullmatch(r"(?:casilla|box)? *\[?0*([0-9]{1,3})\]?", typed, re.IGNORECASE)
    if found and known.has(int(found[1])):
        return f"{int(found[1]):02}"
    row = re.fullmatch(r"(\w) *: *([^:]{1,30})(:rent|:reverse_charge)?", typed)
    if row and row[1].upper() in known.row_keys:
        party = taxid.as_in_vies(taxid.normalize(row[2]))
        if taxid.is_valid(party):
            return f"{row[1].upper()}:{party}{row[3] or ''}"
    rows = (
        Sentence(", and rows as {key}:TAX_ID, with a valid id", key=known.row_keys[:1])
        if known.row_keys
        else ""
    )
    raise UsageError(
        "Modelo {form} has no box {typed!r}. It has {boxes}{rows}.",
        "bad_field",
        form=form,
        typed=typed[:40],
        boxes=", ".join(known.ranges.split()),
        rows=rows,
    )


def _figure(known: Boxes, box: str, typed: str) -> int:
    cents = parse_amount(typed)
    if box in known.counts:
        if cents < 0 or cents % 100:
            raise UsageError("It counts people, so {typed!r} must be a whole number.", typed=typed)
        return cents // 100
    if cents < 0 and box in known.unsigned:
        raise UsageError("The form shows it with no sign. Write it so.", "bad_amount")
    return cents


def _check_differences(form: str, boxes: Mapping[str, int]) -> None:
    """No return can have been filed with these wrong, so they show a slip in the typing."""
    for total, first, second in BOXES[form].differences:
        if not {total, first, second} <= boxes.keys():
            continue
        if (expected := boxes[first] - boxes[second]) != boxes[total]:
            raise UsageError(
                "Box {total} is box {first} less box {second}, which gives {expected:.2f} and "
                "not {boxes:.2f}. Check them against the return.",
                total=total,
                first=first,
                second=second,
                expected=expected / 100,
                boxes=boxes[total] / 100,
            )
