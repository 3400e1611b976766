"""The rules in force, and their version: a digest of our code and data, and of rules.toml."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from facturas.indexer.settings import Settings, read_text
from facturas.store.home import Home

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, slots=True)
class Rules:
    wordings: str  # the text of rules.toml
    version: str


def _rule_files() -> list[Path]:
    found = (
        p
        for name in ("domain", "sources", "reader", "books")
        for p in (_PACKAGE / name).rglob("*.*")
    )
    return sorted((p for p in found if p.suffix in (".py", ".toml")), key=Path.as_posix)


def code_digest() -> str:
    digest = hashlib.sha256()
    for path in _rule_files():
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@cache
def running_digest() -> str:
    return code_digest()


def code_is_outdated() -> bool:
    """Whether facturas was upgraded under this process."""
    try:
        return running_digest() != code_digest()
    except OSError:
        return True


def current_rules(home: Home) -> Rules:
    wordings = read_text(home.rules)
    digest = hashlib.sha256((running_digest() + wordings).encode()).hexdigest()
    return Rules(wordings, f"2-{digest[:10]}")  # release 1.0.0 wrote the digest alone


def checked_rules(home: Home) -> Rules:
    """Raises if rules.toml makes no sense, before any worker meets it."""
    rules = current_rules(home)
    if rules.wordings:
        from facturas.reader import lexicon

        lexicon.load(rules.wordings)
    return rules


@cache
def _ocr_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def has_ocr(settings: Settings) -> bool:
    return settings.ocr and _ocr_installed()
