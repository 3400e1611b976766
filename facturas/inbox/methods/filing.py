"""The files that AEAT's site imports, and the data that the returns ask beyond the invoices."""

from facturas.books.facts import Fact
from facturas.books.returns.forms import period_for
from facturas.inbox.access.paging import DEFAULT_LIMIT, ResponseFormat, pager_for
from facturas.inbox.access.paths import StrPath
from facturas.inbox.actions import payees
from facturas.inbox.actions.facts import record_facts
from facturas.inbox.actions.payees import Amount
from facturas.inbox.exports import output
from facturas.inbox.methods import Methods
from facturas.inbox.questions.clients import answer_about
from facturas.inbox.results.documents import Recorded
from facturas.inbox.results.filing import ReturnFile


class FilingMethods(Methods):
    def export_return(
        self,
        output_path: StrPath,
        form: str | int,
        own_tax_id: str,
        quarter: str | None = None,
        *,
        year: int | None = None,
        month: str | None = None,
        force: bool = False,
        anywhere: bool = False,
        limit: int = DEFAULT_LIMIT,
        response_format: ResponseFormat = "detailed",
    ) -> ReturnFile:
        """A form that is not ready is written only with `force`. `anywhere` also allows any name."""
        from facturas.inbox.exports.aeat import writing

        taxpayer, period = self._taxpayer(own_tax_id), period_for(str(form), quarter, year, month)
        layout = writing.checked_layout(str(form), period)
        pager = pager_for(limit, None, response_format, "excluded", "documents")
        endings = ("",) if anywhere else (f".{form}", ".txt")
        path = output.checked_path(self.workspace, output_path, endings, anywhere)
        return answer_about(
            self.workspace,
            taxpayer,
            lambda view: writing.export_return(view, pager, path, layout, taxpayer, period, force),
        )

    def set_payee(
        self,
        tax_id: str,
        own_tax_id: str,
        *,
        name: str | None = None,
        province: str | None = None,
        key: str | None = None,
        birth_year: int | None = None,
        family: int | None = None,
        spouse: str | None = None,
        contract: int | None = None,
        disability: int | None = None,
        why: str = "",
        who: str | None = None,
    ) -> Recorded:
        """Adds to what is known of a counterparty or an employee."""
        given = {
            "name": name,
            "province": province,
            "key": key,
            "birth_year": birth_year,
            "family": family,
            "spouse": spouse,
            "contract": contract,
            "disability": disability,
        }
        fact = payees.payee_fact(self._taxpayer(own_tax_id), tax_id, given)
        return self._record(fact, why, who)

    def set_premises(
        self,
        tax_id: str,
        own_tax_id: str,
        reference: str,
        *,
        street_type: str | None = None,
        street: str | None = None,
        number: str | None = None,
        floor: str | None = None,
        door: str | None = None,
        municipality: str | None = None,
        municipality_code: str | None = None,
        postcode: str | None = None,
        share: Amount | None = None,
        why: str = "",
        who: str | None = None,
    ) -> Recorded:
        """Adds to what is known of a property that is rented from a party, or let to it."""
        given = {
            "street_type": street_type,
            "street": street,
            "number": number,
            "floor": floor,
            "door": door,
            "municipality": municipality,
            "municipality_code": municipality_code,
            "postcode": postcode,
            "share": share,
        }
        fact = payees.premises_fact(self._taxpayer(own_tax_id), tax_id, reference, given)
        return self._record(fact, why, who)

    def record_payroll(
        self,
        own_tax_id: str,
        gross: Amount,
        *,
        withheld: Amount | None = None,
        social_security: Amount | None = None,
        employee: str | None = None,
        people: int | None = None,
        quarter: str | None = None,
        year: int | None = None,
        month: str | None = None,
        why: str = "",
        who: str | None = None,
    ) -> Recorded:
        """One employee's pay in a period, or the whole staff's. It takes the place of payslips."""
        taxpayer, period = self._taxpayer(own_tax_id), period_for("111", quarter, year, month)
        amounts = {"gross": gross, "withheld": withheld, "social_security": social_security}
        fact = payees.payroll_fact(taxpayer, period, employee, people, amounts)
        return self._record(fact, why, who)

    def _record(self, fact: Fact, why: str, who: str | None) -> Recorded:
        answer_about(self.workspace, fact.taxpayer, lambda view: None, fresh=False)
        return record_facts(self.workspace, [fact], why, who)
