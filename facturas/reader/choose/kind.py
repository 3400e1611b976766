"""What kind of document it is: by its title, else by the terms that only one kind uses."""

from dataclasses import dataclass

from facturas.domain.invoice import INVOICE_TYPES, DocumentType
from facturas.reader import clues
from facturas.reader.candidates.titles import Title, titles_in
from facturas.reader.captions import caption_of
from facturas.reader.choose.choice import Notes
from facturas.reader.clues import FAIR, STRONG, WEAK
from facturas.reader.lexicon import squash
from facturas.reader.tokens import Text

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


@dataclass(slots=True)
class Kind:
    type: DocumentType
    word: str  # the concept of its title
    confidence: float
    signals: tuple[str, ...]
    alternative: DocumentType | None


def choose_kind(text: Text, taxed: bool, totalled: bool, notes: Notes) -> Kind:
    """`taxed` and `totalled` say what the amounts show: a base with its IVA, and a total."""
    scores: dict[DocumentType, int] = {}
    signals: list[str] = []
    titles = [t for t in clues.ranked(clues.TITLE, titles_in(text)) if t.score > 0]
    for title in titles:
        # An invoice lists its orders and delivery notes; they seldom speak of an invoice.
        bonus = FAIR if title.candidate.type in (*INVOICE_TYPES, "proforma") else 0
        if title.candidate.type not in scores:
            scores[title.candidate.type] = title.score + bonus
            signals.append(f"title: {title.candidate.token.text}")
    if "invoice" in scores:
        scores["invoice"] += WEAK * len(_invoice_captions(text))
    elif taxed and (captions := _invoice_captions(text)):
        scores["invoice"] = FAIR + WEAK + WEAK * len(captions)
        signals.append("captions: invoice " + ", ".join(sorted(captions)))
    for kind, score, signal in _by_terms(text, taxed):
        scores[kind] = max(scores.get(kind, 0), 0) + score
        signals.append(signal)
    # No title: a paper with IVA, or one that speaks of an invoice, must not drop out unseen.
    hinted = taxed or text.says("invoice") or (text.says("vat", "gross") and text.all("tax_id"))
    inferred = totalled and hinted and not any(kind in scores for kind in INVOICE_TYPES)
    if inferred:
        scores["invoice"] = FAIR + WEAK if taxed else WEAK
        signals.append("amounts: base, tax and total" if taxed else "amounts: a total")
        named = text.says("invoice", "simplified", "correction", "refund") or _from_a_till(text)
        if not named and max(scores, key=lambda k: scores[k]) == "invoice":
            notes.doubt("document_type", "untitled")
    family = {kind: score for kind, score in scores.items() if kind in INVOICE_TYPES}
    others = {kind: score for kind, score in scores.items() if kind not in INVOICE_TYPES}
    best_invoice, best_other = max(family.values(), default=0), max(others.values(), default=0)
    other = max(others, key=lambda kind: others[kind], default=None)
    lead = abs(best_invoice - best_other)
    confidence = round(min(0.99, 0.5 + lead / 20), 2) if scores else 0.3
    offers = (t.candidate for t in titles if t.candidate.type in ("quote", "proforma"))
    announced = inferred and any(title.first for title in offers)
    # A weak title proves nothing: a lone `Pedido 123` is a reference on some other paper.
    if not family or best_other > best_invoice + (WEAK if taxed and not announced else 0):
        rival: DocumentType | None = "invoice" if family else None
        return Kind(other or "other", "invoice", confidence, tuple(signals), rival)
    if other and lead < WEAK + WEAK:
        notes.doubt("document_type", "two_types", other)
    elif _may_be_proforma(text):
        notes.doubt("document_type", "two_types", "proforma")
    word = _own_word(text, [t for t in titles if t.candidate.type in INVOICE_TYPES])
    kind = _invoice_type(word)
    if titles:
        best = next((t for t in titles if t.candidate.concept == word), titles[0])
        notes.printed("document_type", best.candidate.token, best.clues, other)
    return Kind(kind, word, confidence, tuple(signals), other)


def _invoice_captions(text: Text) -> set[str]:
    """Which of its number, date and total the document calls an invoice's."""
    phrases = [
        token.phrase
        for token in text.labelled("invoice")[:20]
        if len(token.phrase.text) < 60 and not caption_of(text.of[token.phrase], token.phrase).noise
    ]
    return {c for phrase in phrases for c in text.concepts(phrase)} & {"number", "date", "total"}


def _may_be_proforma(text: Text) -> bool:
    """Some programs show it only as a stamp or as the way of payment. A reference has a number."""
    for label in text.labelled("proforma", "disclaimer")[:10]:
        tokens = text.of[label.phrase]
        after = tokens[label.index + 1 :][:3] or [
            t for p in label.phrase.rightwards()[:1] for t in text.of[p][:1]
        ]
        referred = any(t.kind in ("code", "amount") for t in after)
        if label.value == "disclaimer" or (not referred and all(t.kind == "label" for t in tokens)):
            return True
    return False


def _invoice_type(word: str) -> DocumentType:
    if word in ("correction", "refund"):
        return "credit_note"
    return "simplified_invoice" if word == "simplified" else "invoice"


def _from_a_till(text: Text) -> bool:
    """A narrow roll that speaks of change given."""
    sheet = text.sheets[0]
    return (
        sheet.right - sheet.left < 32 * sheet.size
        and text.says("till")
        and not text.says("invoice")
    )


def _own_word(text: Text, titles: list[clues.Weighed[Title]]) -> str:
    """Any invoice may say `Nº factura`, so a more particular title wins unless it is far weaker."""
    if not titles:
        return "simplified" if text.says("simplified") or _from_a_till(text) else "invoice"
    plain = max((t.score for t in titles if t.candidate.concept == "invoice"), default=0)
    for concept in ("exchange", "correction", "refund", "simplified"):
        for title in titles:
            margin = WEAK + WEAK if title.candidate.bare or concept != "simplified" else 0
            if (
                title.candidate.concept == concept
                and title.score + margin >= plain
                and title.score + FAIR >= titles[0].score
            ):
                return concept
    return "invoice"


def _by_terms(text: Text, taxed: bool) -> list[tuple[DocumentType, int, str]]:
    found: list[tuple[DocumentType, int, str]] = []
    for concept, kind in _TERMS.items():
        terms = sorted(
            {squash(token.text): token.text for token in text.labelled(concept)}.values()
        )
        # An adviser's invoice speaks of payslips and returns, but those papers carry no IVA.
        if len(terms) > (2 if taxed else 1) or (
            concept == "statement_term" and terms and not taxed
        ):
            weight = WEAK if taxed and text.says("invoice") else FAIR
            found.append((kind, weight * min(len(terms), 6), "terms: " + ", ".join(terms[:6])))
    for label in text.labelled("form")[:20]:
        after = [t.text for t in text.of[label.phrase][label.index + 1 : label.index + 2]]
        if (
            set(after) & _FORMS
            and text.says("tax_form_term")
            and not (taxed and text.says("invoice"))
        ):
            found.append(("tax_form", STRONG, f"terms: modelo {after[0]}"))
            break
    if text.says("social_security") and not text.says("payslip") and not taxed:
        found.append(
            (
                "other",
                STRONG + FAIR * len(text.labelled("social_security")[:2]),
                "terms: Seguridad Social",
            )
        )
    if text.says("disclaimer"):
        found.append(
            ("other" if not text.says("proforma") else "proforma", STRONG, "says it is no invoice")
        )
    return found
