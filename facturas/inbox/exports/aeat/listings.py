"""The returns that list parties: a record for the filer, and then one for each row."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from facturas.books.payees import NO_REFERENCE
from facturas.books.remarks import Remark
from facturas.books.returns import DraftRow
from facturas.books.returns.counterparties import premises_let, without_province
from facturas.books.returns.payee_rows import NO_KEY
from facturas.books.returns.premises import Rented
from facturas.domain import places, taxid
from facturas.domain.money import hundredths
from facturas.domain.periods import is_year, parse_filing_period
from facturas.inbox.exports.aeat.contents import Contents, period_code
from facturas.inbox.exports.aeat.records import Line

Values = dict[str, int | str]
_BASQUE, _NAVARRE = ("01", "20", "48"), "31"
# Where a property is, in each form's own codes.
_SITUATIONS = {
    "180": {"common": 1, "basque": 2, "navarre": 3, NO_REFERENCE: 4},
    "347": {"common": 1, "basque": 2, "navarre": 2, NO_REFERENCE: 3},
}
_NAMED = 5  # parties, in a warning


def lines(contents: Contents) -> list[Line]:
    form, profile, filer = contents.layout.form, contents.profile, contents.filer()
    rows, totals = _BY_FORM[form](contents)
    _check_names(contents, rows)
    if not rows:
        contents.lacks("no_rows")
    if not (profile.phone and profile.contact):
        contents.warnings.append(Remark("no_contact", (contents.profile_command,)))
    # The filer chooses the number. This one differs from one period to the next.
    last_month = 0 if is_year(contents.period) else contents.period.last.month
    first = {
        "return_number": f"{form}{contents.year}{last_month:02}0001",
        "email": profile.email or "",
    }
    first |= {"phone": profile.phone or "", "contact": profile.contact or ""}
    return [
        Line("filer", filer | first | totals, f"modelo {form}"),
        *(row._replace(values=filer | dict(row.values)) for row in rows),
    ]


def joined(contents: Contents, records: list[str]) -> str:
    return "".join(record + "\r\n" for record in records)


def _line(contents: Contents, record: str, row: DraftRow, values: Mapping[str, int | str]) -> Line:
    tax_id = row.tax_id or ""
    name = contents.payees.name(tax_id, ()) or row.name  # it may have been given since a close
    own: Values = {"tax_id": tax_id, "name": name or "", "key": row.key or "", "amount": row.amount}
    return Line(record, {**row.details, **row.parts, **own, **values}, tax_id)


def _totals(rows: Sequence[Line], record: str, prefix: str = "") -> Values:
    own = [row.values for row in rows if row.record == record]
    sums = {name: sum(int(each.get(name, 0)) for each in own) for name in ("amount", "withheld")}
    return {prefix + name: value for name, value in {"rows": len(own), **sums}.items()}


def _check_names(contents: Contents, rows: Sequence[Line]) -> None:
    """The designs want a person's surnames first, and invoices mostly print them last."""
    names = {row.about: str(row.values["name"]) for row in rows}
    command = f"facturas payee {{}} --own-tax-id {contents.taxpayer} --name"
    for tax_id in (tax_id for tax_id, name in names.items() if not name):
        contents.lacks("payee_name", tax_id, command.format(tax_id))
    people = [
        tax_id
        for tax_id, name in names.items()
        if taxid.is_person(tax_id) and name and "," not in name
        if not contents.payees.name(tax_id, ())
    ]
    if people:
        some = ", ".join(people[:_NAMED] + ["..."] * (len(people) > _NAMED))
        contents.warnings.append(Remark("name_order", (some, command.format("ID"))))


def _of_190(contents: Contents) -> tuple[list[Line], Values]:
    rows = []
    for row in contents.draft.rows:
        key, details = (row.key or "").replace(NO_KEY, ""), row.details
        values: Values = {"key": key[:1], "subkey": key[1:]}
        if "reduced_by_place" in details:
            values["territory"] = 2 if details.get("province") == places.LA_PALMA else 1
        if details.get("family") != "2":  # the only case in which the spouse is named
            values["spouse"] = ""
        values["contributions"] = hundredths(Decimal(details.get("social_security", 0)))
        rows.append(_line(contents, "payee", row, values))
    return rows, _totals(rows, "payee")


def _of_180(contents: Contents) -> tuple[list[Line], Values]:
    rows = [
        _line(contents, "landlord", row, _premises("180", row.details) | rate)
        for row in contents.draft.rows
        for rate in [{"rate": hundredths(Decimal(row.details["rate"]))}]
    ]
    return rows, _totals(rows, "landlord")


def _premises(form: str, details: Mapping[str, str]) -> Values:
    if not (reference := details.get("reference")):
        return {}
    province, house = (
        places.province_of_postcode(details.get("postcode")) or "",
        details.get("number"),
    )
    where = "basque" if province in _BASQUE else "navarre" if province == _NAVARRE else "common"
    return {
        "situation": _SITUATIONS[form][NO_REFERENCE if reference == NO_REFERENCE else where],
        "reference": "" if reference == NO_REFERENCE else reference,
        "premises_province": places.without_islands(province) if form == "347" else province,
        "numbering": "S/N" if house == "S/N" else "NUM" if house else "",
        "house": "" if house == "S/N" else house or "",
    }


def _of_347(contents: Contents) -> tuple[list[Line], Values]:
    parties: dict[str, DraftRow] = {}
    for row in contents.draft.rows:
        # Only the buyer marks a reverse charge, so the seller's joins its other sales.
        id = row.id.replace(":reverse_charge", "") if row.key == "B" else row.id
        parties[id] = _added(parties[id], row) if id in parties else row
    rows = []
    for id, row in parties.items():
        marks: Values = {m: "X" for m in ("rent", "reverse_charge", "cash_basis") if f":{m}" in id}
        rows.append(_line(contents, "party", row, marks))
    rows += _premises_let(contents)
    for tax_id in without_province(contents.draft):
        command = f"facturas payee {tax_id} --own-tax-id {contents.taxpayer} --province PROVINCE"
        contents.lacks("province", tax_id, command)
    return rows, _totals(rows, "party") | _totals(rows, "premises", "premises_")


def _premises_let(contents: Contents) -> Iterator[Line]:
    rents = premises_let(contents.draft)
    rented, sums = Rented(contents.history, contents.taxpayer, rents), Counter[tuple[str, str]]()
    for entry in rents:
        parts = rented.split(entry, sum(line.charged for line in entry.lines))
        sums.update({(entry.counterparty, reference): cents for reference, cents in parts.items()})
    names = {entry.counterparty: entry.name for entry in rents if entry.name}
    for (tenant, reference), cents in sorted(sums.items()):
        contents.holds += rented.holds(tenant, reference)
        details = {"reference": reference} | rented.address(tenant, reference)
        row = DraftRow(tenant, cents, None, tenant, names.get(tenant), details=details)
        yield _line(contents, "premises", row, _premises("347", details))


def _added(one: DraftRow, other: DraftRow) -> DraftRow:
    parts = {quarter: cents + other.parts[quarter] for quarter, cents in one.parts.items()}
    return replace(one, amount=one.amount + other.amount, parts=parts)


def _of_349(contents: Contents) -> tuple[list[Line], Values]:
    operators, corrections = [], []
    for row in contents.draft.rows:
        tax_id = row.tax_id or ""
        values: Values = {"country": tax_id[:2], "vat_number": tax_id[2:]}
        if not taxid.in_other_eu_state(tax_id):
            contents.lacks("no_vat_number", row.id)
        if corrects := row.details.get("corrects"):
            period = parse_filing_period(corrects)
            values |= {"corrected_year": period.last.year, "corrected_period": period_code(period)}
            corrections.append(_line(contents, "correction", row, values))
        elif row.amount:  # an invoice that was cancelled within the period declares nothing
            operators.append(_line(contents, "operator", row, values))
    rows = operators + corrections
    return rows, _totals(rows, "operator") | _totals(rows, "correction", "correction_")


_BY_FORM: dict[str, Callable[[Contents], tuple[list[Line], Values]]] = {
    "180": _of_180,
    "190": _of_190,
    "347": _of_347,
    "349": _of_349,
}
