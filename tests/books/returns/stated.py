"""A taxpayer's history made by hand: its entries, its facts, and what it has closed and filed."""

from dataclasses import dataclass, field

from facturas.books.originals import originals_of
from facturas.books.profile import Profile
from facturas.books.returns import Filing, History, counterparties, payee_rows, withholding
from facturas.domain.periods import parse_filing_period, year_period
from facturas.inbox.actions import payees
from tests.books.records import BUYER, entry

DRAFTS = {
    "111": withholding.draft_111,
    "115": withholding.draft_115,
    "190": payee_rows.draft_190,
    "180": payee_rows.draft_180,
    "347": counterparties.draft_347,
    "349": counterparties.draft_349,
}
ANA, LUIS, NOA = "99900003D", "12345678Z", "Y9990011K"
SHOP, FIELD = "9872023VH5797S0001WX", "13077A018000390000MS"
ADDRESS = {
    "street_type": "CL",
    "street": "Mayor",
    "number": "3",
    "postcode": "28013",
    "municipality": "Madrid",
    "municipality_code": "28079",
}


def period(name):
    return year_period(name) if isinstance(name, int) else parse_filing_period(name)


def fee(number, day, base=100000, rate=1500, party=ANA, **fields):
    figures = {"irpf": base * rate // 10000, "irpf_base": base, "irpf_rate": rate}
    usual = {"withheld_on": day, "counterparty": party, "name": "Ana Prueba", "province": "28"}
    return entry(number, base, day, **figures | usual | fields)


def rent(number, day, base=100000, rate=1900, **fields):
    return fee(number, day, base, rate, **{"rent": True, "premises": SHOP} | fields)


def payslip(month, employee=NOA, gross=160000, **fields):
    figures = {"irpf_base": gross, "irpf": gross // 10, "total": gross - gross // 10 - 10000}
    whose = {"counterparty": employee, "name": "Noa Rey", "operation_date": f"{month}-01"}
    paper = {"type": "payroll", "code": "paper", "issue_date": None}
    return entry(f"N{month}{employee}", **paper | figures | whose | fields)


@dataclass
class Books(History):
    entries: list = field(default_factory=list)
    papers: list = field(default_factory=list)
    said: list = field(default_factory=list)
    filed: dict = field(default_factory=dict)
    frozen: dict = field(default_factory=dict)
    settings: Profile = field(default_factory=Profile)

    def profile(self, year):
        return self.settings

    def stated(self, form):
        return {period(name): boxes for (of, name), boxes in self.filed.items() if of == form}

    def draft(self, form, period):
        day = "day" if form in ("347", "349") else "withheld_on"
        days = str(period.first), str(period.last)
        own = [e for e in self.entries if days[0] <= (getattr(e, day) or "") <= days[1]]
        filing = Filing(own, period, taxpayer=BUYER, history=self)
        return self.closed_draft(form, period) or DRAFTS[form](filing)

    def is_closed(self, period):
        return ("111", period) in self.frozen

    def closed_draft(self, form, period):
        return self.frozen.get((form, period))

    def facts(self, kind):
        return [fact for fact in self.office_facts(kind) if fact.taxpayer == BUYER]

    def office_facts(self, kind):
        return [fact for fact in self.said if fact.kind == kind]

    def payslips(self, year):
        return self.papers

    def originals(self, corrections):
        standing = {each.key: each for each in self.entries}
        return {e.key: first for e in corrections for first in originals_of(e, standing)[:1]}

    def of(self, form, name=2026):
        return self.draft(form, period(name))

    def close(self, name):
        drafts = {(form, period(name)): self.of(form, name) for form in ("111", "115", "349")}
        self.frozen |= drafts

    def payee(self, party, client=BUYER, **given):
        self.said.append(payees.payee_fact(client, party, given))

    def premises(self, party, reference, **given):
        self.said.append(payees.premises_fact(BUYER, party, reference, given))

    def payroll(self, name, gross, withheld=None, social=None, employee=None, people=None):
        amounts = {"gross": gross, "withheld": withheld, "social_security": social}
        self.said.append(payees.payroll_fact(BUYER, period(name), employee, people, amounts))


def held(draft):
    return list(dict.fromkeys(hold.says for hold in draft.holds))


def amounts(draft):
    return {row.id: row.amount for row in draft.rows}
