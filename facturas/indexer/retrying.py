"""A file that broke a limit on time or memory is read again once a limit has been raised."""

from facturas.domain.findings import Finding
from facturas.indexer.settings import Settings
from facturas.store.contents import Content

PAST_A_LIMIT = ("too_slow", "too_much_memory")
_LIMITS = ("parse_seconds", "parse_memory_mb", "ocr_page_seconds", "ocr_memory_mb")


def limits_of(settings: Settings) -> str:
    """Kept as the second value of such a refusal, which its message does not show."""
    return " ".join(str(float(getattr(settings, name))) for name in _LIMITS)


def deserves_retry(content: Content, settings: Settings) -> bool:
    problems = (reading.problem for reading in content.plain_readings)
    return any(_was_stricter(p, settings) for p in problems if p and p.says in PAST_A_LIMIT)


def _was_stricter(problem: Finding, settings: Settings) -> bool:
    if len(problem.values) < 2:  # release 1.0.0 did not note them
        return True
    pairs = zip(_LIMITS, str(problem.values[1]).split(), strict=False)
    return any(float(then) < getattr(settings, name) for name, then in pairs)
