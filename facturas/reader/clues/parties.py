"""Clues for who sold and who bought. Above zero an id is the issuer's, below zero the recipient's."""

from collections.abc import Callable

from facturas.domain import taxid
from facturas.reader.candidates.mentions import Mention, Party
from facturas.reader.candidates.sides import announced_by
from facturas.reader.clues import Clues
from facturas.reader.layout import Phrase
from facturas.reader.lexicon import squash
from facturas.reader.notations import IBAN, TELEPHONE
from facturas.reader.tokens import Text

_REFERENCES = {"customer", "invoice", "number", "date", "order", "delivery_note", "due", "page"}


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
    """A logo may push it lower, but then it needs a web or e-mail address to be told from the buyer's."""
    sheet = mention.phrase.sheet
    lowest = 11 if mention.webs and party.others else 7
    at_top = sheet is party.text.sheets[0] and sheet.depth(mention.top) < lowest
    in_references = "date" in mention.concepts and not (mention.names or _has_contact(mention))
    return at_top and mention.heading in (None, "supplier") and not in_references


def _letterhead(party: Party) -> bool:
    """The block that opens the page, unless it sits where a window envelope shows the addressee."""
    if _below_a_foreign_firm(party):
        return False
    if party in map(_sender_beside, party.others):
        return True
    if any(map(_name_heads_the_page, party.others)) and not _name_heads_the_page(party):
        return False
    left = [
        m
        for other in party.others
        for m in other.mentions
        if _at_head(other, m) and _on_the_left(m)
    ]
    if any(x.phrase.top < party.mentions[0].top.top for x in left) or _sender_beside(party):
        return False
    return any(
        _on_the_left(m)
        # A customer's block may have a telephone too, so the sender's on the left comes first.
        or (_has_contact(m) and not any(_has_contact(x) or x.top.top < m.top.top for x in left))
        for m in party.mentions
        if _at_head(party, m)
    )


def _sender_beside(addressee: Party) -> Party | None:
    """A logo may push the sender's block lower than the addressee's, in the column to its left."""
    own = addressee.mentions[0]
    sheet = own.phrase.sheet
    for other in addressee.others if not _has_contact(own) else ():
        for m in other.mentions:
            left = (
                m.phrase.sheet is sheet and sheet.across(own.top.x0) - sheet.across(m.top.x0) > 0.25
            )
            if left and m.webs and sheet.depth(m.top) < 18 and not m.heading:
                return other
    return None


def _only_one_with_a_name_caption(party: Party) -> bool:
    """A form asks for its customer's `Razón social`; the seller's own is printed on the paper."""

    def captioned(each: Party) -> bool:
        return any("name" in m.concepts and not m.heading for m in each.mentions)

    return bool(party.others) and captioned(party) and not any(map(captioned, party.others))


def _below_a_foreign_firm(party: Party) -> bool:
    """A supplier from outside the EU may print no id, which leaves only its customer's."""
    if party.others or not (name := party.name) or _customer_is_elsewhere(party):
        return False
    return any(t.phrase.place < name.token.phrase.place for t in party.text.labelled("outside_eu"))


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
            _at_head(other, m)
            and not _sender_beside(other)
            and m.top.top + 3 * m.top.size < first.top.top
            for other in party.others
            for m in other.mentions
        )
    )


def _in_window(party: Party) -> bool:
    return any(map(_is_addressed, party.mentions)) and not _in_footer(party)


def _is_addressed(mention: Mention) -> bool:
    """On the right and below the top, where there may be only a logo, with no way to get in touch."""
    top, sheet = mention.top, mention.phrase.sheet
    below_the_top = sheet.depth(top) > 2 or top.top > 0.1 * sheet.page.height
    placed = (
        below_the_top and sheet.depth(top) < 26 and not _on_the_left(mention) and not sheet.margin
    )
    return placed and not _has_contact(mention) and not mention.heading


def _name_stem(party: Party) -> str:
    name = party.name
    return name.stem if name else ""


def _name_in_web_address(party: Party) -> bool:
    """An e-mail address counts only outside the blocks, since a customer's may be printed in its own."""
    name = party.name
    blocks = {line for each in (party, *party.others) for m in each.mentions for line in m.block}
    sites = [t for t in party.text.all("web") if "@" not in t.text or t.phrase not in blocks]
    return bool(name and name.spells([site.name for site in sites]))


def _name_in_small_print(party: Party) -> bool:
    stem = _name_stem(party)
    lines = {
        t.phrase for t in party.text.labelled("registry", "privacy", "capital", "supplier")[:30]
    }
    return len(stem) > 5 and any(stem in squash(line.text[:400]) for line in lines)


def _name_heads_the_page(party: Party) -> bool:
    name, sheet = party.name, party.text.sheets[0]
    large = [squash(p.text) for line in sheet.lines[:5] for p in line if p.size > 1.3 * sheet.size]
    word = squash(name.text.split()[0]) if name else ""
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
        if announced_by(party.text, phrase) in ("customer", "delivery_address") and any(
            stem in squash(p.text[:200]) for p in near
        ):
            return True
    return False


def _has_code_beside(text: Text, heading: Phrase) -> bool:
    return any(t.kind in ("amount", "code") for t in text.within(heading.rightwards()[:1], 1))


def _customer_is_elsewhere(party: Party) -> bool:
    text = party.text
    lines = [t.phrase for t in text.labelled("customer")[:12] if t.phrase.sheet is text.sheets[0]]
    return (
        not party.others
        and any(
            announced_by(text, line) == "customer" and not _has_code_beside(text, line)
            for line in lines
        )
        and not any(m.heading or m.on_row for m in party.mentions)
        and not _name_under_customer_heading(party)
    )


def _in_the_grid_of_references(party: Party) -> bool:
    """The row of headings with the number and the date has the customer's id, never the seller's."""
    heads = [m.caption.phrase for m in party.mentions if m.caption.relation == "above"]
    rows = [head.row for head in heads if head]
    return any(
        sum(bool(_REFERENCES.intersection(party.text.concepts(cell))) for cell in row) > 2
        for row in rows
    )


def _has_account_code(mention: Mention) -> bool:
    """Programs print the customer's code on a line of its own, above or below the name."""
    name = mention.names[0].token.phrase if mention.names else None
    lines = [line for line in mention.block if name and abs(line.top - name.top) < 1.6 * name.size]
    return any(line.text.isdigit() and len(line.text) in (3, 4, 6, 7, 8) for line in lines)


def _in_footer_with_bank_account(party: Party) -> bool:
    cells = (cell for mention in party.mentions for cell in mention.phrase.row)
    return _in_footer(party) and any(IBAN.search(cell.text) for cell in cells)


def _person_withheld_from(party: Party) -> bool:
    pays_a_company = any(other.tax_id[0] in "AB" for other in party.others)
    return party.withheld and taxid.is_person(party.tax_id) and pays_a_company


PARTY: Clues[Party] = {
    "under_supplier_heading": _anywhere(lambda m: m.heading == "supplier"),
    "beside_registry_entry": _anywhere(
        lambda m: {"registry", "capital"} & m.concepts and m.heading != "customer"
    ),
    "beside_registered_office": _anywhere(
        lambda m: (
            "office" in m.concepts and not {"registry", "capital"} & m.concepts and not m.heading
        )
    ),
    "in_privacy_notice": _anywhere(lambda m: "privacy" in m.concepts and not m.heading),
    "in_margin": _anywhere(lambda m: m.phrase.sheet.margin),
    "in_footer": _in_footer,
    "in_footer_with_bank_account": _in_footer_with_bank_account,
    "in_letterhead": _letterhead,
    "with_contact_details": _with_contact_details,
    "only_one_with_a_telephone": _only_one_with_a_telephone,
    "alone_above_the_title": _alone_above_the_title,
    "name_in_web_address": _name_in_web_address,
    "name_in_small_print": _name_in_small_print,
    "name_heads_the_page": _name_heads_the_page,
    "person_withheld_from": _person_withheld_from,
    "company_withheld_from": lambda p: p.withheld and p.tax_id[0] in "AB" and not p.others,
    "only_id_on_a_ticket": lambda p: p.ticket and not p.others,
    "customer_is_elsewhere": _customer_is_elsewhere,
    "under_customer_heading": _anywhere(lambda m: m.heading == "customer"),
    "under_delivery_heading": _anywhere(lambda m: m.heading == "delivery_address"),
    "customer_heading_in_row": _anywhere(lambda m: m.on_row == "customer" and not m.heading),
    "beside_customer_number": _anywhere(lambda m: "customer_number" in (m.heading, m.on_row)),
    "beside_an_account_code": _anywhere(_has_account_code),
    "in_the_grid_of_references": _in_the_grid_of_references,
    "only_one_with_a_name_caption": _only_one_with_a_name_caption,
    "name_under_customer_heading": _name_under_customer_heading,
    "below_a_foreign_firm": _below_a_foreign_firm,
    "in_address_window": _in_window,
    "below_the_letterhead": _below_another,
}
