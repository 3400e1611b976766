"""The two parties' names. With no good candidate, a name is None."""

from itertools import product

from facturas.domain.invoice import Option
from facturas.reader.anchors import anchor_of
from facturas.reader.candidates.mentions import Party
from facturas.reader.candidates.namings import Naming, namings_in, site_names
from facturas.reader.captions import words_before
from facturas.reader.choose.notes import Notes
from facturas.reader.clues import Weighed, ranked
from facturas.reader.clues.names import NAME, Seat, Seated
from facturas.reader.tokens import Text
from facturas.reader.weights import ENOUGH_FOR_NAME

_Ranking = list[Weighed[Seated]]


def choose_names(
    text: Text, issuer: Party | None, recipient: Party | None, notes: Notes
) -> tuple[str | None, str | None]:
    namings = namings_in(text, [party for party in (issuer, recipient) if party])
    seller = _seat(text, True, issuer, recipient, namings)
    buyer = _seat(text, False, recipient, issuer, namings)
    sellers, buyers = _good_enough(namings, seller), _good_enough(namings, buyer)
    best = _best_pair(sellers, buyers)
    if not best[0]:
        sellers += _good_enough(site_names(text, seller.sites), seller)
        best = _best_pair(sellers, buyers)
    return _noted("issuer_name", best[0], sellers, notes), _noted(
        "recipient_name", best[1], buyers, notes
    )


def _best_pair(
    sellers: _Ranking, buyers: _Ranking
) -> tuple[Weighed[Seated] | None, Weighed[Seated] | None]:
    """They are chosen together, since one name cannot be both."""
    pairs = [pair for pair in product([*sellers, None], [*buyers, None]) if _differ(*pair)]
    return max(pairs, key=lambda pair: sum(weighed.score for weighed in pair if weighed))


def _seat(
    text: Text, is_issuer: bool, party: Party | None, other: Party | None, namings: list[Naming]
) -> Seat:
    theirs = _beside_id(other, namings)
    own_sites = [site for mention in party.mentions for site in mention.webs] if party else []
    sites = own_sites + [token.name for token in text.all("web")[:20] if "@" not in token.text]
    firms = {n.key for n in namings if n.name.is_firm and n.heading != "third_party"} - theirs
    return Seat(text, is_issuer, party, sites, _beside_id(party, namings), theirs, firms)


def _beside_id(party: Party | None, namings: list[Naming]) -> set[str]:
    mentions = party.mentions if party else []
    tokens = {name.token for mention in mentions for name in mention.names}
    return {naming.key for naming in namings if naming.name.token in tokens}


def _good_enough(namings: list[Naming], seat: Seat) -> _Ranking:
    weighed = ranked(NAME, ((naming, seat) for naming in namings))
    return [w for w in weighed if w.score >= ENOUGH_FOR_NAME][:6]


def _differ(seller: Weighed[Seated] | None, buyer: Weighed[Seated] | None) -> bool:
    if not seller or not buyer:
        return True
    (one, _), (other, _) = seller.candidate, buyer.candidate
    # Firms of one group share the start of their names, but each stands with its own id.
    identified = seller.has("name_beside_its_id") and buyer.has("name_beside_its_id")
    alike = one.key.startswith(other.key) or other.key.startswith(one.key)
    return one.key != other.key and (identified or not alike)


def _noted(field: str, best: Weighed[Seated] | None, ranking: _Ranking, notes: Notes) -> str | None:
    notes.offer(field, map(_option, ranking[:3]))
    if not best:
        return None
    naming = best.candidate[0]
    others = (w.candidate[0] for w in ranking if w.candidate[0].key != naming.key)
    runner_up, name = next((other.name.text for other in others), None), naming.name
    notes.printed(field, name.token, best.clues, runner_up, name.text, name.span)
    return name.text


def _option(weighed: Weighed[Seated]) -> Option:
    naming, seat = weighed.candidate
    token = naming.name.token
    caption = words_before(seat.text, token.phrase, token.index)
    return Option(naming.name.text, anchor_of(token, caption, "name"), weighed.score)
