"""What one file is made from, and what is gathered while it is laid out."""

from dataclasses import dataclass, field
from functools import cached_property

from facturas.books.payees import Payees
from facturas.books.profile import Profile
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Draft, History
from facturas.domain import taxid
from facturas.domain.periods import Period, Quarter, is_month
from facturas.inbox.exports.aeat.layouts import Layout


@dataclass
class Contents:
    layout: Layout
    draft: Draft
    period: Period
    taxpayer: str
    name: str  # as it is registered or printed; empty if it is neither
    profile: Profile
    history: History
    holds: list[Hold] = field(default_factory=list)  # beyond those of the draft
    warnings: list[Remark] = field(default_factory=list)

    @cached_property
    def payees(self) -> Payees:
        return Payees.known_to(self.history)

    @property
    def year(self) -> int:
        return self.period.last.year

    @property
    def profile_command(self) -> str:
        return f"facturas profile {self.taxpayer} --year {self.year}"

    def lacks(self, says: str, *values: str) -> None:
        self.holds.append(Hold("data", says, values))

    def filer(self) -> dict[str, int | str]:
        """The values that every form has. Nothing shows where a person's surnames begin."""
        surnames, given_name = self.name, ""
        if not taxid.is_person(self.taxpayer):
            if not self.name:
                self.lacks("filer_name", self.taxpayer)
        elif self.profile.surnames and self.profile.given_name:
            surnames, given_name = self.profile.surnames, self.profile.given_name
        elif self.layout.has("filer_given_name") or not self.name:
            self.lacks("filer_surnames", self.profile_command)
        else:
            self.warnings.append(Remark("filer_name_order", (self.profile_command,)))
        return {
            "year": self.year,
            "period": period_code(self.period),
            "filer_id": self.taxpayer,
            "filer_name": f"{surnames} {given_name}".strip(),
            "filer_surnames": surnames,
            "filer_given_name": given_name,
        }


def period_code(period: Period) -> str:
    return f"{period.last:%m}" if is_month(period) else f"{Quarter.of(period.last).number}T"
