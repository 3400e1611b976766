"""Each program's files read back by the positions of its published layout, apart from the writers.

Amounts are in cents. An invoice's have the sign that it prints, and a posting's debit is positive.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from python_calamine import CalamineWorkbook


@dataclass
class Read:
    side: str = ""
    day: str = ""
    number: str = ""
    tax_id: str = ""
    name: str = ""
    total: int = 0
    withheld: int = 0
    bases: Counter = field(default_factory=Counter)  # by rate, of what is in the IVA book
    postings: Counter = field(default_factory=Counter)  # by account
    raw: list = field(default_factory=list)

    def on(self, group):
        return sum(cents for account, cents in self.postings.items() if account.startswith(group))


def cents(value):
    return int((Decimal(str(value).strip() or 0) * 100).to_integral_value(ROUND_HALF_UP))


def at(record, first, last=None):
    return record[first - 1 : last or first].strip()


def iso(digits):
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"


def records(path, length, encoding):
    *lines, rest = path.read_bytes().split(b"\r\n")
    assert not rest
    assert {len(line) for line in lines} == {length}
    assert all(min(line) >= 32 for line in lines)
    return [line.decode(encoding) for line in lines]


def a3(folder):
    found, is_open = [], False
    for record in records(folder / "SUENLACE.DAT", 510, "latin-1"):
        kind, account = at(record, 15), at(record, 16, 27)
        assert (at(record, 1), at(record, 509, 510)) == ("5", "N" if kind == "4" else "EN")
        if kind != "4":
            assert is_open == (at(record, 69) != "I")
            found += [] if is_open else [Read(day=iso(at(record, 7, 14)))]
            is_open = at(record, 69) != "U"
        read = found[-1]
        read.raw.append(record)
        sign = -1 if at(read.raw[0], 15) == "2" else 1
        if kind == "0":
            debit = {"D": 1, "H": -1}[at(record, 58)]
            read.postings[account] += debit * cents(at(record, 100, 113))
        elif kind in "12":
            read.side = "issued" if at(record, 58) == "1" else "received"
            read.number, read.tax_id = at(record, 253, 312), at(record, 176, 189)
            read.name, read.total = at(record, 190, 229), sign * cents(at(record, 100, 113))
            read.postings[account] += read.total if read.side == "issued" else -read.total
        elif kind == "9":
            _a3_detail(read, record, sign * {"C": 1, "A": -1}[at(record, 58)])
    assert not is_open
    assert all(at(r.raw[-1], 15) == "4" for r in found if at(r.raw[0], 15) == "2")
    return found


def _a3_detail(read, record, sign):
    """The postings that A3 is documented to make of it."""
    base, vat, surcharge, withheld = (
        sign * cents(at(record, first, first + 13)) for first in (102, 121, 140, 159)
    )
    borne, borne_surcharge, withholding, charged, charged_surcharge = (
        at(record, first, first + 11) for first in (192, 204, 216, 228, 240)
    )
    account, subtype, is_sale = at(record, 16, 27), at(record, 100, 101), read.side == "issued"
    read.withheld += withheld
    if at(record, 175) == "S":
        read.bases[cents(at(record, 116, 120))] += base
    read.postings[account] += -base if is_sale else base
    read.postings[withholding] += withheld if is_sale else -withheld
    if not is_sale:
        read.postings[account if subtype == "07" else borne] += vat
        read.postings[borne_surcharge] += surcharge
    if is_sale or subtype in ("03", "04", "08"):
        read.postings[charged] -= vat
        read.postings[charged_surcharge] -= surcharge
    assert not read.postings.pop("", 0)


def sage(folder):
    found = defaultdict(Read)
    for line in records(folder / "XDiario.txt", 1189, "cp1252"):
        read, account = found[at(line, 1, 6)], at(line, 15, 26)
        assert (at(line, 238), at(line, 348)) == ("2", "E")
        debit, credit = cents(at(line, 239, 254)), cents(at(line, 255, 270))
        assert min(debit, credit) == 0
        if not read.raw:
            read.side = "issued" if account.startswith("43") else "received"
            read.day, read.number = iso(at(line, 7, 14)), at(line, 829, 868)
            read.tax_id, read.name = at(line, 723, 737), at(line, 738, 777)
            read.total = debit - credit if read.side == "issued" else credit - debit
        read.raw.append(line)
        read.postings[account] += debit - credit
        read.withheld = read.on("473") - read.on("4751")
        if at(line, 869) == ("E" if read.side == "issued" else "R"):
            assert at(line, 27, 38) == at(read.raw[0], 15, 26)
            read.bases[cents(at(line, 120, 124))] += cents(at(line, 271, 286))
    return list(found.values())


def rows(path):
    if not path.exists():
        return []
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python(skip_empty_area=False)


def lettered(path):
    letters = [a + b for a in ("", "A", "B") for b in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    return [defaultdict(str, zip(letters, row, strict=False)) for row in rows(path)]


def contasol(folder):
    found, by_code = defaultdict(Read), {}
    for row in lettered(folder / "APU.xlsx"):
        read = found[row["C"]]
        assert row["D"] == len(read.raw) + 1
        assert len(row["E"]) <= 10 and len(row["G"]) <= 60 and row["C"] < 10**5
        if not read.raw:
            read.side, read.number = "issued" if row["E"][:2] == "43" else "received", row["H"]
            read.total = (cents(row["I"]) - cents(row["J"])) * (1 if row["E"][:2] == "43" else -1)
        read.day = row["B"].isoformat()
        read.raw.append(row)
        read.postings[row["E"]] += cents(row["I"]) - cents(row["J"])
        read.withheld = read.on("473") - read.on("4751")
    for name, bases, rates, total, room in (
        ("IVS", "JKL", "MNO", "Y", 100),
        ("IVR", "IJK", "LMN", "X", 40),
    ):
        for row in lettered(folder / f"{name}.xlsx"):
            assert len(row["E"]) <= 12 and len(row["F"]) <= room and len(row["G"]) <= 12
            read = found[max(number for number in found if number <= row["A"])]
            assert row["A"] not in by_code and row["D"] == read.raw[0]["E"]
            by_code[row["A"]] = read, cents(row[total])
            read.number, read.name, read.tax_id = row["E"], row["F"], row["BS"] + row["G"]
            read.raw.append(row)
            for base, rate in zip(bases, rates, strict=True):
                read.bases[cents(row[rate])] += cents(row[base])
    for read in found.values():
        totals = [total for each, total in by_code.values() if each is read]
        assert not totals or sum(totals) == read.total
        assert all(by_code[row["N"]][0] is read for row in read.raw if row["M"] in ("R", "S"))
    return list(found.values())


def holded(folder):
    """With the taxes and the postings that Holded would work out."""
    found = defaultdict(Read)
    for side, name, width in (("received", "compras", 31), ("issued", "ventas", 33)):
        headings, *lines = rows(folder / f"{name}.xlsx") or [[""] * width]
        assert len(headings) == width
        for row in (defaultdict(str, zip(headings, line, strict=True)) for line in lines):
            tax_id = row["NIF"] or row["NIF del contacto"]
            read, sign = found[side, tax_id, row["Num factura"]], -1 if side == "issued" else 1
            day = row["Fecha deducción dd/mm/yyyy"] or row["Fecha operación dd/mm/yyyy"]
            read.side, read.day, read.number = side, day.isoformat(), row["Num factura"]
            read.tax_id, read.name = tax_id, row["Nombre del contacto"]
            read.raw.append(row)
            base = cents(row["Precio unidad"] * row["Unidades"])
            vat, surcharge, withheld = (
                cents(Decimal(base) * cents(row[rate]) / 10**6)
                for rate in ("IVA %", "Rec. de eq. %", "Retención %")
            )
            is_own = side == "received" and (
                row["Inv. Suj. Pasivo (1/0)"] or row["Operación"] == "intra"
            )
            total = base + (0 if is_own else vat + surcharge) - withheld
            read.total, read.withheld = read.total + total, read.withheld + withheld
            read.bases[cents(row["IVA %"])] += base
            read.postings[row["Num. Cuenta de gasto"] or row["Cuenta canal de venta"]] += (
                sign * base
            )
            read.postings["477" if side == "issued" else "472"] += sign * (vat + surcharge)
            read.postings["477"] -= vat if is_own else 0
            read.postings["473" if side == "issued" else "4751"] -= sign * withheld
            read.postings["430" if side == "issued" else "410"] -= sign * total
    return list(found.values())


READERS = {"a3": a3, "sage": sage, "contasol": contasol, "holded": holded}
