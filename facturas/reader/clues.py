"""Every reason for or against a candidate, with its weight. An explanation is a list of these."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from facturas.domain import taxid
from facturas.domain.invoice import INVOICE_TYPES
from facturas.reader.candidates.figures import TOTALS, Figure, lines_apart, same_row
from facturas.reader.candidates.mentions import Mention, Party, side_of
from facturas.reader.candidates.numbers import DESCRIBING, INVOICE_WORDS, NUMBERING, Captioned
from facturas.reader.candidates.pairs import Pair
from facturas.reader.candidates.titles import Title
from facturas.reader.lexicon import squash
from facturas.reader.notations import IBAN, TELEPHONE

WEAK, FAIR, STRONG = 1, 3, 6
T = TypeVar("T")


class Clue(NamedTuple, Generic[T]):
    name: str
    weight: int
    holds: Callable[[T], object]


class Weighed(NamedTuple, Generic[T]):
    score: int
    candidate: T
    clues: tuple[tuple[str, int], ...]


def weigh(clues: list[Clue[T]], candidate: T) -> Weighed[T]:
    found = tuple([(clue.name, clue.weight) for clue in clues if clue.holds(candidate)])
    return Weighed(sum([weight for _, weight in found]), candidate, found)


def ranked(clues: list[Clue[T]], candidates: Iterable[T]) -> list[Weighed[T]]:
    """Best first; of equals, the first on the page."""
    return sorted((weigh(clues, c) for c in candidates), key=lambda w: -w.score)


TITLE: list[Clue[Title]] = [
    Clue("title_alone", FAIR, lambda t: t.bare),
    Clue("title_with_number", WEAK + WEAK, lambda t: t.numbered),
    Clue("title_large", FAIR, lambda t: t.size > 1.2),
    Clue("title_very_large", FAIR, lambda t: t.size > 1.6),
    Clue("title_near_top", WEAK, lambda t: t.depth < 24),
    Clue("title_first", WEAK + WEAK, lambda t: t.first and not t.among_headings),
    Clue("title_among_headings", -FAIR, lambda t: t.among_headings and t.bare and t.size < 1.2),
    Clue(
        "title_among_items",
        -FAIR,
        lambda t: t.among_items and t.numbered and t.size < 1.2 and t.type not in INVOICE_TYPES,
    ),
    Clue("title_on_later_page", -FAIR, lambda t: t.depth == 1000),
]

PAIR: list[Clue[Pair]] = [
    Clue("quota_named_vat", STRONG, lambda p: p.quota.named("vat")),
    Clue("quota_named_tax", FAIR, lambda p: p.quota.named("tax") and not p.quota.named("vat")),
    Clue("base_named", FAIR, lambda p: p.base.named("base")),
    Clue("base_named_subtotal", WEAK, lambda p: p.base.named("subtotal", "total", "amount")),
    Clue("rate_printed", FAIR, lambda p: p.rate_printed),
    Clue("base_and_quota_in_one_row", FAIR, lambda p: same_row(p.base, p.quota)),
    Clue("base_close_to_quota", WEAK, lambda p: lines_apart(p.base, p.quota) < 8),
    Clue("product_exact", WEAK, lambda p: p.gap <= 1),
    Clue("quota_in_item_line", -STRONG, lambda p: p.quota.item),
    Clue("base_in_item_line", -FAIR, lambda p: p.base.item),
]

TOTAL: list[Clue[Figure]] = [
    Clue("named_invoice_total", STRONG + WEAK, lambda f: f.claim == "invoice_total"),
    Clue("named_payable", STRONG, lambda f: f.claim == "payable"),
    Clue("named_total", STRONG - WEAK, lambda f: f.claim == "total"),
    Clue(
        "total_among_other_words",
        FAIR,
        lambda f: (
            f.claim == "none"
            and not f.item
            and (f.beside in TOTALS or (f.under in TOTALS and f.first_under))
        ),
    ),
    Clue(
        "named_amount",
        WEAK,
        lambda f: (
            f.claim in ("amount", "subtotal")
            or (f.under in TOTALS and not f.first_under and not f.item)
        ),
    ),
    Clue("total_in_item_line", WEAK, lambda f: f.item and f.under in ("total", "invoice_total")),
]


def _names_this(candidate: Captioned) -> bool:
    """Whether a caption speaks of this document, and not of a ticket or an invoice it refers to."""
    words = [c for c in candidate.caption.concepts if c in INVOICE_WORDS]
    return bool(words) and (candidate.main in words or "simplified" not in words)


NUMBER: list[Clue[Captioned]] = [
    Clue("number_named_invoice", STRONG, _names_this),
    Clue("number_named_number", FAIR, lambda n: n.caption.has("number")),
    Clue("number_named_document", FAIR, lambda n: n.caption.has("document") and not _names_this(n)),
    Clue("number_named_as_title", FAIR, lambda n: n.main != "invoice" and n.caption.has(n.main)),
    Clue(
        "number_of_something_else",
        -3 * STRONG,
        # A taximeter calls its ticket a receipt.
        lambda n: (
            set(n.caption.concepts)
            - NUMBERING
            - DESCRIBING
            - {n.main == "simplified" and "receipt"}
        ),
    ),
    Clue(
        "number_of_a_ticket",
        -FAIR,
        lambda n: n.caption.has("simplified") and n.main != "simplified",
    ),
    Clue(
        "number_of_a_date", -STRONG, lambda n: n.caption.has("date") and not n.caption.has("number")
    ),
    Clue(
        "number_is_the_series",
        -STRONG,
        lambda n: n.caption.concepts[-1] == "series" and not n.caption.has("number"),
    ),
    Clue(
        "number_in_a_sentence",
        -FAIR - WEAK,
        lambda n: n.caption.noise or n.caption.has(*DESCRIBING),
    ),
    Clue("number_followed_by_words", -FAIR, lambda n: not n.whole_cell),
    Clue("number_starts_other_text", -FAIR, lambda n: not n.whole_cell and not n.token.index),
    Clue(
        "number_in_the_title",
        FAIR,
        lambda n: (
            n.caption.phrase is n.token.phrase
            and not n.caption.lead
            and n.token.phrase.size > 1.15 * n.token.phrase.sheet.size
        ),
    ),
    Clue(
        "number_named_with_series",
        FAIR,
        lambda n: n.caption.has("series") and n.caption.has("number"),
    ),
    Clue("number_named_ticket", -WEAK - WEAK, lambda n: n.caption.has("ticket")),
    Clue("number_in_a_list", -FAIR - WEAK, lambda n: n.listed or n.caption.items),
    Clue("number_beside_caption", WEAK, lambda n: not n.under and not n.caption.noise),
]

_OTHER_DATES = (
    *("due", "payable", "prepaid", "other_date", "operation", "order", "delivery_note", "quote"),
    *(
        "contract",
        "reference",
        "registry",
        "receipt",
        "party_or_range",
        "addressee_or_range",
        "law",
    ),
)


def _of_something_else(day: Captioned) -> bool:
    """The first specific word decides: `Fecha factura / entrega` is the invoice's date."""
    if day.caption.has("corrected", "replaced") or (
        day.after_original and not day.level_with_number
    ):
        return True
    for concept in day.caption.concepts:
        if concept in _OTHER_DATES:
            return True
        if concept in INVOICE_WORDS or concept == "issue":
            later = day.caption.concepts[day.caption.concepts.index(concept) :]
            return "due" in later or (concept == "simplified" and day.main != "simplified")
    return False


def _after_a_place(day: Captioned) -> bool:
    """A letter's `Sevilla, a 16 de marzo de 2026`."""
    text = day.token.phrase.text
    place = text[: day.token.start].rstrip()
    ends = len(text) - day.token.end < 2
    return (
        ends
        and len(place) < 45
        and place[:1].isupper()
        and place.endswith((",", " a"))
        and not day.caption.concepts[1:]
    )


DATE: list[Clue[Captioned]] = [
    Clue(
        "date_named_issue",
        FAIR,
        lambda d: d.caption.has("issue") or _names_this(d) or d.caption.has("document"),
    ),
    Clue("date_named_date", FAIR + WEAK, lambda d: d.caption.has("date", "issue")),
    Clue("date_of_something_else", -3 * STRONG, _of_something_else),
    Clue(
        "date_in_a_sentence", -FAIR, lambda d: d.caption.noise > (0 if d.caption.has("date") else 3)
    ),
    Clue("date_after_a_place", FAIR + WEAK, _after_a_place),
    Clue("date_in_a_list", -FAIR - WEAK, lambda d: d.listed),
    Clue("date_near_number", WEAK + WEAK, lambda d: d.near_number and d.caption.noise < 4),
    Clue("date_level_with_number", WEAK, lambda d: d.level_with_number),
]


def _anywhere(holds: Callable[[Mention], object]) -> Callable[[Party], bool]:
    return lambda party: any(map(holds, party.mentions))


def _in_footer(party: Party) -> bool:
    return any(
        m.phrase.sheet.height_above_end(m.phrase) < 9
        and m.phrase.sheet.depth(m.top) > 24
        and not m.heading
        for m in party.mentions
    )


def _at_head(party: Party, mention: Mention) -> bool:
    sheet = mention.phrase.sheet
    return (
        sheet is party.text.sheets[0]
        and sheet.depth(mention.top) < 7
        and mention.heading in (None, "supplier")
    )


def _letterhead(party: Party) -> bool:
    """The block that opens the page, unless it sits where a window envelope shows the addressee."""
    if _below_a_foreign_firm(party):
        return False
    if any(map(_name_heads_the_page, party.others)) and not _name_heads_the_page(party):
        return False
    left = [
        m
        for other in party.others
        for m in other.mentions
        if _at_head(other, m) and _on_the_left(m)
    ]
    if any(x.phrase.top < party.mentions[0].top.top for x in left):
        return False
    return any(
        _on_the_left(m)
        # A customer's block may have a telephone too, so the sender's on the left comes first.
        or (_has_contact(m) and not any(_has_contact(x) or x.top.top < m.top.top for x in left))
        for m in party.mentions
        if _at_head(party, m)
    )


def _below_a_foreign_firm(party: Party) -> bool:
    """A supplier from outside the EU may print no id, which leaves only its customer's."""
    named = party.named
    if party.others or not named or not named.name or _customer_is_elsewhere(party):
        return False
    return any(t.phrase.place < named.name.phrase.place for t in party.text.labelled("outside_eu"))


def _on_the_left(mention: Mention) -> bool:
    return mention.phrase.sheet.across(mention.top.x0) < 0.42


def _has_contact(mention: Mention) -> bool:
    return bool(mention.webs) or "contact" in mention.concepts


def _with_contact_details(party: Party) -> bool:
    """In its block, or in the next column of a footer's grid."""
    heads = [m.caption.phrase for m in party.mentions if m.caption.phrase and _in_footer(party)]
    return any(_has_contact(m) and not m.heading for m in party.mentions) or any(
        "contact" in party.text.concepts(cell) for head in heads for cell in head.rightwards()[:2]
    )


def _has_telephone(mention: Mention) -> bool:
    return any(TELEPHONE.fullmatch(p.text) for p in (*mention.above, *mention.below))


def _only_one_with_a_telephone(party: Party) -> bool:
    """With no label. A customer's block may have one too, so it must be on the left, and alone."""
    theirs = [m for other in party.others for m in other.mentions]
    return (
        any(_has_telephone(m) and _on_the_left(m) and not m.heading for m in party.mentions)
        and not _with_contact_details(party)
        and not any(
            _has_telephone(m)
            or _has_contact(m)
            or m.top.top < party.mentions[0].top.top - m.top.size
            for m in theirs
        )
    )


def _alone_above_the_title(party: Party) -> bool:
    """Higher than an envelope's window can be, with the title between it and the other party."""
    first = party.mentions[0]
    sheet = first.phrase.sheet
    titles = [t.phrase for t in party.text.labelled("invoice")[:6] if t.text == t.phrase.text]
    return (
        bool(party.others)
        and not first.heading
        and not _on_the_left(first)
        and first.top.top < 0.1 * sheet.page.height
        and not _letterhead(party)
        and any(
            title.sheet is sheet
            and first.phrase.top < title.top
            and all(
                m.phrase.sheet is sheet and title.top < m.top.top < 0.4 * sheet.page.height
                for other in party.others
                for m in other.mentions
            )
            for title in titles
        )
    )


def _below_another(party: Party) -> bool:
    first = party.mentions[0]
    return (
        first.phrase.sheet is party.text.sheets[0]
        and not _in_footer(party)
        and any(
            _at_head(other, m) and m.top.top + 3 * m.top.size < first.top.top
            for other in party.others
            for m in other.mentions
        )
    )


def _in_window(party: Party) -> bool:
    return any(
        m.phrase.sheet.across(m.top.x0) > 0.42
        and 2 < m.phrase.sheet.depth(m.top) < 26
        and not m.phrase.sheet.margin
        and not m.webs
        and "contact" not in m.concepts
        and not m.heading
        for m in party.mentions
    ) and not _in_footer(party)


def _name_stem(party: Party) -> str:
    named = party.named
    words = (named.name_text or "").split() if named else []
    return squash(" ".join(words[:2]))


def _name_in_web_address(party: Party) -> bool:
    named = party.named
    words = [squash(word) for word in (named.name_text or "").split()] if named else []
    sites = [t.value for t in party.text.all("web") if "@" not in t.text]
    return any(len(word) > 4 and word in site for word in words for site in sites[:20])


def _name_in_small_print(party: Party) -> bool:
    stem = _name_stem(party)
    lines = {t.phrase for t in party.text.labelled("registry", "privacy", "capital")[:30]}
    return len(stem) > 5 and any(stem in squash(line.text[:400]) for line in lines)


def _name_heads_the_page(party: Party) -> bool:
    named, sheet = party.named, party.text.sheets[0]
    large = [squash(p.text) for line in sheet.lines[:5] for p in line if p.size > 1.3 * sheet.size]
    word = squash((named.name_text or "").split()[0]) if named else ""
    stem = _name_stem(party)
    return any(
        (len(stem) > 5 and stem in head) or (len(word) > 5 and head.startswith(word))
        for head in large
    )


def _name_under_customer_heading(party: Party) -> bool:
    stem = _name_stem(party)
    for label in party.text.labelled("customer", "delivery_address")[:12] if len(stem) > 5 else ():
        phrase = label.phrase
        near = [phrase, *phrase.rightwards()[:1], *phrase.stacked(1, label.span, 1.5)]
        if side_of(party.text, phrase) in ("customer", "delivery_address") and any(
            stem in squash(p.text[:200]) for p in near
        ):
            return True
    return False


def _customer_is_elsewhere(party: Party) -> bool:
    headed = any(
        side_of(party.text, t.phrase) == "customer" for t in party.text.labelled("customer")[:12]
    )
    return (
        headed
        and not party.others
        and not any(m.heading or m.on_row for m in party.mentions)
        and not _name_under_customer_heading(party)
    )


# Above zero the id is the issuer's, below zero the recipient's.
PARTY: list[Clue[Party]] = [
    Clue("under_supplier_heading", 2 * STRONG, _anywhere(lambda m: m.heading == "supplier")),
    Clue(
        "beside_registry_entry",
        STRONG + FAIR,
        _anywhere(lambda m: {"registry", "capital"} & m.concepts and m.heading != "customer"),
    ),
    Clue("in_privacy_notice", FAIR, _anywhere(lambda m: "privacy" in m.concepts and not m.heading)),
    Clue("in_margin", STRONG + FAIR, _anywhere(lambda m: m.phrase.sheet.margin)),
    Clue("in_footer", FAIR + WEAK, _in_footer),
    Clue(
        "in_footer_with_bank_account",
        WEAK + WEAK,
        lambda p: (
            _in_footer(p) and any(IBAN.search(c.text) for m in p.mentions for c in m.phrase.row)
        ),
    ),
    Clue("in_letterhead", FAIR + WEAK, _letterhead),
    Clue("with_contact_details", WEAK + WEAK, _with_contact_details),
    Clue("only_one_with_a_telephone", WEAK + WEAK, _only_one_with_a_telephone),
    Clue("alone_above_the_title", FAIR + WEAK, _alone_above_the_title),
    Clue("name_in_web_address", FAIR, _name_in_web_address),
    Clue("name_in_small_print", FAIR, _name_in_small_print),
    Clue("name_heads_the_page", FAIR, _name_heads_the_page),
    Clue(
        "person_withheld_from",
        STRONG + FAIR,
        lambda p: (
            p.withheld and taxid.is_person(p.tax_id) and any(o.tax_id[0] in "AB" for o in p.others)
        ),
    ),
    Clue("only_id_on_a_ticket", STRONG, lambda p: p.ticket and not p.others),
    Clue("customer_is_elsewhere", WEAK + WEAK, _customer_is_elsewhere),
    Clue("under_customer_heading", -2 * STRONG, _anywhere(lambda m: m.heading == "customer")),
    Clue("under_delivery_heading", -STRONG, _anywhere(lambda m: m.heading == "delivery_address")),
    Clue(
        "customer_heading_in_row",
        -FAIR,
        _anywhere(lambda m: m.on_row == "customer" and not m.heading),
    ),
    Clue(
        "beside_customer_number",
        -FAIR,
        _anywhere(lambda m: "customer_number" in (m.heading, m.on_row)),
    ),
    Clue("name_under_customer_heading", -FAIR, _name_under_customer_heading),
    Clue("below_a_foreign_firm", -STRONG, _below_a_foreign_firm),
    Clue("in_address_window", -FAIR, _in_window),
    Clue("below_the_letterhead", -WEAK - WEAK, _below_another),
]
