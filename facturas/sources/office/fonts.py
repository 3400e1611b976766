"""How wide text is, with no font file: Helvetica's widths, scaled for each family."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

# In thousandths of the type size.
_WIDTHS = {
    character: width
    for width, characters in {
        222: "ijl'|",
        278: " !,./:;I[]\\ft·",
        333: '()-r`"ºª°{}*',
        500: "Jcksvxyz",
        611: "FTZ",
        667: "ABEKPSVXY&",
        722: "CDHNRUw",
        778: "GOQ",
        833: "Mm",
        889: "%",
        944: "W@",
    }.items()
    for character in characters
}
_USUAL, _TYPEWRITER, _BOLD = 0.556, 0.6, 1.05
_TYPEWRITERS = ("courier", "mono", "consol", "typewriter")
_FAMILIES = {
    "narrow": 0.82,
    "condensed": 0.82,
    "garamond": 0.86,
    "calibri": 0.9,
    "carlito": 0.9,
    "times": 0.9,
    "liberation serif": 0.9,
    "cambria": 0.95,
    "aptos": 0.96,
    "verdana": 1.14,
    "dejavu": 1.14,
    "century gothic": 1.07,
}


class Font(NamedTuple):
    size: float = 11
    family: str = ""
    bold: bool = False

    def width(self, text: str) -> float:
        return _width(text, self.family) * self.size * (_BOLD if self.bold else 1)

    def sized(self, size: float) -> "Font":
        return self._replace(size=min(max(size, 1), 200))


@lru_cache(maxsize=4096)
def _width(text: str, family: str) -> float:
    family = family.lower()
    if any(name in family for name in _TYPEWRITERS):
        return len(text) * _TYPEWRITER
    plain = (c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    scale = next((scale for name, scale in _FAMILIES.items() if name in family), 1)
    return scale * sum(_WIDTHS.get(character, _USUAL * 1000) for character in plain) / 1000
