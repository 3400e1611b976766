"""Modelo 130: a sole trader's instalment of income tax. Boxes 01 to 06 run from 1 January."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from facturas.books import excuse
from facturas.books.entry import Entry
from facturas.books.income_year import IncomeYear, income_year, not_covered
from facturas.books.kept import FILE_GONE
from facturas.books.profile import Profile
from facturas.books.prorrata import as_text
from facturas.books.remarks import Hold, Remark
from facturas.books.returns import Draft, Filing
from facturas.domain.income_tax import Figures, figures_for
from facturas.domain.money import WHOLE, divide, percent_of
from facturas.domain.periods import Quarter, year_period

Boxes = Mapping[str, int]
RESULT = "19"
_ON_PAGE = ("01", "02", "03", "04", "05", "06", "07", "12", "13", "14", "15", "16", "17", RESULT)
ROWS: tuple[tuple[str | None, str | None], ...] = tuple((None, box) for box in _ON_PAGE)
SUMS = {"03": {"01": 1, "02": -1}}
_GIVEN = ("01", "02", "06", "13")  # every other box follows from these and from earlier returns
_KEPT_NOTES = (FILE_GONE, "ecb_rate", "twin_excluded")  # the others are about the IVA
_EXCUSED = "130_excused"


@dataclass(frozen=True, slots=True)
class Method:
    """The arithmetic of one taxpayer's year."""

    profile: Profile
    figures: Figures

    def allowance(self, net: int) -> int:
        """For expenses that are hard to prove. The cap is the year's, and a loss has none."""
        if self.profile.income_tax != "simplified":
            return 0
        return min(percent_of(max(net, 0), self.figures.allowance), self.figures.allowance_cap)

    def before_allowance(self, net: int) -> int:
        """From a filed box 03. Rounding may leave it a cent off."""
        if not self.allowance(net):
            return net
        return min(
            divide(net * WHOLE, WHOLE - self.figures.allowance), net + self.figures.allowance_cap
        )

    def for_low_income(self, previous: int) -> int:
        return next((cents for most, cents in self.figures.low_income if previous <= most), 0)

    def earns_too_much_for_box_16(self, earned: int, quarter: Quarter) -> bool:
        return earned * 4 >= self.figures.home_loan_income * quarter.number

    def worked_out(
        self, given: Boxes, quarter: Quarter, earlier: Sequence[Boxes]
    ) -> dict[str, int]:
        """Every box. One that is given stands, and those after it follow from it."""
        boxes, figures = dict.fromkeys(_GIVEN, 0) | dict(given), self.figures
        put = boxes.setdefault
        net = max(0, put("03", boxes["01"] - boxes["02"]))
        rate = figures.rate_in_ceuta_melilla if self.profile.ceuta_melilla else figures.rate
        put("04", percent_of(net, rate))
        put("05", max(0, sum(max(0, each["07"]) - each["16"] for each in earlier)))
        put("07", boxes["04"] - boxes["05"] - boxes["06"])
        put("12", max(0, boxes["07"] + boxes.get("11", 0)))
        left = max(0, put("14", boxes["12"] - boxes["13"]))
        unused = sum(max(0, -each[RESULT]) - each["15"] for each in earlier)
        left -= put("15", min(left, max(0, unused)))
        loan = self.profile.home_loan and not self.earns_too_much_for_box_16(boxes["01"], quarter)
        most = min(percent_of(net, figures.home_loan), figures.home_loan_cap, max(0, left))
        put("16", most if loan else 0)
        put("17", boxes["14"] - boxes["15"] - boxes["16"])
        put(RESULT, boxes["17"] - boxes.get("18", 0))
        return boxes


def draft_130(filing: Filing) -> Draft:
    if hold := not_covered(filing):
        return Draft(holds=[hold])
    return _Drafter(filing, income_year(filing)).drafted()


def is_behind(box: str, entry: Entry, share: Boxes) -> bool:
    return box in share or box not in ("01", "02", "05", "06", "13", "15")


def is_a_return(draft: Draft) -> bool:
    """Later quarters take off what a close stores, so it must be whole, and have been owed."""
    return RESULT in draft.boxes and all(remark.says != _EXCUSED for remark in draft.remarks)


class _Drafter:
    def __init__(self, filing: Filing, year: IncomeYear) -> None:
        self._filing, self._year, self._history = filing, year, filing.history
        self._quarter, self._profile = Quarter.of(filing.period.last), filing.profile
        self._method = Method(self._profile, figures_for(self._quarter.year))
        self._whose = filing.taxpayer, str(self._quarter.year)
        self._active = year.active()
        self._draft = Draft(holds=[*year.holds], remarks=[*year.remarks])
        self._opening = 0, 0, 0  # income, expenses and withheld, before the first quarter here

    def drafted(self) -> Draft:
        draft, quarter = self._draft, self._quarter
        self._list_documents()
        if (opening := self._filed_elsewhere()) is None:
            return Draft(holds=draft.holds, shares=draft.shares, left_out=draft.left_out)
        self._opening, low_income = opening, self._box_13()
        earlier: list[Boxes] = []
        for each in (Quarter(quarter.year, number) for number in range(1, quarter.number)):
            if boxes := self._as_filed(each, low_income or 0, earlier):
                earlier.append(boxes)
        boxes = self._method.worked_out(self._given(quarter, low_income or 0), quarter, earlier)
        known = _ON_PAGE if low_income is not None else _ON_PAGE[: _ON_PAGE.index("13")]
        draft.boxes = {box: boxes[box] for box in known}
        draft.remarks[:0] = self._remarks(boxes)
        return draft

    def _list_documents(self) -> None:
        for each in self._year.assessed:
            entry = each.entry
            if each.code:
                self._draft.left_out.append(entry._replace(code=each.code))
                continue
            share = {"01" if each.is_income else "02": each.amount}
            if each.is_income and entry.irpf:
                share["06"] = entry.irpf
            if entry.notes:
                kept = (note for note in entry.notes.split() if note in _KEPT_NOTES)
                entry = entry._replace(notes=" ".join(kept))
            self._draft.shares.append((entry, share))

    def _given(self, quarter: Quarter, low_income: int) -> dict[str, int]:
        earned, spent, withheld = self._totals(quarter)
        spent += self._method.allowance(earned - spent)
        return {"01": earned, "02": spent, "06": withheld, "13": low_income}

    def _totals(self, quarter: Quarter) -> list[int]:
        return [sum(pair) for pair in zip(self._opening, self._year.until(quarter), strict=True)]

    def _stated(self, quarter: Quarter) -> Boxes:
        return self._history.stated("130").get(quarter.period, {})

    def _closed(self, quarter: Quarter) -> Boxes:
        stored = self._history.closed_draft("130", quarter.period)
        return stored.boxes if stored else {}

    def _ask_for(self, quarter: Quarter, *boxes: str) -> None:
        options = " ".join(f"--box {box}=EUROS" for box in boxes)
        self._draft.holds.append(Hold("data", "130_filed", (str(quarter), self._whose[0], options)))

    def _filed_elsewhere(self) -> tuple[int, int, int] | None:
        """What the year had come to before its books began here. None until that is known."""
        first, since = self._year.quarters[0], self._profile.since
        if str(first.first) < (since or ""):
            self._draft.holds.append(Hold("data", "130_before_start", (since or "",)))
        if first.number == 1:
            return 0, 0, 0
        before, asked = first.plus(-1), len(self._draft.holds)
        for quarter in (Quarter(first.year, number) for number in range(1, first.number)):
            known = {**self._closed(quarter), **self._stated(quarter)}
            needed = ("01", "02", "06") * (quarter == before)
            needed += ("07", RESULT) * (not self._is_excused(quarter) and known.get("01") != 0)
            if lacking := [box for box in needed if box not in known]:
                self._ask_for(quarter, *lacking)
        if len(self._draft.holds) > asked:
            return None
        filed = {**self._closed(before), **self._stated(before)}
        spent = filed["01"] - self._method.before_allowance(filed["01"] - filed["02"])
        self._draft.remarks.append(Remark("130_opening", (str(before), filed["01"], spent)))
        return filed["01"], spent, filed["06"]

    def _box_13(self) -> int | None:
        previous = 0 if self._profile.first_year else self._profile.previous_income
        last = Quarter(self._quarter.year - 1, 4)
        if previous is None and (filed := {**self._closed(last), **self._stated(last)}):
            if self._stated(last).keys() & {"01", "02"} and filed.keys() >= {"01", "02"}:
                filed["03"] = filed["01"] - filed["02"]
            if (previous := filed.get("03")) is not None:
                self._draft.remarks.append(Remark("130_previous", (previous, *self._whose)))
        if previous is None:
            self._draft.holds.append(Hold("data", "130_previous", self._whose))
            return None
        return self._method.for_low_income(previous)

    def _is_excused(self, quarter: Quarter) -> bool:
        days = str(quarter.first), str(quarter.period.last)
        own = (entry for entry in self._filing.entries if days[0] <= entry.day <= days[1])
        return excuse.is_excused(self._profile, self._history.activity(), quarter.year, own)

    def _as_filed(self, quarter: Quarter, low_income: int, earlier: list[Boxes]) -> Boxes | None:
        """An earlier quarter's boxes: hers, else its close's, else its draft's. None if it had none."""
        stated, closed = self._stated(quarter), self._closed(quarter)
        is_here = quarter in self._year.quarters
        today = self._given(quarter, low_income) if is_here else {"13": low_income}
        if is_here:
            self._check_documents(quarter, {**closed, **stated}, today)
        if closed and not stated:
            return closed
        if not stated:
            begun = any(active.number <= quarter.number for active in self._active)
            if not is_here or self._is_excused(quarter) or not (begun or earlier):
                return None
        elif stated.get("01") == 0 and stated.keys().isdisjoint(("07", RESULT)):
            return None  # she says that the business had not begun
        given = {box: closed[box] for box in _GIVEN} if closed else today
        boxes = self._method.worked_out({**given, **stated}, quarter, earlier)
        if not stated:
            values = str(quarter), boxes["07"], boxes[RESULT], self._whose[0]
            self._draft.remarks.append(Remark("130_as_drafted", values))
        elif "07" not in stated:
            early = {box: cents for box, cents in stated.items() if box < "07" or box == "13"}
            expected = self._method.worked_out({**given, **early}, quarter, earlier)
            if any(
                expected[box] != stated[box] for box in ("12", "14", "17", RESULT) if box in stated
            ):
                self._ask_for(quarter, "07")
        return boxes

    def _check_documents(self, quarter: Quarter, filed: Boxes, today: Boxes) -> None:
        """The sums run from 1 January, so an earlier quarter's documents must be here too."""
        holds, day, name = self._draft.holds, str(quarter.first), str(quarter)
        may_have_traded = not self._profile.first_year or filed.get("07", 0) > 0
        if filed.get("01", 0) > today["01"]:
            id = f"130_less:{name}:{filed['01'] - today['01']}"
            holds.append(
                Hold("data", "130_less", (name, filed["01"], today["01"], *self._whose), id, day)
            )
        elif quarter not in self._active and "01" not in filed and may_have_traded:
            holds.append(Hold("data", "130_empty", (name, *self._whose), f"130_empty:{name}", day))

    def _remarks(self, boxes: Boxes) -> Iterator[Remark]:
        profile, method, quarter = self._profile, self._method, self._quarter
        if self._is_excused(quarter):
            yield Remark(_EXCUSED)
        elif self._may_be_excused():
            year = quarter.year - 1
            if share := excuse.withheld_share(self._history.counted(year_period(year))):
                yield Remark("130_last_years_share", (as_text(share), str(year)))
            yield Remark("130_may_be_excused", self._whose)
        earned, spent, _ = self._totals(quarter)
        if allowance := method.allowance(earned - spent):
            figures = as_text(method.figures.allowance), method.figures.allowance_cap
            yield Remark("130_allowance", (allowance, *figures))
        if profile.home_loan and method.earns_too_much_for_box_16(boxes["01"], quarter):
            yield Remark("130_no_home_loan", (method.figures.home_loan_income,))

    def _may_be_excused(self) -> bool:
        if self._profile.first_year or self._profile.previous_withheld is not None:
            return False
        enough = self._method.figures.withheld_to_be_excused
        is_professional = excuse.may_be_professional(self._history.activity())
        return is_professional and excuse.withheld_share(self._filing.entries) >= enough
