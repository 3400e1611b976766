"""Who sold and who bought. A swap shows in no sum, so it takes positive evidence."""

import re
from dataclasses import dataclass

from facturas.domain import taxid
from facturas.reader import clues
from facturas.reader.candidates.mentions import Name, Party, name_in, side_of
from facturas.reader.choose.choice import Notes
from facturas.reader.clues import FAIR, STRONG, WEAK, Weighed
from facturas.reader.layout import Phrase, Span
from facturas.reader.lexicon import squash
from facturas.reader.tokens import Text


@dataclass(slots=True)
class Parties:
    issuer_tax_id: str | None = None
    issuer_name: str | None = None
    recipient_tax_id: str | None = None
    recipient_name: str | None = None
    outside_eu: bool = False  # the issuer plainly is


def choose_parties(text: Text, found: list[Party], notes: Notes) -> Parties:
    found = [p for p in found if any(m.heading != "third_party" for m in p.mentions)]
    ranked = clues.ranked(clues.PARTY, found)
    issuer, recipient = _sides(ranked, notes)
    if text.says("self_billed") and not any(
        w and abs(w.score) >= 2 * STRONG - FAIR for w in (issuer, recipient)
    ):
        notes.doubt("parties", "self_billed")
    chosen = Parties()
    chosen.issuer_tax_id, chosen.issuer_name = _noted("issuer", issuer, ranked, notes)
    chosen.recipient_tax_id, chosen.recipient_name = _noted(
        "recipient", recipient, ranked[::-1], notes
    )
    theirs = (
        {p for m in recipient.candidate.mentions for p in (m.phrase, *m.above, *m.below)}
        if recipient
        else set()
    )
    if not chosen.recipient_name:
        near = recipient.candidate.mentions[0].phrase if recipient else None
        ours = (
            {p for m in issuer.candidate.mentions for p in (m.phrase, *m.above, *m.below)}
            if issuer
            else set()
        )
        chosen.recipient_name = _first(
            _headed_names(text, "customer") + _addressees(text, near, ours),
            "recipient_name",
            chosen.issuer_name,
            notes,
        )
    if not chosen.issuer_name:
        chosen.issuer_name = _first(
            _headed_names(text, "supplier")
            + _letterheads(text, theirs, issuer and issuer.candidate.mentions[0].phrase),
            "issuer_name",
            chosen.recipient_name,
            notes,
        )
    _name_the_companies(text, chosen, notes)
    if chosen.issuer_tax_id and (country := taxid.country(chosen.issuer_tax_id)):
        chosen.outside_eu = country != "ES" and country not in taxid.EU_PREFIXES
    else:
        # The issuer's own line may stand right above the buyer's name.
        named = recipient.candidate.named if recipient else None
        theirs = {
            p for p in theirs if not (named and named.name) or p.line >= named.name.phrase.line
        }
        chosen.outside_eu = any(
            t.phrase not in theirs and len(t.phrase.text) < 70 for t in text.labelled("outside_eu")
        )
    return chosen


def _sides(
    ranked: list[Weighed[Party]], notes: Notes
) -> tuple[Weighed[Party] | None, Weighed[Party] | None]:
    if not ranked:
        return None, None
    first = ranked[0]
    rest = [w for w in ranked[1:] if _may_be_recipient(w, first)]
    if not rest:
        # With one id there is nobody to compare it with: the other may be inside a picture.
        if -WEAK - WEAK < first.score < STRONG:
            notes.doubt("parties", "one_party", first.candidate.tax_id)
        return (first, None) if first.score > 0 else (None, first)
    # Of equals, an id with a label and a sound checksum is the party, not some other code.
    last = min(rest, key=lambda w: w.score - _solid(w.candidate))
    if first.score <= -STRONG:  # both are customers' ids, such as the payer's and the holder's
        notes.doubt("parties", "two_recipients", last.candidate.tax_id, first.candidate.tax_id)
        return None, last
    if (
        first.score - last.score < FAIR + WEAK
        or (first.score < 0 and last.score > -STRONG)
        or last.score >= STRONG
    ):
        notes.doubt("parties", "sides_unclear", first.candidate.tax_id, last.candidate.tax_id)
    for other in rest:
        if other is last:
            continue
        outranked = other.score >= FAIR and _solid(other.candidate) > _solid(first.candidate)
        if outranked or (first.score - other.score < FAIR and _alike(first, other)):
            notes.doubt("parties", "two_issuers", first.candidate.tax_id, other.candidate.tax_id)
        elif other.score - _solid(other.candidate) - last.score + _solid(last.candidate) < FAIR:
            notes.doubt("parties", "two_recipients", last.candidate.tax_id, other.candidate.tax_id)
    return first, last


def _solid(party: Party) -> int:
    return FAIR * any(m.labelled for m in party.mentions) + FAIR * bool(
        taxid.is_valid(party.tax_id)
    )


def _alike(one: Weighed[Party], other: Weighed[Party]) -> bool:
    return _solid(other.candidate) >= _solid(one.candidate)


def _may_be_recipient(other: Weighed[Party], issuer: Weighed[Party]) -> bool:
    """A second id in the issuer's own small print is its branch's, its parent's or its bank's."""
    if not _solid(other.candidate) and other.score > -STRONG:
        return False
    small_print = {
        "beside_registry_entry",
        "in_margin",
        "under_supplier_heading",
        "in_privacy_notice",
    }
    return (
        other.score < STRONG
        or issuer.score - other.score < FAIR
        or not small_print & dict(other.clues).keys()
    )


def _noted(
    side: str, party: Weighed[Party] | None, order: list[Weighed[Party]], notes: Notes
) -> tuple[str | None, str | None]:
    if party is None:
        return None, None
    rival = next((w.candidate.tax_id for w in order if w is not party), None)
    signed = (
        party.clues if side == "issuer" else tuple((name, -weight) for name, weight in party.clues)
    )
    notes.printed(f"{side}_tax_id", party.candidate.mentions[0].token, signed, rival)
    named = party.candidate.named
    if named and named.name:
        notes.printed(f"{side}_name", named.name, text=named.name_text)
    return party.candidate.tax_id, named.name_text if named else None


def _name_the_companies(text: Text, chosen: Parties, notes: Notes) -> None:
    """A company's name ends in its legal form. If one such name is left over, it is that party's."""
    phrases = dict.fromkeys(token.phrase for token in text.labelled("legal_form")[:20])
    names = [name_in(text, p) for p in phrases if len(p.text) < 70 and not p.sheet.margin]
    firms = {squash(name[1]): name for name in names if name and name[2]}
    for side, other in (("issuer", "recipient"), ("recipient", "issuer")):
        own, theirs = (squash(getattr(chosen, f"{s}_name") or "") for s in (side, other))
        free = [name for key, name in firms.items() if theirs not in key and key not in theirs]
        is_company = re.match(r"[AB]\d{8}$", getattr(chosen, f"{side}_tax_id") or "")
        in_full = any(key in own for key in firms) or own.endswith(("sl", "sa", "slu", "sau"))
        if is_company and not in_full and len(free) == 1:
            setattr(chosen, f"{side}_name", _first(free, f"{side}_name", None, notes))


def _first(names: list[Name], field: str, other: str | None, notes: Notes) -> str | None:
    for token, name, _ in names:
        if name != other:
            notes.printed(field, token, text=name)
            return name
    return None


def _headed_names(text: Text, side: str) -> list[Name]:
    """In a grid, `Vendedor` heads the salesperson."""
    lines: list[Phrase] = []
    for label in text.labelled(side)[:10]:
        phrase = label.phrase
        if side_of(text, phrase) == side and (side == "customer" or len(phrase.row) < 4):
            lines += [
                phrase,
                *phrase.stacked(1, Span(phrase.x0, phrase.x1), 1.5),
                *phrase.rightwards()[:1],
            ]
    return [name for line in lines if (name := name_in(text, line))]


def _addressees(text: Text, tax_id: Phrase | None, taken: set[Phrase]) -> list[Name]:
    """Where the id stands in a grid, the name heads the nearest postal address."""
    if tax_id is None:
        return []
    found = []
    for token in text.all("amount")[:60]:
        town = token.phrase
        if (
            len(token.text) == 5
            and token.text.isdigit()
            and town.sheet is tax_id.sheet
            and town not in taken
        ):
            block = [line[0] for line in town.block(-1, Span(town.x0, town.x1), 0.9, 4)]
            names = [name for line in block[::-1] if (name := name_in(text, line))]
            distance = abs(town.top - tax_id.top) + abs(town.x0 - tax_id.x0) / 4
            found += [(distance, name) for name in sorted(names, key=lambda n: not n[2])[:1]]
    return [name for _, name in sorted(found, key=lambda pair: pair[0])]


def _letterheads(text: Text, taken: set[Phrase], tax_id: Phrase | None) -> list[Name]:
    head = [p for sheet in text.sheets[:1] for line in sheet.lines[:12] for p in line]
    firms = [token.phrase for token in text.labelled("legal_form")[:20]]
    firms.sort(key=lambda firm: abs(firm.top - tax_id.top) if tax_id else 0)
    names = [
        name for line in (*firms, *head) if line not in taken and (name := name_in(text, line))
    ]
    sites = " ".join(token.value for token in text.all("web")[:20])
    return sorted(
        names,
        key=lambda n: (not n[2], not any(len(w) > 4 and squash(w) in sites for w in n[1].split())),
    )
