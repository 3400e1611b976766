"""The catalogue: findings, reasons and the review page's words, in English and Spanish."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from facturas.domain.errors import FacturasError, FieldError, Sentence
from facturas.domain.findings import Finding
from facturas.inbox.wording.filling import SPANISH_MARKS, Filler, in_spanish, spanish_term, table

Language = Literal["en", "es"]
# What the reader adds to a file's or a sheet's name to tell its documents apart.
_PLACE = re.compile(
    r"(?:^|(?<=[#!]))(?:(?:pages?|invoice|rows?)(?= \d+(?:-\d+)?(?:#|$))|table(?=#|$))"
)
_WHEN = re.compile(r"(?:\d{4}-(?:Q\d|\d\d-\d\d)(?:, |$))+")
# These are given their days already worded, and a number such as 2026-10-15 must stay as it is.
_WITH_INVOICE_NUMBERS = ("missing", "asking")


def preferred(tags: Iterable[str]) -> Language:
    """Of locales or a browser's tags. Whoever reads Catalan, Galician or Basque is given Spanish."""
    asked = (re.split(r"[^a-z]", tag.strip().lower())[0] for tag in tags)
    first = next((tag for tag in asked if tag in ("es", "ca", "gl", "eu", "en")), "en")
    return "en" if first == "en" else "es"


@cache
def catalogue() -> dict[str, dict[str, list[str]]]:
    """The messages of all the files beside this one. Several files may add to one section."""
    sections: dict[str, dict[str, list[str]]] = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        for name, messages in tomllib.loads(path.read_text(encoding="utf-8")).items():
            sections.setdefault(name, {}).update(messages)
    return sections


@dataclass(frozen=True, slots=True)
class Wording:
    language: Language = "en"
    ocr: bool = False  # whether OCR is installed, which changes what to say of a picture
    on_page: bool = False  # there, a message of the section `page_X` replaces that of `X`

    def amount(self, euros: float) -> str:
        text = f"{euros:,.2f}"
        return text.translate(SPANISH_MARKS) if self.language == "es" else text

    def say(self, section: str, key: str, *values: object) -> str:
        # A stale reading may carry a key that this release has dropped.
        texts = catalogue()[section].get(key)
        if self.on_page:
            texts = catalogue().get(f"page_{section}", {}).get(key, texts)
        if self.language == "es" and section not in _WITH_INVOICE_NUMBERS:
            values = tuple(self.when(v) if _WHEN.fullmatch(str(v)) else v for v in values)
        return texts[self.language == "es"].format(*values) if texts else key

    def when(self, text: object) -> str:
        """Days, moments and quarters in ISO's form, as written in Spain. Options take those too."""
        if self.language == "en":
            return str(text)
        days = re.sub(
            r"(\d{4})-(\d\d)-(\d\d)", r"\3/\2/\1", re.sub(r"(?<=-\d\d)T(?=\d)", " ", str(text))
        )
        return re.sub(r"(\d{4})-Q(\d)", r"\2T\1", days)

    def finding(self, finding: Finding) -> str:
        says = "awaiting_ocr" if self.ocr and finding.says == "needs_ocr" else finding.says
        values = (self.amount(v / 100) if isinstance(v, int) else v[:80] for v in finding.values)
        if says == "unsupported" and finding.values:  # the advice for its kind of file
            says += f"_{finding.values[0]}"
        if finding.id == "readable" and "too_m" in says and self.language == "es":
            values = (
                value.translate(SPANISH_MARKS) for value in values
            )  # a limit, such as 100,000
        if says == "two_types":
            values = (self.say("type", value) for value in values)
        return self.say("finding", says, *values)

    def findings(self, findings: Iterable[Finding]) -> str:
        return " ".join([self.finding(finding) for finding in findings][:3])

    def sentence(self, sentence: Sentence | FacturasError) -> str:
        """A sentence or an error as the command line says it."""
        if self.language == "en":
            return str(sentence)
        return Filler(in_spanish, spanish=True).format_field(sentence)

    def error(self, error: FacturasError) -> str:
        """An error as the page says it: with a field's label, and no command to run."""
        spanish = self.language == "es"

        def reword(template: str) -> str:
            if for_page := table("page").get(template):
                return str(for_page[spanish])
            return in_spanish(template) if spanish else template

        filler = Filler(reword, spanish)
        if isinstance(error, FieldError):
            field = self.term(filler.format_field(error.sentence.values["field"]))
            text = f"{field}: {filler.format_field(error.cause)}"
        else:
            text = filler.format_field(error)
        # A path may hold bytes that are not UTF-8, which a page cannot carry.
        return (text[:1].upper() + text[1:]).encode(errors="backslashreplace").decode()

    def part(self, part: str | None) -> str:
        """Which document of a file, to be read. Links and arguments take the part as it is."""
        if self.language == "en":
            return part or ""
        return _PLACE.sub(lambda word: self.term(word[0]), part or "")

    def code(self, code: str) -> str:
        """As `term`, but English keeps the code as a program would have it."""
        return self.term(code) if self.language == "es" else code

    def formula(self, formula: str | None) -> str:
        """How the reader worked out a figure that is not printed."""
        if self.language == "en":
            return formula or ""
        phrases = table("formulas")
        known = "|".join(sorted(phrases, key=len, reverse=True))
        return re.sub(rf"\b(?:{known})\b", lambda found: phrases[found[0]], formula or "")

    def term(self, code: str | None, capital: bool = False) -> str:
        """A field's name, a status, a type or any other code of an answer, in plain words."""
        code = code or ""
        words = spanish_term(code) if self.language == "es" else code.replace("_", " ")
        return words[:1].upper() + words[1:] if capital else words
