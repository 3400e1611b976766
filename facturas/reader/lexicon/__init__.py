"""Wordings to concepts. Every language is active at once, and the longest wording wins.

Wordings compare without accents, case, blanks or punctuation, so `N.I.F.` is `nif`. They are
short, because captions combine them: `Fecha de vencimiento` is `date` and then `due`.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from facturas.domain.errors import FacturasError, Sentence

ATOM = re.compile(r"[a-z]+|[%#+]")
_LOOK_ALIKES = str.maketrans("ltuan", "iivom")


class _Folding(dict[int, str]):
    """Each character to one plain lower-case character, so that offsets stay valid."""

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", chr(code)).lower()
        self[code] = plain[0] if plain[0].isascii() else chr(code)
        return self[code]


_FOLDING = _Folding(str.maketrans(dict(zip("−–—‑‐°’´`ß№", "-----o'''s#", strict=True))))
_LATIN_FOLDING = bytes(range(256)).decode("latin-1").translate(_FOLDING).encode("latin-1")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    latin = text.encode("latin-1", "ignore")  # bytes translate several times faster
    if len(latin) == len(text):
        return latin.translate(_LATIN_FOLDING).decode("latin-1")
    return text.translate(_FOLDING)


def squash(wording: str) -> str:
    return "".join(ATOM.findall(fold(wording)))


@dataclass(frozen=True, eq=False)
class Lexicon:
    concepts: dict[str, tuple[str, ...]]  # by squashed wording
    beginnings: frozenset[str]  # every prefix of a wording
    whole_words: frozenset[str]  # the wordings that are written as one word
    months: dict[str, int]
    given_names: frozenset[str]
    places: frozenset[str]  # provinces, large towns and countries, squashed
    key_words: dict[str, str]  # by each of their `misreadings`


def misreadings(word: str) -> list[str]:
    """Keys that a word shares with what OCR may make of it: look-alike letters, or one wrong one."""
    one_wrong = [f"{word[:n]}?{word[n + 1 :]}" for n in range(len(word)) if len(word) > 6]
    return [word.translate(_LOOK_ALIKES), *one_wrong]


@cache
def _shipped() -> list[dict[str, Any]]:
    paths = sorted((p for p in files(__name__).iterdir() if p.name.endswith(".toml")), key=str)
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


def _wordings(table: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    return {squash(wording): concepts for wording, concepts in _written(table)}


def _written(table: Mapping[str, Any]) -> Iterable[tuple[str, tuple[str, ...]]]:
    """A key may name several concepts, for a wording that is a whole caption in one word."""
    for key, wordings in table.items():
        for wording in wordings.split(",") if isinstance(wordings, str) else wordings:
            if wording.strip():
                yield wording.strip(), tuple(key.split())


@cache
def load(rules: str = "") -> Lexicon:
    """The shipped wordings, with those of the user's rules.toml on top."""
    written = [w for data in _shipped() for w in _written(data["wordings"])]
    # Captions often leave out the `de`: `Dirección entrega`, `Nota crédito`.
    concepts = {squash(wording.replace(" de ", " ")): names for wording, names in written}
    concepts |= {squash(wording): names for wording, names in written}
    concepts |= _own_wordings(rules, {name for names in concepts.values() for name in names})
    months = {
        fold(name): number
        for data in _shipped()
        for number, names in enumerate(data.get("months", ()), 1)
        for name in names.split()
    }
    beginnings = frozenset(w[:end] for w in concepts for end in range(1, len(w) + 1))
    parted = {squash(wording) for wording, _ in written if not wording.isalpha()}
    return Lexicon(
        concepts,
        beginnings,
        frozenset(squash(wording) for wording, _ in written) - parted,
        months,
        frozenset(_listed("given_names", " ")),
        frozenset(_listed("places", ",")),
        {key: word for word in _listed("key_words", " ") for key in misreadings(word)},
    )


def meanings(rules: str) -> dict[str, str]:
    """All that the reader knows of each wording. Where two of these differ, readings may."""
    known = load(rules)
    return {
        wording: " ".join([*concepts, "(one word)"] if wording in known.whole_words else concepts)
        for wording, concepts in known.concepts.items()
    }


def _listed(name: str, separator: str) -> list[str]:
    listed = (word for data in _shipped() for word in data.get(name, "").split(separator))
    return list(filter(None, map(squash, listed)))


def _own_wordings(rules: str, known: set[str]) -> dict[str, tuple[str, ...]]:
    example = Sentence('Under [wordings], write lines such as: total = ["Suma final"]')
    try:
        data = tomllib.loads(rules)
    except tomllib.TOMLDecodeError as error:
        raise FacturasError(
            "rules.toml is not valid TOML: {error}. {example}", error=error, example=example
        ) from error
    table = data.pop("wordings", {})
    if data or not isinstance(table, dict):
        raise FacturasError(
            "rules.toml may hold only a [wordings] table. {example}", example=example
        )
    for key, wordings in table.items():
        if not key.split() or not known.issuperset(key.split()):
            choices = ", ".join(sorted(known))
            raise FacturasError(
                "rules.toml: {key!r} is not a concept. Use one of: {choices}.",
                key=key,
                choices=choices,
            )
        if not isinstance(wordings, list) or not all(
            isinstance(w, str) and squash(w) and not re.search(r"\d", w) for w in wordings
        ):
            raise FacturasError(
                "rules.toml: {key} needs a list of wordings, without digits. {example}",
                key=key,
                example=example,
            )
    return _wordings(table)
