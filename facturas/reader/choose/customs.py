"""A customs document. Its boxes are not an invoice's, so only what its own captions show is believed."""

import re
from datetime import date
from itertools import permutations

from facturas.domain import legends, rates, taxid
from facturas.domain.invoice import Invoice, Legend, VatLine
from facturas.domain.money import percent_of
from facturas.reader.choose.choices import Choices
from facturas.reader.layout import Phrase, Span
from facturas.reader.lexicon import fold
from facturas.reader.tokens import Text, Token

_ROLE = re.compile(
    r"\b(?:(importador|importer|destinatario|consignatario|consignee)"
    r"|declarante?|representante|representative|agente|expedidor|exportador|exporter)a?\b"
)
_MRN = re.compile(r"\b\d\d[A-Z]{2}[A-Z\d]{14}\b")
_IVA_ROW = re.compile(r"B00\b")  # the code of the IVA among the duties


def customs_fields(choices: Choices) -> Invoice | None:
    text = choices.text
    by_terms = any(signal.says.startswith("terms") for signal in choices.kind.signals)
    if choices.type != "tax_form" or not by_terms or text.says("form"):
        return None
    if len(text.labelled("customs")) <= 2:
        return None
    lines = [phrase.text for phrase in text.of]
    found: set[Legend] = legends.schemes_in(lines) & {"deferred_import"}
    return Invoice(
        number=next((mrn[0] for mrn in map(_MRN.search, lines) if mrn), None),
        issue_date=_day(text, choices.invoice.issue_date),
        recipient_tax_id=_importer(text),
        vat=_iva(text),
        legends=tuple(sorted({*found, "customs"})),
    )


def _day(text: Text, issued: date | None) -> date | None:
    """The IVA falls due when the declaration is admitted (LIVA 77). Other dates may be an invoice's."""
    days = [(token.day.day_first, _caption(token)) for token in text.all("date")[:40]]
    for word in ("admision", "aceptacion", "levante"):
        if day := next((day for day, caption in days if day and word in caption), None):
            return day
    distinct = {day for day, _ in days}
    return issued or (distinct.pop() if len(distinct) == 1 else None)


def _caption(token: Token) -> str:
    phrase = token.phrase
    if token.start:
        return fold(phrase.text[: token.start][-30:])
    left = [cell for cell in phrase.leftwards()[:1] if not any(map(str.isdigit, cell.text))]
    return fold(" ".join(cell.text for cell in left or phrase.stacked(-1, token.span, 2.2)[:1]))


def _importer(text: Text) -> str | None:
    """It deducts the IVA (LIVA 86). Its agent, who is named too, does not."""
    ids = [t for t in text.all("tax_id")[:40] if taxid.check_spanish(t.name).valid]
    roles = [(token.name, _is_importer(token)) for token in ids]
    importers = {tax_id for tax_id, role in roles if role}
    unexplained = {tax_id for tax_id, _ in roles} - {i for i, role in roles if role is False}
    likely = importers or unexplained
    return likely.pop() if len(likely) == 1 else None


def _is_importer(token: Token) -> bool | None:
    """By the nearest caption: before it, to its left, or above. None if there is none."""
    phrase = token.phrase
    around: list[Phrase] = phrase.leftwards()[:2]
    for start in (phrase, *around[:1]):
        span = Span(start.x0, max(start.x1, start.x0 + 6 * start.size))
        around += [p for line in start.block(-1, span, 2.2, 4) for p in line[:1]]
    for words in (phrase.text[: token.start], *(cell.text for cell in around)):
        if roles := list(_ROLE.finditer(fold(words[-200:]))):
            return bool(roles[-1][1])
    return None


def _iva(text: Text) -> tuple[VatLine, ...]:
    """From the rows whose base and amount prove a rate. A row of totals may repeat the others."""
    rows = [phrase.row for phrase in text.of if _IVA_ROW.match(phrase.text)][:100]
    lines = [line for row in rows if (line := _proved(text.within(row, 12)))]
    if len(set(lines)) < len(lines):  # two equal items, or one item and its total
        return ()
    merged = []
    for rate in sorted({line.rate or 0 for line in lines}, reverse=True):
        same = sorted((line for line in lines if line.rate == rate), key=lambda line: line.amount)
        if same[-1].amount == sum(line.amount for line in same[:-1]):
            same = same[-1:]
        merged.append(VatLine(rate, sum(x.base or 0 for x in same), sum(x.amount for x in same)))
    return tuple(merged)


def _proved(tokens: list[Token]) -> VatLine | None:
    cents = [token.amount.cents for token in tokens if token.amount.cents > 0][:8]
    stated = {token.rate for token in tokens} | set(cents)
    fitting = (
        VatLine(rate, base, amount)
        for rate in stated.intersection(rates.USUAL_IVA) - {0}
        for base, amount in permutations(cents, 2)
        if abs(percent_of(base, rate) - amount) <= 1
    )
    return max(fitting, key=lambda line: line.amount, default=None)
