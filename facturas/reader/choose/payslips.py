"""A payslip: whose it is, which month it pays, and its figures if they add up."""

import re
from dataclasses import replace
from datetime import date

from facturas.domain import taxid
from facturas.domain.invoice import Payslip
from facturas.domain.periods import LIKELY_YEARS
from facturas.domain.places import plain
from facturas.reader.layout import Phrase, Span
from facturas.reader.tokens import Text, is_money

_EMPLOYEE = re.compile(r"(?:trabajador|empleado|treballador)(?:/?a)?\b\W*")
_PERIOD = re.compile(r"(?:periodo?|periode|mes|nomina)\b")
_GROSS = re.compile(r"\b(?:total (?:devengado|devengos|meritat|bruto)|t\. devengado)")
_NET = re.compile(r"\b(?:liquido?|neto) (?:total )?a (?:percibir|percebre|pagar)|total liquido")
_IRPF = re.compile(r"\bi\.?r\.?p\.?f\b|impuesto sobre la renta")
_SOCIAL_SECURITY = re.compile(
    r"contingenci|cont\.? ?com|desempleo|desocupacio|formacio|\bmei\b|equidad|seguridad social"
)
_SUM = re.compile(r"\b(?:total|base)\b")
_IN_KIND = re.compile(r"especie")
_LONGEST = 400  # phrases: more than one employee's page has


def payslip_in(text: Text) -> Payslip | None:
    """None unless it is one employee's."""
    if len(text.of) > _LONGEST or not (parties := _parties(text)):
        return None
    employer, employee = parties
    months = _months(text)
    slip = Payslip(employer, employee, _name(text), months[-1] if months else None)
    if len(months) != 1 or not (figures := _figures(text)):
        return slip
    gross, withheld, net = figures
    return replace(slip, gross=gross, withheld=withheld, net=net)


def _parties(text: Text) -> tuple[str | None, str] | None:
    """The employer and the employee."""
    ids = {t.name: t.phrase for t in text.all("tax_id") if taxid.check_spanish(t.name).valid}
    people = [tax_id for tax_id in ids if taxid.is_person(tax_id)]
    if len(people) == 2 == len(ids):  # the employer is a person too
        people = [tax_id for tax_id in people if _is_under_employee(ids[tax_id])]
    if len(people) != 1:
        return None
    others = [tax_id for tax_id in ids if tax_id != people[0]]
    return others[0] if len(others) == 1 else None, people[0]


def _is_under_employee(phrase: Phrase) -> bool:
    above = (line[0] for line in phrase.block(-1, Span(phrase.x0, phrase.x1), 1.2, 2))
    return any(_EMPLOYEE.match(plain(each.text)) for each in (phrase, *above))


def _name(text: Text) -> str | None:
    for phrase in text.of:
        if caption := _EMPLOYEE.match(plain(phrase.text)):
            beside = phrase.rightwards()[:1] if phrase.text.endswith(":") else _below(phrase)
            name = phrase.text[caption.end() :] or "".join(each.text for each in beside[:1])
            return name if re.fullmatch(r"[^\d:]+ [^\d:]+", name) else None
    return None


def _below(phrase: Phrase) -> list[Phrase]:
    return phrase.stacked(1, Span(phrase.x0, phrase.x1), 1.2)


def _months(text: Text) -> list[date]:
    """Those of every period that it prints. A bonus may be for half a year."""
    found: set[date] = set()
    for phrase in text.of:
        if _PERIOD.match(plain(phrase.text)):
            places = [phrase], [phrase, *phrase.rightwards()[:3]], _below(phrase)
            words = (plain(" ".join(each.text for each in near)) for near in places)
            found |= next(filter(None, (_months_in(text, each) for each in words)), set())
    return sorted(found)


def _months_in(text: Text, words: str) -> set[date]:
    found = re.findall(r"(?<![\d/.-])(?:\d\d?[/.-])?(\d\d?)[/.-](\d{4})\b", words)
    months = {(int(year), int(month)) for month, year in found}
    names = text.lexicon.months
    named = {names[word] for word in re.findall(r"[a-z]+", words) if word in names}
    months |= {(int(year), m) for year in re.findall(r"\b20\d\d\b", words) for m in named}
    return {date(year, m, 1) for year, m in months if year in LIKELY_YEARS and 1 <= m <= 12}


def _figures(text: Text) -> tuple[int, int, int] | None:
    """The gross, the withholding and the net pay, if only social security lies between them.

    Advances, pay in kind and exempt allowances have other places in the returns.
    """
    rows = _rows(text)
    gross = {cents for words, cents in rows if _GROSS.search(words)}
    net = {cents for words, cents in rows if _NET.search(words)}
    if len(gross) != 1 or len(net) != 1 or any(c and _IN_KIND.search(w) for w, c in rows):
        return None
    if {c for words, c in rows if _IRPF.search(words) and "base" in words.split()} - gross:
        return None
    # Below the net pay come the employer's own contributions, under the same captions.
    end = next(index for index, (words, _) in enumerate(rows) if _NET.search(words))
    deductions = [(words, cents) for words, cents in rows[:end] if not _SUM.search(words)]
    withheld = sum(cents for words, cents in deductions if _IRPF.search(words))
    paid_in = sum(cents for words, cents in deductions if _SOCIAL_SECURITY.search(words))
    earned, received = gross.pop(), net.pop()
    return (earned, withheld, received) if earned - withheld - paid_in == received else None


def _rows(text: Text) -> list[tuple[str, int]]:
    """Each row that ends in an amount, from the top, with its words."""
    rows = []
    for phrase in sorted(text.of, key=lambda each: each.place):
        if phrase is phrase.row[0]:
            money = [token for each in phrase.row for token in text.of[each] if is_money(token)]
            words = plain(" ".join(each.text for each in phrase.row))
            rows += [(words, abs(last.amount.cents)) for last in money[-1:]]
    return rows
