"""What kind of document it is: by its title, else by its shape and the terms that only one kind uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from facturas.domain.invoice import INVOICE_TYPES, DocumentType, Option
from facturas.reader.anchors import anchor_of
from facturas.reader.candidates.titles import TYPES, Title, titles_in
from facturas.reader.captions import caption_of
from facturas.reader.choose.notes import Notes
from facturas.reader.clues import Weighed, ranked, weigh
from facturas.reader.clues.kind import TILL, TITLE, names_no_buyer
from facturas.reader.lexicon import squash
from facturas.reader.notations import TAKINGS
from facturas.reader.tokens import Text
from facturas.reader.weights import DECISIVE, ENOUGH_FOR_TICKET, FAIR, LEAD, WEAK, WEIGHTS

_TERMS: dict[str, DocumentType] = {
    "payroll_term": "payroll",
    "tax_form_term": "tax_form",
    "customs": "tax_form",
    "statement_term": "bank_statement",
    "not_invoice_term": "other",
}
_FORMS = {"036", "037", "100", "111", "115", "123", "130", "131", "180", "190", "200", "202"} | {
    *("303", "309", "347", "349", "390", "420", "425", "031")
}


class Signal(NamedTuple):
    type: DocumentType
    score: int
    says: str


@dataclass(slots=True)
class ChosenKind:
    type: DocumentType
    own_word: str  # the concept by which it calls itself
    title: Weighed[Title] | None
    titles: list[Weighed[Title]]
    signals: list[Signal]
    alternative: DocumentType | None  # the best on the other side of invoice and not invoice
    lead: int  # over that alternative

    @property
    def confidence(self) -> float:
        return round(min(0.99, 0.5 + self.lead / 20), 2) if self.signals else 0.3

    @property
    def only_by_amounts(self) -> bool:
        invoice_signals = [signal for signal in self.signals if signal.type in INVOICE_TYPES]
        return all(signal.says.startswith("amounts") for signal in invoice_signals)


def choose_kind(text: Text, taxed: bool, totalled: bool, notes: Notes) -> ChosenKind:
    """`taxed` and `totalled` say what the amounts show: some IVA charged, and a total."""
    titles = _ranked_titles(text)
    notes.offer("document_type", map(_option, titles))
    ticket = _ticket_signal(text, titles) if totalled or taxed else None
    if ticket:  # a till calls its ticket a receipt, and numbers the order that it came from
        titles = [t for t in titles if t.candidate.concept not in ("receipt", "order")]
    signals = [*_title_signals(text, titles, taxed), *_term_signals(text, taxed)]
    signals += [ticket] if ticket else _amount_signals(text, signals, taxed, totalled)
    if not titles and (takings := _takings_signal(text)):
        signals.append(takings)
    scores = {
        s.type: sum(other.score for other in signals if other.type == s.type) for s in signals
    }
    as_invoice = max((scores[kind] for kind in scores if kind in INVOICE_TYPES), default=0)
    others = [kind for kind in scores if kind not in INVOICE_TYPES]
    other = max(others, key=lambda kind: scores[kind], default=None)
    lead = as_invoice - (scores[other] if other else 0)
    if not as_invoice or lead < -_benefit_of_doubt(titles, taxed):
        alternative: DocumentType | None = "invoice" if as_invoice else None
        return ChosenKind(other or "other", "invoice", None, titles, signals, alternative, -lead)
    title = _own_title([t for t in titles if t.candidate.type in INVOICE_TYPES])
    own_word = title.candidate.concept if title else "invoice"
    if ticket and own_word == "invoice" and (not title or names_no_buyer(text)):
        own_word = "simplified"
    if title:
        notes.printed("document_type", title.candidate.token, title.clues, other)
    return ChosenKind(TYPES[own_word], own_word, title, titles, signals, other, lead)


def _ranked_titles(text: Text) -> list[Weighed[Title]]:
    titles = [title for title in titles_in(text) if weigh(TITLE, title).score >= 0]
    for title in titles[:1]:
        title.first = True
    return [title for title in ranked(TITLE, titles) if title.score > 0]


def _option(title: Weighed[Title]) -> Option:
    token = title.candidate.token
    anchor = anchor_of(token, caption_of([token], token.phrase)._replace(relation="none"))
    return Option(title.candidate.type, anchor, title.score)


def _benefit_of_doubt(titles: list[Weighed[Title]], taxed: bool) -> int:
    """By how much another kind must lead, for a page with IVA to drop out and not go to review.

    A lone `Pedido 123` is a reference, but an untitled page that opens as a quote is one.
    """
    offers = any(t.candidate.first and t.candidate.type in ("quote", "proforma") for t in titles)
    titled = any(t.candidate.type in INVOICE_TYPES for t in titles)
    if not taxed or (offers and not titled):
        return 0
    if titled and all(t.candidate.concept in ("invoice", "contract") for t in titles):
        return DECISIVE  # a utility's bill has a section on the contract, often in larger type
    references = all(t.candidate.type == "order" and not t.has("title_large") for t in titles)
    return FAIR if titles and references and not titles[0].candidate.token.text.isupper() else WEAK


def _title_signals(text: Text, titles: list[Weighed[Title]], taxed: bool) -> Iterator[Signal]:
    best = {title.candidate.type: title for title in reversed(titles)}
    captions = _invoice_captions(text)
    for kind, (score, title, _) in sorted(best.items(), key=lambda pair: titles.index(pair[1])):
        score += WEIGHTS["kind_titled_invoice"] * (kind in (*INVOICE_TYPES, "proforma"))
        score += WEIGHTS["kind_invoice_caption"] * len(captions) * (kind == "invoice")
        yield Signal(kind, score, f"title: {title.token.text}")
    if "invoice" not in best and taxed and captions:
        score = WEIGHTS["kind_taxed"] + WEIGHTS["kind_invoice_caption"] * len(captions)
        yield Signal("invoice", score, "captions: invoice " + ", ".join(sorted(captions)))


def _invoice_captions(text: Text) -> set[str]:
    """Which of its number, date and total the document calls an invoice's."""
    phrases = [
        token.phrase for token in text.labelled("invoice")[:20] if len(token.phrase.text) < 60
    ]
    captions = (caption_of(text.of[phrase], phrase) for phrase in phrases)
    concepts = {
        concept for caption in captions if not caption.noise for concept in caption.concepts
    }
    return concepts & {"number", "date", "total"}


def _ticket_signal(text: Text, titles: list[Weighed[Title]]) -> Signal | None:
    """A card slip has a till's shape too, but names no tax."""
    if not text.says("vat", "igic", "ipsi", "tax", "gross", "simplified"):
        return None
    till = weigh(TILL, text)
    plainly = till.has("till_narrow_roll") and till.has("till_words", "till_tax_included")
    titled = any(title.candidate.type in INVOICE_TYPES for title in titles)
    if till.score < ENOUGH_FOR_TICKET or (titled and not plainly):
        return None
    shape = ", ".join(name.removeprefix("till_").replace("_", " ") for name, _ in till.clues)
    return Signal("simplified_invoice", WEIGHTS["kind_taxed"], f"shape: {shape}")


def _takings_signal(text: Text) -> Signal | None:
    """A bar's sales may exist only as a printed table, which must not pass for a plain paper."""
    if not text.all("amount"):
        return None
    heads = [phrase for phrase in text.of if phrase.row[0] is phrase][:6]
    rows = (" ".join(cell.text for cell in head.row[:12]) for head in heads)
    heading = next((found[0] for row in rows if (found := TAKINGS.match(row))), None)
    return Signal("invoice", WEIGHTS["kind_totalled"], f"takings: {heading}") if heading else None


def _amount_signals(text: Text, signals: list[Signal], taxed: bool, totalled: bool) -> list[Signal]:
    """With no title, a paper with IVA, or one that speaks of an invoice, must not drop out unseen."""
    if any(signal.type in INVOICE_TYPES for signal in signals):
        return []
    if taxed:
        return [Signal("invoice", WEIGHTS["kind_taxed"], "amounts: base, tax and total")]
    hinted = text.says("invoice") or (text.says("vat", "gross") and text.all("tax_id"))
    return (
        [Signal("invoice", WEIGHTS["kind_totalled"], "amounts: a total")]
        if totalled and hinted
        else []
    )


def _own_title(titles: list[Weighed[Title]]) -> Weighed[Title] | None:
    """Any invoice may say `Nº factura`, so a more particular title wins unless it is far weaker."""
    plain = next((t for t in titles if t.candidate.concept == "invoice"), None)
    for concept in ("exchange", "correction", "refund", "simplified"):
        for title in [t for t in titles if t.candidate.concept == concept]:
            margin = LEAD if title.candidate.bare or concept != "simplified" else 0
            beats_plain = not plain or title.score + margin >= plain.score
            if beats_plain and title.score + FAIR >= titles[0].score:
                return title
    return plain or next(iter(titles), None)


def _term_signals(text: Text, taxed: bool) -> Iterator[Signal]:
    # An adviser's invoice speaks of payslips and returns, but those papers carry no IVA.
    like_an_invoice = taxed and text.says("invoice")
    weight = WEIGHTS["kind_term_on_an_invoice" if like_an_invoice else "kind_term"]
    for concept, kind in _TERMS.items():
        terms = sorted({squash(t.text): t.text for t in text.labelled(concept)}.values())[:6]
        if len(terms) > (2 if taxed else 0 if concept == "statement_term" else 1):
            yield Signal(kind, weight * len(terms), "terms: " + ", ".join(terms))
    stated = WEIGHTS["kind_stated"]
    forms = [t.text for label in text.labelled("form")[:20] for t in text.after(label, 1)]
    form = next((number for number in forms if number in _FORMS), None)
    if form and text.says("tax_form_term") and not like_an_invoice:
        yield Signal("tax_form", stated, f"terms: modelo {form}")
    if (
        (agencies := text.labelled("social_security")[:2])
        and not text.says("payslip")
        and not taxed
    ):
        yield Signal("other", stated + weight * len(agencies), "terms: Seguridad Social")
    if text.says("disclaimer"):
        yield Signal(
            "proforma" if text.says("proforma") else "other", stated, "says it is no invoice"
        )
