"""The files that accounting programs import, a module for each. None has met its real program."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from facturas.books.handover.chart import Chart
from facturas.books.handover.vouchers import Voucher


@dataclass(frozen=True, slots=True)
class Batch:
    vouchers: Sequence[Voucher]
    chart: Chart
    company: int  # its code in the program; 0 if it is not known
    first_number: int
    ending: str  # of the files


@dataclass(frozen=True, slots=True)
class ImportFile:
    name: str  # as its program expects it
    rows: int
    write: Callable[[str], object]  # to that path


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    endings: tuple[str, ...]
    # Both give keys of the catalogue: why a voucher cannot be carried, and what to check by hand.
    refusals: Callable[[Voucher], Iterable[str]]
    warnings: Callable[[Voucher], Iterable[str]]
    files: Callable[[Batch], list[ImportFile]]
    digits: range = range(4, 13)  # of its subaccounts
    needs_company: bool = False
    # How many numbers a voucher uses up, if they must not repeat from one export to the next.
    numbers_taken: Callable[[Voucher], int] | None = None
    first_number: int = 1  # of the first export
