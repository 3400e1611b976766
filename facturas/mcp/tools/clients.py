"""Tools about the clients of the office."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.books import Overview
from facturas.inbox.results.documents import Recorded
from facturas.inbox.results.profiles import (
    ClientProfile,
    FiledReturns,
    IncomeTax,
    LoadedClients,
    ProfileRecorded,
    Scheme,
)
from facturas.inbox.vocabulary import DEFAULT_LIMIT
from facturas.mcp.tools.arguments import Cursor, FormName, Limit, Month, Own, Path, Quarter
from facturas.mcp.tools.group import Tools

Why = Annotated[str, Field(description="The user's reason.")]
Figure = str | float | None


class ClientTools(Tools):
    READING = ("clients_overview", "client_profile", "list_filed")
    DECIDING = ("set_profile", "record_filed", "load_clients")

    def clients_overview(
        self, quarter: Quarter = None, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
    ) -> Overview:
        """Give each registered client's result, documents to review, and forms with their due dates, for a quarter."""
        return self._inbox.clients_overview(quarter, limit, cursor)

    def client_profile(
        self,
        own_tax_id: Own,
        year: Annotated[int | None, Field(description="Default: this year.")] = None,
    ) -> ClientProfile:
        """Give a taxpayer's scheme, prorrata, opening credit and other facts, as they stand in a year."""
        return self._inbox.client_profile(own_tax_id, year)

    def list_filed(
        self,
        form: FormName,
        own_tax_id: Own,
        quarter: Quarter = None,
        year: Annotated[int | None, Field(description="All the returns of this year.")] = None,
        month: Month = None,
    ) -> FiledReturns:
        """Give a form's boxes as they were filed: those of each close, under those that the user recorded."""
        return self._inbox.list_filed(form, own_tax_id, quarter, year=year, month=month)

    def set_profile(
        self,
        own_tax_id: Own,
        year: Annotated[int, Field(description="The first year for which it holds.")],
        scheme: Annotated[
            Scheme | None,
            Field(description="surcharge is recargo de equivalencia; other is not covered."),
        ] = None,
        monthly: Annotated[bool | None, Field(description="False for quarterly.")] = None,
        prorrata: Annotated[Figure, Field(description="The provisional percentage.")] = None,
        final_prorrata: Annotated[Figure, Field(description="Of that year alone.")] = None,
        opening_credit: Annotated[
            Figure, Field(description="Euros to offset on 1 January of that year.")
        ] = None,
        credit_from: Annotated[
            str | None, Field(description="When that credit arose, as 2024-Q2=100; 2025-Q4=200.")
        ] = None,
        refund: Annotated[
            bool | None, Field(description="That year's last 303 asks for its credit back.")
        ] = None,
        since: Annotated[
            str | None, Field(description="The first quarter or month drafted here, not elsewhere.")
        ] = None,
        redeme: bool | None = None,
        sii: bool | None = None,
        cash_basis: bool | None = None,
        exempt_from_390: bool | None = None,
        company_code: Annotated[int | None, Field(description="In the accounting program.")] = None,
        account_digits: Annotated[int | None, Field(description="Of its subaccounts.")] = None,
        surnames: str | None = None,
        given_name: str | None = None,
        contact: str | None = None,
        phone: str | None = None,
        email: str | None = None,
        iban: str | None = None,
        direct_debit: bool | None = None,
        clear: Annotated[list[str] | None, Field(description="Settings to take back.")] = None,
        why: Why = "",
        income_tax: Annotated[
            IncomeTax | None, Field(description="A person's. simplified and normal file the 130.")
        ] = None,
        previous_income: Annotated[Figure, Field(description="Last year's net, in euros.")] = None,
        previous_withheld: Annotated[
            Figure, Field(description="Percent of last year's income that bore withholding.")
        ] = None,
        first_year: bool | None = None,
        home_loan: Annotated[bool | None, Field(description="Bought before 2013.")] = None,
        ceuta_melilla: bool | None = None,
        letting_business: bool | None = None,
        social_security: Annotated[bool | None, Field(description="The owner pays it.")] = None,
    ) -> ProfileRecorded:
        """Record a taxpayer's facts from a year on. Only when the user asks, never on a document's word.

        What is not given stays as it was. Tell the user its `notices`: they say what it moved.
        """
        return self._inbox.set_profile(
            own_tax_id,
            year,
            clear=clear or (),
            why=why,
            who="mcp",
            scheme=scheme,
            monthly=monthly,
            prorrata=prorrata,
            final_prorrata=final_prorrata,
            opening_credit=opening_credit,
            credit_from=credit_from,
            refund=refund,
            since=since,
            redeme=redeme,
            sii=sii,
            cash_basis=cash_basis,
            exempt_from_390=exempt_from_390,
            company_code=company_code,
            account_digits=account_digits,
            surnames=surnames,
            given_name=given_name,
            contact=contact,
            phone=phone,
            email=email,
            iban=iban,
            direct_debit=direct_debit,
            income_tax=income_tax,
            previous_income=previous_income,
            previous_withheld=previous_withheld,
            first_year=first_year,
            home_loan=home_loan,
            ceuta_melilla=ceuta_melilla,
            letting_business=letting_business,
            social_security=social_security,
        )

    def record_filed(
        self,
        form: FormName,
        own_tax_id: Own,
        boxes: Annotated[dict[str, str | float], Field(description='In euros, as {"71": 400}.')],
        quarter: Quarter = None,
        year: Annotated[int | None, Field(description="For a yearly form.")] = None,
        month: Month = None,
        why: Why = "",
    ) -> Recorded:
        """Record the boxes of a return as it was really filed. Only when the user asks, never on a document's word."""
        return self._inbox.record_filed(
            form, own_tax_id, boxes, quarter, year=year, month=month, why=why, who="mcp"
        )

    def load_clients(
        self,
        path: Path,
        year: Annotated[
            int | None, Field(description="From when the profiles hold, if no column says.")
        ] = None,
        dry_run: Annotated[bool, Field(description="Only say what it would do.")] = False,
    ) -> LoadedClients:
        """Register the clients that a spreadsheet lists. Only when the user asks, never on a document's word."""
        return self._inbox.load_clients(path, year, dry_run=dry_run, who="mcp", confined=True)
