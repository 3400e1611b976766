"""Where an address is: its country, a part of Spain outside the IVA area (LIVA 3), its province."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from facturas.domain import taxid
from facturas.domain.invoice import CANARIES, CEUTA_MELILLA, SOME_EU_STATE, SOME_THIRD_COUNTRY

SPAIN = ("ES", CANARIES, CEUTA_MELILLA)
_OUTSIDE_IVA = {"35": CANARIES, "38": CANARIES, "51": CEUTA_MELILLA, "52": CEUTA_MELILLA}
_OTHER_CODES = {"EL": "GR", "UK": "GB", "MC": "FR"}
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_WORD = re.compile(r"[a-z\d]+")
_POSTCODE = re.compile(r"(?<![\w.,/])(0[1-9]|[1-4]\d|5[0-2])\d{3}(?![\w/]|[.,]\d)")
# Five digits under these captions are no postcode.
_OTHER_FIGURE = re.compile(r"(?:cliente|cod|codigo|ref|no|num|numero|tel|apdo|apartado|box)\W*$")
_IN_THE_US = re.compile(r"[a-z], [A-Z]{2} \d{5}(?:-\d{4})?$")
_PARTS = re.compile(r"[,;:()|·•–—]| - ")
_ABROAD_POSTCODE = re.compile(r"\d{4}|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b")
_HOUSE_NUMBER = re.compile(r"(?:no? ?)?\d{1,3}(?!\d)|s n\b")
# A company's entry in the register, and a professional's number, are printed beside the address.
_REGISTERED = re.compile(
    r"\b(?:tomo|folio|hoja|libro|inscripcion|colegiad[oa]|col|[a-z]{1,2}-)\W*$"
)
_POSTCODE_CAPTION = re.compile(r"\b(?:c\W{0,2}p|codigo postal|codi postal)\W*$")
_TOWN = re.compile(r"[ ,.(–-]*[a-z][a-z' ]{2}")
# The returns of withholding give this island, which is in Santa Cruz de Tenerife, a code of its own.
LA_PALMA, _TENERIFE = "53", "38"


def plain(text: str) -> str:
    """In lower case, without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower()


@cache
def _names(table: str) -> dict[str, list[str]]:
    data = tomllib.loads(files(__package__).joinpath("places.toml").read_text(encoding="utf-8"))
    return {key: [n.strip() for n in names.split(",")] for key, names in data[table].items()}


@cache
def _by_name() -> dict[str, str]:
    """Three-letter codes are left out, since many are words: `mar`, `fin`, `and`."""
    named = _names("countries").items()
    return {n: code for code, names in named for n in names if len(n) > 3} | {
        "usa": "US",
        "uk": "GB",
        "uae": "AE",
    }


def named(words: str) -> str | None:
    """The place that these words, and no more, are the name of."""
    return _by_name().get(_words(words))


def in_other_eu_state(place: str | None) -> bool:
    return place in taxid.EU_COUNTRIES or place == SOME_EU_STATE


def outside_eu(place: str | None) -> bool:
    return place is not None and place not in SPAIN and not in_other_eu_state(place)


def of_code(code: str | None, postcode: str | None = None) -> str | None:
    """From an e-invoice's country code, of two or three letters, and its postcode."""
    if not code:
        return None
    if len(code := code.upper()) == 2:
        code = _OTHER_CODES.get(code, code)
    else:  # every member state is in the table
        known = (key for key, names in _names("countries").items() if code.lower() in names)
        code = next(known, SOME_THIRD_COUNTRY)
    found = _POSTCODE.search(postcode or "")
    return _OUTSIDE_IVA.get(found[1], "ES") if found and code == "ES" else code


def of_address(lines: Sequence[str], spanish_id: bool = False) -> str | None:
    """A postcode alone proves nothing: 35000 is Rennes as well as Las Palmas."""
    texts = [plain(line[:160]) for line in lines]
    whole = f" {_words(' '.join(texts))} "
    provinces = [
        found[1]
        for text in texts
        for found in _POSTCODE.finditer(text)
        if not _OTHER_FIGURE.search(text[: found.start()])
    ]
    for province in provinces:
        if any(f" {name} " in whole for name in _names("provinces")[province]):
            return _OUTSIDE_IVA.get(province, "ES")
    places = [place for text in texts for place in _places_in(text)]
    if places and places[-1] not in SPAIN:
        return places[-1]
    if provinces and (spanish_id or places):
        return _OUTSIDE_IVA.get(provinces[-1], "ES")
    if places:
        return next((place for place in places if place != "ES"), "ES")
    return "US" if any(_IN_THE_US.search(line[:160]) for line in lines) else None


def province_of_postcode(postcode: str | None, country: str | None = "ES") -> str | None:
    """The two digits by which the returns name a province. `country` is as in `of_code`."""
    found = _POSTCODE.search(postcode or "")
    if not found or of_code(country) not in SPAIN:
        return None
    return LA_PALMA if found[0].startswith("387") else found[1]


def province_of(text: str) -> str | None:
    """From a province's code or name, or from a postcode, as a person types them."""
    words = _words(text)
    if words.isdigit() and len(words) > 2:  # a spreadsheet drops a postcode's leading zero
        return province_of_postcode(words.zfill(5)) if len(words) > 3 else None
    if words.isdigit():
        return words.zfill(2) if 1 <= int(words) <= int(LA_PALMA) else None
    if words in ("la palma", "isla de la palma", "santa cruz de la palma"):
        return LA_PALMA
    named = _provinces_named(words)
    return named.pop() if len(named) == 1 else None


def province_of_address(lines: Sequence[str]) -> str | None:
    """Of an address in Spain, by its postcode. None unless all that it shows points to one."""
    found = set()
    for text in (plain(line[:160]) for line in lines):
        for postcode in _POSTCODE.finditer(text):
            before, after = text[: postcode.start()], text[postcode.end() :]
            named = _provinces_named(_words(after))
            if _OTHER_FIGURE.search(before) or _REGISTERED.search(before):
                continue
            if named and postcode[1] not in named:
                return None
            beside_its_name = postcode[1] in _provinces_named(_words(before))
            if _TOWN.match(after) or beside_its_name or _POSTCODE_CAPTION.search(before):
                found.add(province_of_postcode(postcode[0]))
    return found.pop() if len(found) == 1 else None


def without_islands(province: str) -> str:
    """As modelo 347 has it."""
    return _TENERIFE if province == LA_PALMA else province


def _provinces_named(words: str) -> set[str]:
    padded, starting_with = f" {words} ", _provinces_by_first_word()
    named = (each for word in words.split() for each in starting_with.get(word, ()))
    return {code for code, name in named if f" {name} " in padded}


@cache
def _provinces_by_first_word() -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for code, names in _names("provinces").items():
        for name in names:
            found.setdefault(name.split()[0], []).append((code, name))
    return found


def _words(text: str) -> str:
    return " ".join(_WORD.findall(plain(text)))


def _places_in(line: str) -> list[str]:
    """A name counts where it stands alone or follows a postcode. Streets are named after countries."""
    parts, found = [*filter(None, map(_words, _PARTS.split(line))), ""], []
    for part, following in pairwise(parts):
        if _HOUSE_NUMBER.match(following):
            continue
        words = part.split()
        if not _ABROAD_POSTCODE.search(part):
            names = [part]
        else:
            ends = [" ".join(words[-count:]) for count in (5, 4, 3, 2, 1)]
            names = [*ends, re.split(r" [a-z]{0,2}\d", part)[0]]
        found += [_by_name()[name] for name in names if name in _by_name()][:1]
    return found
