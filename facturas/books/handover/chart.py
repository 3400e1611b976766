"""The client's subaccounts: finding hers for each amount, and making one up where she has none."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Literal, NamedTuple

from facturas.books.client_names import meant_by
from facturas.books.facts import Fact
from facturas.books.handover.wanted import LONGEST_GROUP, Wanted
from facturas.domain import categories, taxid
from facturas.domain.errors import FacturasError
from facturas.domain.invoice import compact
from facturas.domain.money import parse_percent
from facturas.domain.places import plain

KIND = "accounts"  # of the facts
LISTED, ASSIGNED = "listed", "assigned"  # their names: from her program, and from our exports
# `several`: she has more than one that would do. `category`: a category names it whole.
Found = Literal["use", "tax_id", "name", "group", "several", "category", "invented"]
# Where a party's account may be, by where a new one would go.
_PARTY_GROUPS = {
    "400": ("40", "41"),
    "410": ("40", "41"),
    "523": ("523", "173", "40", "41"),
    "430": ("43", "44"),
}
# These bear a party's name too, but hold its advances, bills, containers or doubtful debts.
_SIDE_ACCOUNTS = (
    *("401", "406", "407", "4009", "4109", "411"),
    *("431", "432", "436", "437", "438", "4309", "441", "446"),
)
_SHARED_GROUPS = ("628", "629", "642")  # by expenses of many kinds
# What a tax account's name says that it is for. The first that fits holds.
_TOPICS = {
    "other": r"igic|ipsi|no deduc|pendiente|\bcaja\b|diferid|prorrata|bien.* de inv|inmoviliz",
    "recargo": r"recargo|equiv|\br\.? ?e\b",
    "eu": r"intra|\b(aib|ais|ue|cee)\b",
    "reverse": r"suj.* ?pas|\bi\.?s\.?p\b|inv.* suj",
    "import": r"import|aduana",
    "farm": r"agra|agric|reagp",
    "rent": r"alquil|arrend|\b115\b",
    "fees": r"profesional",
    "staff": r"nomina|trabaj|sueldo|salari|personal|capital|dividend",
}
_LEGAL_WORDS = ("sociedad", "comunidad")  # with which a legal form may start
_RATE_WORDS = {"super": 400, "reducido": 1000}


class Subaccount(NamedTuple):
    number: str
    name: str
    tax_id: str = ""
    use: str = ""  # as in `Wanted`


class Choice(NamedTuple):
    account: Subaccount
    found: Found
    replaces: str = ""  # the number that earlier exports had for it, if that was another


def listed_in(facts: Iterable[Fact]) -> dict[str, Subaccount]:
    """Programs list parties and accounts apart, so each list adds to the earlier ones."""
    found: dict[str, Subaccount] = {}
    for fact in facts:
        for row in map(Subaccount._make, fact.value["accounts"] if fact.name == LISTED else ()):
            found[row.number] = joined(found.pop(row.number, None), row)
    return found


def joined(earlier: Subaccount | None, later: Subaccount) -> Subaccount:
    """A list with fewer columns takes nothing away from an account that is still the same."""
    if not earlier or not _is_same(earlier, later):
        return later
    return Subaccount._make(new or old for new, old in zip(later, earlier, strict=True))


def assigned_in(facts: Iterable[Fact]) -> dict[str, Subaccount]:
    """By use, the account that the last export gave it."""
    rows = (row for fact in facts if fact.name == ASSIGNED for row in fact.value["accounts"])
    return {each.use: each for each in map(Subaccount._make, rows)}


def _is_same(one: Subaccount, other: Subaccount) -> bool:
    if one.tax_id and other.tax_id:
        return one.tax_id == other.tax_id
    short, long = sorted((compact(one.name), compact(other.name)), key=len)
    return long.startswith(short)  # programs cut names at different lengths


class Chart:
    """`parties` are all that the export has, so that a name which two of them share is neither's."""

    def __init__(
        self,
        digits: int,
        listed: Mapping[str, Subaccount],
        assigned: Mapping[str, Subaccount],
        parties: Iterable[Wanted] = (),
    ) -> None:
        self.digits, self._listed = digits, listed
        self.chosen: dict[str, Choice] = {}  # by use, each account that has been asked for
        self._given: dict[str, Subaccount] = {}  # the same, with the uses that share another's
        self._earlier = {use: a for use, a in assigned.items() if len(a.number) == digits}
        self._taken = {*listed, *(each.number for each in self._earlier.values())}
        self._by_use = {each.use: each for each in listed.values() if each.use}
        self._by_id: dict[str, list[Subaccount]] = defaultdict(list)
        self._by_word: dict[str, list[Subaccount]] = defaultdict(list)
        for each in sorted(listed.values()):
            self._by_id[each.tax_id].append(each)
            for word in set(_words(each.name)):
                self._by_word[word].append(each)
        self._claims: dict[str, set[str]] = defaultdict(set)  # the tax ids that a name may mean
        for each in self._earlier.values():
            if each.number in listed and _is_same(each, listed[each.number]):
                self._claims[each.number].add(each.tax_id)
        for party in {each for each in parties if each.kind == "party"}:
            for each in () if self._with_id(party) else self._named_like(party):
                self._claims[each.number].add(party.tax_id)

    def has_room_for(self, wanted: Wanted) -> bool:
        """A category may name a subaccount of another company's length."""
        length = len(wanted.group)
        fits = length == self.digits or length <= min(LONGEST_GROUP, self.digits)
        return fits or wanted.use in self._by_use

    def number(self, wanted: Wanted) -> str:
        return self.account(wanted).number

    def account(self, wanted: Wanted) -> Subaccount:
        if wanted.use not in self._given:
            self._given[wanted.use] = self._choose(wanted)
        return self._given[wanted.use]

    def _choose(self, wanted: Wanted) -> Subaccount:
        hers = self._hers(wanted)
        if not hers and wanted.otherwise:
            return self.account(wanted.otherwise)
        number, name, found = hers or self._invented(wanted)
        before = self._earlier[wanted.use].number if wanted.use in self._earlier else number
        account = Subaccount(number, name, wanted.tax_id, wanted.use)
        self.chosen[wanted.use] = Choice(account, found, "" if before == number else before)
        return account

    @property
    def invented(self) -> list[Subaccount]:
        return sorted(each.account for each in self.chosen.values() if each.found == "invented")

    @property
    def to_remember(self) -> list[Subaccount]:
        """Those that a later export could not find again, or that it would choose otherwise."""
        kept = []
        for account, found, replaces in self.chosen.values():
            is_new = account.use not in self._earlier
            if replaces or (is_new and found in ("invented", "name", "several")):
                kept.append(account)
        return kept

    def _hers(self, wanted: Wanted) -> tuple[str, str, Found] | None:
        if said := self._by_use.get(wanted.use):
            return said.number, said.name, "use"
        if wanted.kind == "group" and len(wanted.group) > LONGEST_GROUP:
            known = self._listed.get(wanted.group)
            return wanted.group, known.name if known else wanted.name, "category"
        finders = {
            "party": self._of_party,
            "tax": self._of_tax,
            "category": self._of_category,
            "group": self._of_group,
        }
        candidates, found = finders[wanted.kind](wanted)
        if not candidates:
            return None
        earlier = self._earlier.get(wanted.use)
        first = min(
            candidates,
            key=lambda each: (
                not (earlier and earlier.number == each.number),
                not each.number.startswith(wanted.group),
                each.number,
            ),
        )
        return first.number, first.name, "several" if candidates[1:] else found

    def _within(self, group: str) -> list[Subaccount]:
        return [each for number, each in self._listed.items() if number.startswith(group)]

    def _of_party(self, party: Wanted) -> tuple[list[Subaccount], Found]:
        if own := self._with_id(party):
            return [each for each in own if each.number.startswith(party.group)] or own, "tax_id"
        named = self._named_like(party)
        is_plain = len(named) == 1 and self._claims[named[0].number] <= {"", party.tax_id}
        return (named if is_plain else []), "name"

    def _with_id(self, party: Wanted) -> list[Subaccount]:
        """A program may keep a foreign number's country in another column."""
        is_foreign = taxid.country(party.tax_id) not in ("ES", None)
        ids = filter(None, (party.tax_id, party.tax_id[2:] * is_foreign))
        return _fit_for(party, (each for id in ids for each in self._by_id.get(id, ())))

    def _named_like(self, party: Wanted) -> list[Subaccount]:
        """The same words, in any order. An account with another tax id is another party's."""
        # Only those that share its rarest word are compared, since a chart may have thousands.
        words = list(_words(party.name))
        telling = [word for word in words[:2] if len(word) > 4 and word not in _LEGAL_WORDS]
        holders = [self._by_word.get(word, []) for word in telling or words[:1] or [""]]
        sharing = _fit_for(party, sorted(holders, key=len)[0])
        alike = {
            each.number: each.name
            for each in sharing
            if not (each.tax_id and party.tax_id) and meant_by(each.name, {"": party.name})
        }
        return [self._listed[number] for number in meant_by(party.name, alike)]

    def _of_tax(self, wanted: Wanted) -> tuple[list[Subaccount], Found]:
        alike = [each for each in self._within(wanted.group) if _topic(each) == wanted.topic]
        if not wanted.rate:
            return alike, "group"
        at_rate = [each for each in alike if _rate(each) == wanted.rate]
        return at_rate or [each for each in alike if _rate(each) is None], "group"

    def _of_category(self, wanted: Wanted) -> tuple[list[Subaccount], Found]:
        within = self._within(wanted.group)
        return [each for each in within if _category(each) == wanted.use], "group"

    def _of_group(self, wanted: Wanted) -> tuple[list[Subaccount], Found]:
        """The one that ends in zeros, else the only one, unless it is for something in particular."""
        within, group = self._within(wanted.group), wanted.group
        general = [each for each in within if not each.number[len(group) :].strip("0")]
        if group in _SHARED_GROUPS:
            return [each for each in general if not _category(each)], "group"
        if group in ("410", "430"):
            varios = r"\b(varios|contado|generico)"
            named = [each for each in within if re.search(varios, plain(each.name))]
            return [each for each in named or general if not each.tax_id], "group"
        is_only = len(within) == 1 and group.startswith(("6", "7", "473", "476"))
        return (within if is_only else general), "group"

    def _invented(self, wanted: Wanted) -> tuple[str, str, Found]:
        """As in earlier exports, unless she has since given that number to something else."""
        if earlier := self._earlier.get(wanted.use):
            listed = self._listed.get(earlier.number)
            if not listed:
                return earlier.number, earlier.name, "invented"
            if _is_same(earlier, listed):
                return listed.number, listed.name, "name"
        for number in self._free_numbers(wanted):
            if number not in self._taken:
                self._taken.add(number)
                return number, wanted.name, "invented"
        raise FacturasError(
            "Account {group} has no free subaccount of {digits} digits. Check --account-digits "
            "in the client's profile.",
            group=wanted.group,
            digits=self.digits,
        )

    def _free_numbers(self, wanted: Wanted) -> Iterator[str]:
        """A party's is in the last tenth of its group, far from the next that her program will give.

        It follows from the party alone, so an export that records nothing gives the same one.
        """
        room = self.digits - len(wanted.group)
        size, tenth = 10**room, max(1, 10**room // 10)
        start = size - 1 - zlib.crc32(wanted.use.encode()) % tenth
        usual = [(wanted.rate or 0) // 100] * (wanted.kind != "party" and not wanted.topic)
        for serial in chain(usual, range(start, 0, -1), range(start + 1, size)):
            if serial < size:
                yield str(int(wanted.group) * size + serial)


def _words(name: str) -> Iterator[str]:
    return iter(re.findall(r"[a-z0-9]+", plain(name)))


def _fit_for(party: Wanted, accounts: Iterable[Subaccount]) -> list[Subaccount]:
    groups = _PARTY_GROUPS[party.group]
    return [
        each
        for each in accounts
        if each.number.startswith(groups) and not each.number.startswith(_SIDE_ACCOUNTS)
    ]


def _topic(account: Subaccount) -> str:
    name = plain(account.name)
    return next((topic for topic, words in _TOPICS.items() if re.search(words, name)), "")


def _rate(account: Subaccount) -> int | None:
    """As its name gives it, or else its number, as in 47200021."""
    name = plain(account.name)
    if printed := re.search(r"(?<![\d,])(\d\d?(?:[.,]\d\d?)?)(?!\d)", name):
        return parse_percent(printed[1])
    worded = next((rate for word, rate in _RATE_WORDS.items() if word in name), None)
    ending = account.number[3:].lstrip("0")
    return worded or (int(ending) * 100 if ending in ("4", "10", "21") else None)


def _category(account: Subaccount) -> str | None:
    """The one that its name suggests, if that one belongs in its group."""
    word = "electricidad" if "luz" in _words(account.name) else account.name
    category = categories.shipped().get(categories.suggested_by(word) or "")
    return category.name if category and account.number.startswith(category.account) else None
