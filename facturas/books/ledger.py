"""AEAT's libros registro for Pre303: the columns of its two sheets, and a row for each rate."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal

from facturas.books.entry import Entry, Line
from facturas.domain import rates, taxid
from facturas.domain.errors import UsageError
from facturas.domain.invoice import CANARIES, CEUTA_MELILLA, SOME_EU_STATE, SOME_THIRD_COUNTRY

Cell = str | int | Decimal | date | None
Column = tuple[str | None, str | None, str]  # group, heading, data type
_ACTIVITY = re.compile(r"A0[1-5]\d{1,4}|B0[1-6]|[CD](?:\d\d)?")
_DATE, _MONEY, _RATE, _YEAR = "Fecha(dd/mm/yyyy)", "Decimal(12,2)", "Decimal(4,2)", "Decimal (4,0)"
_CASH = "(Operación Criterio de Caja de IVA y/o artículo 7.2.1º de Reglamento del IRPF)"


def _text(length: int) -> str:
    return f"Alfanumérico ({length})"


def _group(name: str, *columns: tuple[str, str]) -> list[Column]:
    return [(None if n else name, heading, kind) for n, (heading, kind) in enumerate(columns)]


def _singles(*columns: tuple[str, str]) -> list[Column]:
    return [(name, None, kind) for name, kind in columns]


def _opening(concept: str, amount: str) -> list[Column]:
    return [
        *_group("Autoliquidación", ("Ejercicio", _YEAR), ("Periodo", _text(2))),
        *_group(
            "Actividad",
            ("Código", _text(1)),
            ("Tipo", _text(2)),
            ("Grupo o Epígrafe del IAE", _text(4)),
        ),
        *_singles(("Tipo de Factura", _text(2)), (concept, _text(3)), (amount, _MONEY)),
        *_singles(("Fecha Expedición", _DATE), ("Fecha Operación", _DATE)),
    ]


def _party(role: str) -> list[Column]:
    return [
        *_group(
            f"NIF {role}",
            ("Tipo", _text(2)),
            ("Código País", _text(2)),
            ("Identificación", _text(20)),
        ),
        *_singles((f"Nombre {role}", _text(40)), ("Clave de Operación", _text(2))),
    ]


def _ending(payment: str) -> list[Column]:
    means = ("Medio Utilizado", _text(2)), ("Identificación Medio Utilizado", _text(34))
    return [
        *_singles(("Tipo de Recargo Eq.", _RATE), ("Cuota Recargo Eq.", _MONEY)),
        *_group(f"{payment} {_CASH}", ("Fecha", _DATE), ("Importe", _MONEY), *means),
        *_singles(("Tipo Retención del IRPF", _RATE), ("Importe Retenido del IRPF", _MONEY)),
        *_singles(("Registro Acuerdo Facturación", _text(15))),
        *_group("Inmueble", ("Situación", _text(1)), ("Referencia Catastral", _text(20))),
        *_singles(("Refrencia Externa", _text(40))),  # AEAT's spelling
    ]


_AMOUNTS = _singles(("Total Factura", _MONEY), ("Base Imponible", _MONEY), ("Tipo de IVA", _RATE))
ISSUED = [
    *_opening("Concepto de Ingreso", "Ingreso Computable"),
    *_group(
        "Identificación de la Factura",
        ("Serie", _text(20)),
        ("Número", _text(20)),
        ("Número-Final", _text(20)),
    ),
    *_party("Destinatario"),
    *_singles(("Calificación de la Operación", _text(2)), ("Operación Exenta", _text(2))),
    *_AMOUNTS,
    *_singles(("Cuota IVA Repercutida", _MONEY)),
    *_ending("Cobro"),
]
RECEIVED = [
    *_opening("Concepto de Gasto", "Gasto Deducible"),
    *_group(
        "Identificación Factura del Expedidor",
        ("(Serie-Número)", _text(40)),
        ("Número-Final", _text(20)),
    ),
    *_singles(
        ("Fecha Recepción", _DATE),
        ("Número Recepción", _text(20)),
        ("Número Recepción Final", _text(20)),
    ),
    *_party("Expedidor"),
    *_singles(("Bien de Inversión", _text(1)), ("Inversión del Sujeto Pasivo", _text(1))),
    *_singles(("Deducible en Periodo Posterior", _text(1))),
    *_group("Periodo Deducción", ("Ejercicio", _YEAR), ("Periodo", _text(2))),
    *_AMOUNTS,
    *_singles(("Cuota IVA Soportado", _MONEY), ("Cuota Deducible", _MONEY)),
    *_ending("Pago"),
]
# For an untaxed sale: its scheme, its qualification and its exemption.
_UNTAXED_SALES: dict[str, tuple[str, str | None, str | None]] = {
    "eu_goods": ("01", None, "E5"),
    "eu_services": ("01", "N2", None),
    "export": ("02", None, "E2"),
    "outside_eu": ("01", "N2", None),
    "reverse_charge": ("01", "S2", None),
    "not_subject": ("01", "N1", None),
}
_PURCHASE_SCHEMES = {"eu_goods": "09", "eu_services": "09", "farm": "02"}
_NOT_COUNTRIES = ("", CANARIES, CEUTA_MELILLA, SOME_EU_STATE, SOME_THIRD_COUNTRY)
LANDLORDS = ("A01", "D")  # their every row needs the property's situation (issued 40, received 39)


def parse_activity(typed: str) -> str:
    code = re.sub(r"[\s.]", "", typed).upper()
    if not _ACTIVITY.fullmatch(code):
        raise UsageError(
            "{typed!r} is not an activity code. Join its class, type and IAE heading: A036533 "
            "is class A, type 03, heading 653.3.",
            "bad_activity",
            typed=typed,
        )
    return code


def issued_rows(counted: Iterable[Entry], activity: str) -> Iterator[list[Cell]]:
    for entry in _in_order(counted, "issued"):
        number, last = entry.number or "", ""
        if invoice_kind(entry) == "F4":  # it has its first ticket's number and its last one's
            number, _, last = number.partition(" .. ")
        for line in entry.lines:
            yield [
                *_start(entry, activity),
                *(number[:-20][:20] or None, number[-20:] or None, last[-20:] or None),
                *_counterparty(entry, "VENTAS A CONSUMIDOR FINAL"),
                *sale_codes(entry, line),
                *_amounts(line),
                *_end(entry, line, _is_taxed_rent(entry, line) or activity.startswith(LANDLORDS)),
            ]


def sale_codes(entry: Entry, line: Line) -> tuple[str, str | None, str | None]:
    """A line's scheme, its qualification and its exemption."""
    scheme, qualification, exemption = (
        ("01", "S1", None)
        if line.vat or line.rate
        else _UNTAXED_SALES.get(entry.regime_of(line), ("01", None, "E1"))
    )
    if _cash(entry) and (qualification == "S1" or exemption == "E1"):  # and no others (issued 31)
        scheme = "07"
    elif is_issued_ahead(entry) and scheme == "01" and qualification != "S2":
        scheme = "15"  # IVA that has still to accrue, which alone may be invoiced ahead (issued 25)
    elif _is_taxed_rent(entry, line):
        scheme = "11" if entry.irpf else "12"
    return scheme, qualification, exemption


def is_issued_ahead(entry: Entry) -> bool:
    return bool(entry.issue_date and (entry.operation_date or "") > entry.issue_date)


def _is_taxed_rent(entry: Entry, line: Line) -> bool:
    """The keys for business premises take no other rate (issued 36)."""
    return entry.rent and line.rate == rates.GENERAL_IVA


def received_rows(counted: Iterable[Entry], activity: str) -> Iterator[list[Cell]]:
    for position, entry in enumerate(_in_order(counted, "received"), 1):
        received = max(entry.day, entry.operation_date or "", entry.issue_date or "")
        scheme = (
            "07"
            if _cash(entry)
            else _PURCHASE_SCHEMES.get(entry.regime, "12" if entry.rent else "01")
        )
        capital = "S" if entry.capital_good and scheme != "02" else "N"  # received 20
        own = entry._replace(counterparty=entry.taxpayer) if entry.regime == "import" else entry
        for line in entry.lines:
            reverse = line.self_assessed and scheme not in ("07", "09")
            yield [
                *_start(entry, activity),
                *(
                    (entry.number or "")[:40] or None,
                    None,
                    date.fromisoformat(received),
                    str(position),
                    None,
                ),
                *_counterparty(own, ""),
                *(scheme, capital, "S" if reverse else "N", "N", None, None),
                *_amounts(line),
                _euros(entry.deducted(line.vat)),
                *_end(entry, line, scheme == "12" or activity.startswith(LANDLORDS)),
            ]


def adjustment_rows(adjustments: Mapping[int, int], activity: str) -> Iterator[list[Cell]]:
    """Box 44 is a row of type SF, with no supplier, numbered apart (received 2, 10, 37)."""
    for year, cents in adjustments.items():
        day = date(year, 12, 31)
        yield [
            *(year, "4T", *_activity(activity), "SF", None, None, day, None),
            *(None, None, day, "SF-1", None),
            *(None, None, None, "AJUSTE PRORRATA DEFINITIVA"),
            *("01", "N", "N", "N", None, None),
            *(None, None, None, None, _euros(cents)),
            *[None] * len(_ending("Pago")),
        ]


def _activity(code: str) -> list[Cell]:
    return [code[0], code[1:3] or None, code[3:] or None]


def _in_order(counted: Iterable[Entry], side: str) -> list[Entry]:
    return sorted((e for e in counted if e.side == side), key=lambda e: (e.day, e.key))


def _cash(entry: Entry) -> bool:
    return entry.has("cash_paid")


def _euros(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def invoice_kind(entry: Entry) -> str:
    if entry.listed == "takings" and not entry.is_correction:
        return "F4"  # a summary entry (RIVA 63.4)
    # A named buyer abroad may have no tax id, and that does not make its invoice a ticket.
    abroad = entry.regime in ("export", "outside_eu") and entry.name
    if entry.side == "issued" and not entry.counterparty and not abroad:
        return "R5" if entry.is_correction else "F2"
    if entry.is_correction:
        return "R1"
    if entry.regime == "import":
        return "F5"
    return "F6" if entry.side == "received" and entry.type == "other" else "F1"  # F6: a receipt


def _start(entry: Entry, activity: str) -> list[Cell]:
    kind = invoice_kind(entry)
    return [
        *(int(entry.day[:4]), f"{(int(entry.day[5:7]) + 2) // 3}T"),
        *(*_activity(activity), kind, None, None),
        *(
            date.fromisoformat(day) if day else None
            for day in (entry.issue_date, entry.operation_date)
        ),
    ]


def _counterparty(entry: Entry, anonymous: str) -> list[Cell]:
    tax_id, country = taxid.as_in_vies(entry.counterparty), _country(entry)
    name = (entry.name or ("" if tax_id else anonymous))[:40] or None
    if country == "ES" or (not tax_id and entry.side == "issued" and not _is_named_abroad(entry)):
        return [None, None, tax_id or None, name]
    # AEAT takes a service to any VAT number of type 02 for one within the EU, and XI is not.
    if taxid.in_other_eu_state(tax_id) and entry.regime != "outside_eu":
        return ["02", country, tax_id, name]
    return ["06", country, tax_id[:20] or None, name]


def _country(entry: Entry) -> str | None:
    address = None if entry.country in _NOT_COUNTRIES else entry.country
    return taxid.iso_country(entry.counterparty) or address


def _is_named_abroad(sale: Entry) -> bool:
    return bool(_country(sale)) and invoice_kind(sale) in ("F1", "R1")


def lacks_country(entry: Entry) -> bool:
    return not _country(entry)


def _amounts(line: Line) -> list[Cell]:
    rate = None if line.rate is None else _euros(line.rate)
    return [_euros(line.charged), _euros(line.base), rate, _euros(line.vat)]


def _end(entry: Entry, line: Line, has_property: bool) -> list[Cell]:
    surcharge = (
        [_euros(line.surcharge_rate), _euros(line.surcharge)] if line.surcharge else [None, None]
    )
    paid: list[Cell] = (
        [date.fromisoformat(entry.day), _euros(line.charged), "04"] if _cash(entry) else [None] * 3
    )
    # Situación 4: no cadastral reference is given.
    return [*surcharge, *paid, None, None, None, None, "4" if has_property else None, None, None]
