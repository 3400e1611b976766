"""What a reading keeps beside its values: where each was found, and the other options."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from facturas.domain.invoice import Evidence, Option
from facturas.reader.layout import Span
from facturas.reader.tokens import Token

_OPTIONS = 8  # the most that are kept for a field


@dataclass(slots=True)
class Notes:
    evidence: dict[str, Evidence] = field(default_factory=dict)
    options: dict[str, tuple[Option, ...]] = field(default_factory=dict)

    def printed(
        self,
        name: str,
        token: Token,
        clues: tuple[tuple[str, int], ...] = (),
        runner_up: str | None = None,
        text: str | None = None,
        span: Span | None = None,
    ) -> None:
        """`text` and `span` are those of a value that is more than its token."""
        phrase, text = token.phrase, text or token.text
        box = phrase.box(span or token.span)
        runner_up = None if runner_up == text else runner_up
        self.evidence[name] = Evidence(text, phrase.sheet.page.number, box, None, clues, runner_up)

    def derived(self, name: str, formula: str | None) -> None:
        self.evidence[name] = Evidence(formula=formula)

    def offer(self, name: str, options: Iterable[Option]) -> None:
        """Best first. A copy of the page adds none."""
        kept: dict[object, Option] = {}
        for option in options:
            kept.setdefault((option.value, option.anchor), option)
            if len(kept) == _OPTIONS:
                break
        if kept:
            self.options[name] = tuple(kept.values())

    def add(self, name: str, options: Iterable[Option]) -> None:
        """After those that were weighed."""
        kept = {(o.value, o.anchor, o.spot): o for o in self.options.get(name, ())}
        for option in options:
            kept.setdefault((option.value, option.anchor, option.spot), option)
        if kept:
            self.options[name] = tuple(kept.values())
