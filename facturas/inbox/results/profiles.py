"""Results about a client's profile, its figures as filed, and a list of clients."""

from pydantic import Field

from facturas.books.profile import IncomeTax as IncomeTax
from facturas.books.profile import Scheme as Scheme
from facturas.inbox.results import Result
from facturas.inbox.results.documents import Recorded


class ClientProfile(Result):
    """As it stands in one year. Amounts are in euros."""

    own_tax_id: str
    name: str | None = Field(description="Null unless it is a registered client.")
    year: int
    scheme: Scheme
    monthly: bool
    prorrata: float | None = Field(description="The provisional percentage.")
    final_prorrata: float | None
    opening_credit: float | None
    credit_from: dict[str, float] = Field(description="The periods in which that credit arose.")
    refund: bool
    since: str | None = Field(description="Returns before this day were drafted elsewhere.")
    redeme: bool
    cash_basis: bool
    sii: bool
    exempt_from_390: bool
    company_code: int | None
    account_digits: int | None
    surnames: str | None
    given_name: str | None
    contact: str | None
    phone: str | None
    email: str | None
    iban: str | None
    direct_debit: bool
    income_tax: IncomeTax | None
    previous_income: float | None = Field(description="Last year's net income.")
    previous_withheld: float | None = Field(description="The percentage of it with withholding.")
    first_year: bool
    home_loan: bool
    ceuta_melilla: bool
    letting_business: bool
    social_security: bool
    stated: list[str] = Field(description="The settings that were given. The others are defaults.")


class ProfileRecorded(Recorded, ClientProfile):
    """The decision and what it moved, with the profile as it now stands."""


class FiledFigures(Result):
    period: str
    boxes: dict[str, int | float] = Field(description="Those recorded, over those of the close.")
    recorded: list[str] = Field(description="The boxes that a person gave.")
    differs: dict[str, int | float] = Field(description="The close's figure, where it was another.")
    closed: bool


class FiledReturns(Result):
    own_tax_id: str
    form: str
    returns: list[FiledFigures]


class LoadedClient(Result):
    tax_id: str
    name: str
    new: bool
    folders_added: int
    settings: list[str] = Field(description="Those of its profile that the sheet changes.")


class LoadedClients(Result):
    dry_run: bool
    clients: list[LoadedClient] = Field(description="Those that the sheet adds or changes.")
    unchanged: int
    notices: list[str]
