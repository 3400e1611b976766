"""Which property a rent is for, and what modelos 180 and 347 ask about it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from facturas.books.entry import Entry
from facturas.books.payees import NO_REFERENCE, PREMISES, Premises, premises_in
from facturas.books.remarks import Hold
from facturas.books.returns import History
from facturas.domain.money import WHOLE, percent_of

UNKNOWN = ""  # as a reference
_ADDRESS = {
    "street_type": "--street-type CL",
    "street": "--street NAME",
    "number": "--number N",
    "municipality": "--municipality NAME",
    "municipality_code": "--municipality-code INE_CODE",
    "postcode": "--postcode POSTCODE",
}


class Rented:
    """The properties of some invoices for rent."""

    def __init__(self, history: History, taxpayer: str, rents: Iterable[Entry]) -> None:
        self._taxpayer = taxpayer
        self._stated = premises_in(history.facts(PREMISES))
        self._of_party: dict[str, set[str]] = {}
        for entry in rents:
            self._of_party.setdefault(entry.counterparty, set()).update(entry.premises.split())
        for premises in self._stated:
            self._of_party.setdefault(premises.party, set()).add(premises.reference)

    def split(self, entry: Entry, cents: int) -> dict[str, int]:
        """An amount of the invoice, by reference."""
        party = entry.counterparty
        shares = {p.reference: p.share for p in self._stated if p.party == party}
        # A share of 0 is that of a property which is no longer rented.
        known = [each for each in self._of_party[party] if shares.get(each) != 0]
        references = sorted(entry.premises.split() or known)
        if len(references) == 1:
            return {references[0]: cents}
        if sum(shares.get(reference) or 0 for reference in references) != WHOLE:
            return {UNKNOWN: cents}
        parts = {each: percent_of(cents, shares.get(each) or 0) for each in references}
        parts[references[-1]] += cents - sum(parts.values())
        return parts

    def address(self, party: str, reference: str) -> dict[str, str]:
        """What was said of it for any party: a property may have several owners."""
        said = [
            premises
            for premises in sorted(self._stated, key=lambda each: each.party == party)
            if premises.reference == reference
            and (premises.party == party or reference != NO_REFERENCE)
        ]
        return {name: value for premises in said for name, value in _address_of(premises)}

    def holds(self, party: str, reference: str) -> list[Hold]:
        command = f"facturas premises {party} --own-tax-id {self._taxpayer} --reference"
        if reference != UNKNOWN:
            address = self.address(party, reference)
            lacking = " ".join(option for name, option in _ADDRESS.items() if name not in address)
            values = party, f"{command} {reference} {lacking}"
            return [Hold("data", "premises_address", values)] if lacking else []
        if known := sorted(self._of_party[party]):
            values = party, f"{command} {known[0]} --share PERCENT"
            return [Hold("data", "premises_shares", (*values, ", ".join(known)))]
        options = " ".join(_ADDRESS.values())
        return [Hold("data", "premises_unknown", (party, f"{command} REFERENCE {options}"))]


def _address_of(premises: Premises) -> Sequence[tuple[str, str]]:
    fields = asdict(premises)
    return [(name, fields[name]) for name in (*_ADDRESS, "floor", "door") if fields[name]]
