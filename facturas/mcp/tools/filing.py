"""Tools that write a return's file, and give the returns what invoices lack."""

from typing import Annotated

from pydantic import Field

from facturas.inbox.results.documents import Recorded
from facturas.inbox.results.filing import ReturnFile
from facturas.mcp.tools.arguments import FormName, Month, Own, Quarter, Year
from facturas.mcp.tools.group import Tools

_WHO = "mcp"
Why = Annotated[str, Field(description="The user's reason.")]
Euros = Annotated[float | None, Field(description="In euros.")]
Code = Annotated[int | None, Field(description="An employee's, in modelo 190's codes.")]


class FilingTools(Tools):
    WRITING = ("export_return",)
    DECIDING = ("set_payee", "set_premises", "record_payroll")

    def export_return(
        self,
        output_path: Annotated[
            str, Field(description="A new file inside the allowed folders, such as 3T.303.")
        ],
        form: Annotated[FormName, Field(description="303, 111, 115, 347, 349, 180 or 190.")],
        own_tax_id: Own,
        quarter: Quarter = None,
        year: Year = None,
        month: Month = None,
        force: Annotated[
            bool, Field(description="Write it even if not ready. Only if the user asks.")
        ] = False,
    ) -> ReturnFile:
        """Write the file that AEAT's site imports. It never overwrites. Report its warnings."""
        return self._inbox.export_return(
            output_path,
            form,
            own_tax_id,
            quarter,
            year=year,
            month=month,
            force=force,
            response_format="concise",
        )

    def set_payee(
        self,
        tax_id: Annotated[str, Field(description="The counterparty or employee.")],
        own_tax_id: Own,
        name: Annotated[str | None, Field(description="A person's surnames first.")] = None,
        province: Annotated[str | None, Field(description="Its name or a postcode.")] = None,
        key: Annotated[str | None, Field(description="Modelo 190's, such as G03.")] = None,
        birth_year: int | None = None,
        family: Code = None,
        spouse: Annotated[str | None, Field(description="The NIF, with family 2.")] = None,
        contract: Code = None,
        disability: Code = None,
        why: Why = "",
    ) -> Recorded:
        """Record what the user says of a payee, when a `data` blocker asks. Never guess it."""
        return self._inbox.set_payee(
            tax_id,
            own_tax_id,
            name=name,
            province=province,
            key=key,
            birth_year=birth_year,
            family=family,
            spouse=spouse,
            contract=contract,
            disability=disability,
            why=why,
            who=_WHO,
        )

    def set_premises(
        self,
        tax_id: Annotated[str, Field(description="The landlord or tenant.")],
        own_tax_id: Own,
        reference: Annotated[str, Field(description="The cadastral reference, or none.")],
        street_type: Annotated[str | None, Field(description="Such as CL or AV.")] = None,
        street: str | None = None,
        number: str | None = None,
        floor: str | None = None,
        door: str | None = None,
        municipality: str | None = None,
        municipality_code: Annotated[str | None, Field(description="INE's five digits.")] = None,
        postcode: str | None = None,
        share: Annotated[
            float | None, Field(description="Its percentage of a rent for several properties.")
        ] = None,
        why: Why = "",
    ) -> Recorded:
        """Record a rented property as the user gives it, when a `data` blocker asks."""
        return self._inbox.set_premises(
            tax_id,
            own_tax_id,
            reference,
            street_type=street_type,
            street=street,
            number=number,
            floor=floor,
            door=door,
            municipality=municipality,
            municipality_code=municipality_code,
            postcode=postcode,
            share=share,
            why=why,
            who=_WHO,
        )

    def record_payroll(
        self,
        own_tax_id: Own,
        gross: Annotated[float, Field(description="In euros; 0 if nothing was paid.")],
        withheld: Euros = None,
        social_security: Euros = None,
        employee: Annotated[str | None, Field(description="The NIF of one employee.")] = None,
        people: Annotated[int | None, Field(description="Instead, the staff's number.")] = None,
        quarter: Quarter = None,
        year: Year = None,
        month: Month = None,
        why: Why = "",
    ) -> Recorded:
        """Record the wages that the user gives for modelos 111 and 190, in place of payslips."""
        return self._inbox.record_payroll(
            own_tax_id,
            gross,
            withheld=withheld,
            social_security=social_security,
            employee=employee,
            people=people,
            quarter=quarter,
            year=year,
            month=month,
            why=why,
            who=_WHO,
        )
