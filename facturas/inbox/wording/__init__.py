"""The catalogue: findings, reasons and the review page's words, in English and Spanish."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from facturas.domain.findings import Finding

Language = Literal["en", "es"]
_SPANISH_MARKS = str.maketrans(",.", ".,")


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

    def amount(self, euros: float) -> str:
        text = f"{euros:,.2f}"
        return text.translate(_SPANISH_MARKS) if self.language == "es" else text

    def say(self, section: str, key: str, *values: object) -> str:
        # A stale reading may carry a key that this release has dropped.
        texts = catalogue()[section].get(key)
        return texts[self.language == "es"].format(*values) if texts else key

    def finding(self, finding: Finding) -> str:
        says = "awaiting_ocr" if self.ocr and finding.says == "needs_ocr" else finding.says
        values = (self.amount(v / 100) if isinstance(v, int) else v[:80] for v in finding.values)
        if says == "unsupported" and finding.values:  # the advice for its kind of file
            says += f"_{finding.values[0]}"
        if says == "two_types":
            values = (self.say("type", value) for value in values)
        return self.say("finding", says, *values)

    def findings(self, findings: Iterable[Finding]) -> str:
        return " ".join([self.finding(finding) for finding in findings][:3])
