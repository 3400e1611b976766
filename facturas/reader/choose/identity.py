"""The document's number and dates, and the numbers of the documents it refers to."""

import re
from datetime import date

from facturas.domain.invoice import compact
from facturas.reader import clues
from facturas.reader.candidates.numbers import INVOICE_WORDS, Captioned, series_near
from facturas.reader.choose.choice import Notes
from facturas.reader.clues import FAIR, WEAK, Weighed
from facturas.reader.notations import SERIAL
from facturas.reader.tokens import Text, Token


def rank_numbers(numbers: list[Captioned], main: str) -> list[Weighed[Captioned]]:
    for number in numbers:
        number.main = main
    return [w for w in clues.ranked(clues.NUMBER, numbers) if w.score >= FAIR]


def choose_number(
    text: Text, numbers: list[Captioned], main: str, notes: Notes
) -> tuple[str | None, Token | None]:
    referred = {compact(n.printed) for n in numbers if n.caption.has("corrected", "replaced")}
    found = rank_numbers(numbers, main)
    found = [w for w in found if compact(w.candidate.printed) not in referred] or found
    if not found:
        return _unlabelled_number(text, main, notes)
    best = found[0].candidate
    number = best.printed
    series = series_near(text, best)
    if series and not _holds_series(number, series):
        number = f"{series} {number}"
    known = {compact(number), compact(best.printed), compact(series or "")}
    known.add(compact(number.rpartition(" ")[2]))
    known.add(compact(re.split("[/-]", number)[-1]))  # its end, wrapped to the next line
    rival = next((w for w in found if compact(w.candidate.printed) not in known), None)
    notes.printed(
        "invoice_number",
        best.token,
        found[0].clues,
        rival and rival.candidate.printed,
        best.printed,
    )
    if rival and (
        found[0].score - rival.score < WEAK + WEAK or _better_named(rival.candidate, best)
    ):
        notes.doubt("invoice_number", "two_numbers", number, rival.candidate.printed)
    notes.must_be_legible("invoice_number", best.token)
    return number, best.token


def _better_named(rival: Captioned, best: Captioned) -> bool:
    """A figure that only lies beside or under the title does not overrule one called the number."""
    loose = best.caption.phrase is not best.token.phrase and not best.caption.has("number")
    return (
        loose
        and not (best.caption.phrase and best.caption.phrase.text.endswith(":"))
        and rival.caption.has("number")
        and _close(rival.token, best.token, 14)
    )


def _holds_series(number: str, series: str) -> bool:
    """`FAC2025R7` has its series R inside, but 1342 does not have the series 1."""
    if series.isdigit() and number.isdigit():
        return False
    number, series = compact(number), compact(series)
    return number.startswith(series) or series in re.findall(r"[A-Z]+|\d+", number)[:-1]


def _unlabelled_number(text: Text, main: str, notes: Notes) -> tuple[str | None, Token | None]:
    """A code shaped like a series and a counter near the top is offered, but never trusted."""
    for token in text.all("code")[:12] if main != "simplified" else ():
        before = text.of[token.phrase][: token.index]
        if SERIAL.fullmatch(token.text) and not any(t.kind == "label" for t in before):
            notes.printed("invoice_number", token)
            notes.doubt("invoice_number", "number_unsure", token.text)
            return token.text, token
    return None, None


def referred_number(numbers: list[Captioned], own: str | None, *concepts: str) -> str | None:
    """The number of the invoice corrected, or of the ticket replaced."""
    others = [
        n
        for n in numbers
        if compact(n.printed) != compact(own or "")
        and not n.caption.has("date", "law", "total", "base")
        and len(n.printed) > 1
    ]
    for concept in concepts:
        for number in others:
            if number.caption.has(concept) and (
                concept not in INVOICE_WORDS or number.caption.noise < 6
            ):
                return number.printed
    return None


def _close(one: Token, other: Token, lines: float = 4.5) -> bool:
    a, b = one.phrase, other.phrase
    return a.sheet is b.sheet and abs(a.top - b.top) < lines * a.sheet.size


def choose_dates(
    dates: list[Captioned],
    numbers: list[Captioned],
    number: Token | None,
    main: str,
    american: bool,
    notes: Notes,
) -> tuple[date | None, date | None]:
    """The dates of issue and of the operation. `american` says that the month may come first."""
    values = [candidate.token.value for candidate in dates]
    month_first = any(not v.day_first for v in values) and not any(
        v.day_first and not v.month_first and _numeric(c)
        for v, c in zip(values, dates, strict=True)
    )

    def day(candidate: Captioned) -> date:
        value = candidate.token.value
        found: date = (month_first and value.month_first) or value.day_first or value.month_first
        return found

    originals = {n.token.phrase for n in numbers if n.under and n.caption.has("corrected")}
    for candidate in dates:
        candidate.after_original = not originals.isdisjoint(candidate.token.phrase.leftwards()[:1])
        candidate.main = main
        candidate.near_number = number is not None and _close(candidate.token, number)
        candidate.level_with_number = (
            number is not None and candidate.token.phrase in number.phrase.row
        )
    found = [w for w in clues.ranked(clues.DATE, dates) if w.score >= 0]
    operations = [
        c
        for c in dates
        if c.caption.has("operation")
        and not c.listed
        and not c.caption.noise
        and not c.caption.has("corrected", "reference", "number")
    ]
    if not found:
        return None, None
    best = found[0].candidate
    rival = next(
        (w for w in found if day(w.candidate) != day(best) and (w.score or not w.candidate.listed)),
        None,
    )
    notes.printed("issue_date", best.token, found[0].clues, rival and rival.candidate.token.text)
    value = best.token.value
    settled = month_first or any(
        v.day_first and not v.month_first and _numeric(c)
        for v, c in zip(values, dates, strict=True)
    )
    if rival and (found[0].score - rival.score < WEAK + WEAK or found[0].score < FAIR):
        notes.doubt("issue_date", "two_dates", str(day(best)), str(day(rival.candidate)))
    elif american and not settled and value.month_first and value.month_first != value.day_first:
        notes.doubt("issue_date", "two_dates", str(value.day_first), str(value.month_first))
    notes.must_be_legible("issue_date", best.token)
    if not operations or day(operations[0]) == day(best):
        return day(best), None
    notes.printed("operation_date", operations[0].token)
    notes.must_be_legible("operation_date", operations[0].token)
    return day(best), day(operations[0])


def _numeric(candidate: Captioned) -> bool:
    """Written in figures with the year last, so that it shows which of day and month is first."""
    printed = candidate.token.text
    return not printed[:4].isdigit() and not any(letter.isalpha() for letter in printed)
