"""What every search hands back beside its values."""

from dataclasses import dataclass, field

from facturas.domain.findings import Finding, failed
from facturas.domain.invoice import Evidence
from facturas.reader.tokens import Token

# Below this, a character that OCR read cannot be trusted where no sum or checksum guards it.
_SURE = 90


@dataclass(slots=True)
class Notes:
    evidence: dict[str, Evidence] = field(default_factory=dict)
    doubts: list[Finding] = field(default_factory=list)

    def doubt(self, check: str, says: str, *values: int | str) -> None:
        self.doubts.append(failed(check, says, *values))

    def printed(
        self,
        name: str,
        token: Token,
        clues: tuple[tuple[str, int], ...] = (),
        runner_up: str | None = None,
        text: str | None = None,
    ) -> None:
        phrase = token.phrase
        start = phrase.text.find(text) if text else -1
        span = phrase.span(start, start + len(text)) if text and start >= 0 else token.span
        page = phrase.sheet.page.number
        runner_up = None if runner_up == token.text else runner_up
        self.evidence[name] = Evidence(
            text or token.text, page, phrase.box(span), None, clues, runner_up
        )

    def derived(self, name: str, formula: str | None) -> None:
        self.evidence[name] = Evidence(formula=formula)

    def must_be_legible(self, check: str, token: Token) -> None:
        span = token.span
        words = [word for word in token.phrase.words if word.x0 < span.x1 and span.x0 < word.x1]
        if any(word.confidence < _SURE for word in words):
            self.doubt(check, "ocr_unsure", token.text)
