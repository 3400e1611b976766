"""For each blocker, the screens on which it is mended."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from facturas.inbox.results.books import Blocker, BlockerCode
from facturas.web.pages import link
from facturas.web.when import When

_A_PERIOD = re.compile(r"\d{4}(?:-Q[1-4]|-\d\d)?")
# By the key of a blocker's message: the setting of the profile that answers it.
_SETTINGS = {
    **dict.fromkeys(("final_proposed", "final_unknown"), "final_prorrata"),
    **dict.fromkeys(("provisional_old", "exempt_sales", "share_for_prorrata"), "prorrata"),
    **dict.fromkeys(("130_method", "130_low_rate"), "income_tax"),
    **dict.fromkeys(("130_less", "130_empty", "130_before_start", "maybe_deducted"), "since"),
    **dict.fromkeys(("347_since", "filed_not_as_documents"), "since"),
    **dict.fromkeys(("retailer", "not_covered", "contradicted", "profile"), "scheme"),
    **dict.fromkeys(("taxed_sale", "other_trade", "130_iva_unknown"), "scheme"),
    **dict.fromkeys(("130_simplified_scheme", "130_foral", "130_igic"), "scheme"),
    "files_quarterly": "monthly",
    "opening_differs": "opening_credit",
    "refund_after_close": "refund",
    "cash_basis": "cash_basis",
    "130_previous": "previous_income",
    "130_social_security": "social_security",
    "130_ipsi": "ceuta_melilla",
    "130_farming": "activity",
    "filer_name": "name",
    "filer_surnames": "surnames",
    "iban": "iban",
}
# Those that are answered by recording a return. Their first value is its period.
_FILED = {
    **dict.fromkeys(("earlier", "credit_unknown", "credit_over_empty", "credit_old_close"), "303"),
    **dict.fromkeys(("credit_broken", "refund_after_close", "filed_not_as_documents"), "303"),
    **dict.fromkeys(("deducted_unknown", "390_not_filed", "390_differs"), "303"),
    **dict.fromkeys(("two_months_349", "declared_349"), "349"),
    "wages_since_close": "111",
    "130_filed": "130",
}
# What is left when no message says more.
_BY_CODE: dict[BlockerCode, str] = {
    "incomplete": "folders",
    "journal": "folders",
    "waiting": "review",
    "unread": "review",
    "no_sales": "takings",
    "scheme": "profile",
    "data": "draft",
}


class Mend(NamedTuple):
    says: str  # a key of the catalogue's section `mend`
    address: str
    about: str = ""  # a tax id or a period, which tells it from others of its kind


def mends(blocker: Blocker, tax_id: str, period: str, form: str = "") -> list[Mend]:
    """The likeliest comes first. Each form that it leads to comes back to `form`, or the summary."""
    places = _Places(tax_id, When.named(period), form)
    found = [
        mend
        for says, values in blocker.subjects
        for mend in [*places.for_message(says, [*map(str, values)])]
        or [places.general(blocker.code)]
    ]
    return list(dict.fromkeys(found or [places.general(blocker.code)]))


def where(blocker: Blocker, tax_id: str, period: str) -> str:
    """One address for a blocker whose words are not shown: else the summary, which has them."""
    first, *others = mends(blocker, tax_id, period)
    if not others and first.says in ("folders", "reread", "review"):
        return first.address
    return link(f"/client/{tax_id}", quarter=When.named(period).quarter) + "#blockers"


def beyond(blockers: list[Blocker], shown: list[Blocker]) -> list[Blocker]:
    """A form's blockers, less what those already on the screen say."""
    found = []
    for blocker in blockers:
        detail, subjects = blocker.detail, blocker.subjects
        for other in shown:
            if other.code == blocker.code and other.detail in detail:
                detail = detail.replace(other.detail, "").strip()
                subjects = [each for each in subjects if each not in other.subjects]
        if detail:
            found.append(blocker.model_copy(update={"detail": detail, "subjects": subjects}))
    return found


class _Places:
    def __init__(self, tax_id: str, when: When, form: str) -> None:
        self._tax_id, self._when, self._form, self._base = tax_id, when, form, f"/client/{tax_id}"
        summary = link(self._base, quarter=when.quarter)
        self._back = link(f"{self._base}/form/{form}", **when.query) if form else summary

    def general(self, code: BlockerCode) -> Mend:
        # A return that runs from 1 January is held back by the earlier quarters' documents too.
        longer = self._when.span == "year" or self._form == "130"
        addresses = {
            "folders": "/folders",
            "review": self._review(None if longer else str(self._when.quarter)),
            "takings": link("/enter", client=self._tax_id, type="takings"),
            "profile": self._own("profile", year=self._when.year),
            "draft": self._back + "#documents",
        }
        return Mend(_BY_CODE[code], addresses[_BY_CODE[code]])

    def for_message(self, says: str, values: list[str]) -> Iterator[Mend]:
        """Nothing for one that its code says enough about."""
        yield from self._of_documents(says, values)
        yield from self._of_payees(says, values)
        yield from self._of_returns(says, values)
        if setting := _SETTINGS.get(says):
            if says == "profile" and self._form == "130":
                setting = "income_tax"
            year = values[0] if says.startswith("final_") else self._when.year
            yield Mend("profile", self._own("profile", year=year) + f"#f-{setting}")

    def _of_documents(self, says: str, values: list[str]) -> Iterator[Mend]:
        client, quarter = self._tax_id, self._when.quarter
        match says:
            case "capital_good" | "equipment" | "taxed_sale" | "other_trade" | "documents":
                yield Mend("document", link(f"/document/{values[0]}", client=client))
            case "margin_scheme" | "cash_basis":
                yield Mend("document", link(f"/document/{values[0]}", client=client))
            case "stale":
                yield Mend("reread", "/folders#readings")
            case "unlistable" | "unopenable":
                yield Mend("folders", "/folders")
            case "offline" | "folder_elsewhere":
                yield Mend("folders", "/folders")
                yield Mend("client_folders", self._own("profile") + "#folders")
            case "misnamed":
                listed = link(self._base, quarter=quarter, show="misfiled")
                yield Mend("documents", listed + "#left-out")
            case "pending_at_close" | "maybe_deducted":
                yield Mend(
                    "documents", link(self._base, quarter=quarter, note="late") + "#documents"
                )
            case "after_close":
                yield Mend("reopen", link(f"{self._base}/close", quarter=quarter))
            case "after_last_close":
                yield Mend("closes", link(f"{self._base}/year", year=quarter.plus(-1).year))
            case "prorrata_waiting" | "cash_unpaid" | "cash_due":
                yield Mend("review", self._review(None))
            case "130_share" | "130_durable":
                yield Mend("documents", self._back + "#left-out")
            case (
                "negative_payee" | "corrected_period" | "key_or_rent" | "130_twice" | "assets_sold"
            ):
                yield Mend("documents", self._back + "#documents")
            case "130_social_security" | "130_staff":
                yield Mend("social_security", link("/enter", client=client, type="social_security"))
            case "390_no_documents" | "347_no_documents":
                yield Mend("enter", link("/enter", client=client))
            case "totals_twice" | "prorrata_twice" | "share_for_prorrata":
                yield Mend("history", link("/history", client=client))

    def _of_payees(self, says: str, values: list[str]) -> Iterator[Mend]:
        year = self._when.year
        match says:
            case "province" | "key" | "key_or_rent" | "employee" | "payee_name":
                yield Mend("payee", self._own("payees", year=year, party=values[0]), values[0])
            case "premises_unknown" | "premises_address" | "premises_shares":
                yield Mend("premises", self._own("premises", year=year, party=values[0]), values[0])
            case "pay_unknown" | "pay_in_part" | "pay_by_year":
                address = self._own("payroll", year=year, employee=values[0], period=values[1])
                yield Mend("pay", address, values[0])
            case "totals_in_part" | "totals_unknown" | "payslips_unread":
                period = values[says == "payslips_unread"]
                yield Mend("payroll", self._own("payroll", year=year, period=period), period)
            case "wages_not_squared":
                yield Mend("payroll", self._own("payroll", year=year, period=year), str(year))

    def _of_returns(self, says: str, values: list[str]) -> Iterator[Mend]:
        match says:
            case "earlier" | "390_differs":
                yield self._draft("303", When.named(values[0]))
            case "files_monthly" | "349_monthly":
                yield self._draft("349" if "349" in says else "303", self._when.as_a("month"))
            case "files_quarterly":
                yield self._draft("303", self._when.as_a("quarter"))
            case "withholding_filed_elsewhere":
                yield from self._filed(values[0], values[1])
            case "withholding_not_squared" | "withholding_lacks" | "390_unsquared":
                yield Mend("differences", self._back + "#differences")
        if form := _FILED.get(says):
            yield from self._filed(form, values[0])

    def _filed(self, form: str, periods: str) -> Iterator[Mend]:
        for period in _A_PERIOD.findall(periods):
            address = self._own(f"form/{form}/filed", **When.named(period).query)
            yield Mend("filed", address, period)

    def _draft(self, form: str, when: When) -> Mend:
        return Mend("return", link(f"{self._base}/form/{form}", **when.query), str(when))

    def _own(self, screen: str, **query: object) -> str:
        return link(f"{self._base}/{screen}", **query, back=self._back)

    def _review(self, quarter: str | None) -> str:
        return link("/review", client=self._tax_id, quarter=quarter)
