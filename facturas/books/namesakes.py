"""Whether a party that an invoice prints may be a client under a wrong tax id."""

import re

from facturas.domain.invoice import compact

_LEGAL_FORM = re.compile(r"[\s,]+(?:S\W*[AL](?:\W*[ULP])?|S\W*C(?:OOP)?|C\W*B)\W*$", re.IGNORECASE)


def same_name(printed: str | None, registered: str) -> bool:
    """Whatever its legal form and the order of its words: `Pérez, Ana` is `Ana Pérez`."""
    return bool(words := _words(printed or "")) and words == _words(registered)


def _words(name: str) -> list[str]:
    return sorted(filter(None, map(compact, re.split(r"[\s,-]+", _LEGAL_FORM.sub("", name)))))


def one_slip_apart(printed: str | None, own: str) -> bool:
    """One character is wrong, or two neighbours are swapped."""
    if not printed or len(printed) != len(own):
        return False
    wrong = [n for n, (a, b) in enumerate(zip(printed, own, strict=True)) if a != b]
    swapped = len(wrong) == 2 and wrong[1] - wrong[0] == 1 and sorted(printed) == sorted(own)
    return len(wrong) == 1 or swapped
