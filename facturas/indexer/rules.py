"""The rules in force, and their version: a digest of what our code and rules.toml say."""

import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from sqlite3 import Connection

from facturas.indexer.digests import Code, digest_of, files_now, running_code, running_files
from facturas.indexer.settings import Settings, read_text
from facturas.store import rulesets
from facturas.store.home import Home
from facturas.store.rulesets import Ruleset


@dataclass(frozen=True, slots=True)
class Rules:
    wordings: str  # the text of rules.toml
    version: str
    code: Code | None = None

    def described(self) -> Ruleset | None:
        from facturas.reader import lexicon

        code = self.code
        return Ruleset(code.reading, code.books, lexicon.meanings(self.wordings)) if code else None

    def remember(self, db: Connection) -> None:
        """So that a later `reindex` can tell what has changed since."""
        rulesets.remember(db, self.version, self.described)


def code_is_outdated() -> bool:
    """Whether facturas was upgraded under this process."""
    try:
        return running_files() != files_now()
    except OSError:
        return True


def current_rules(home: Home) -> Rules:
    return rules_of(running_code(home.path / "digests.json"), read_text(home.rules))


@lru_cache(maxsize=8)
def rules_of(code: Code, wordings: str) -> Rules:
    try:
        own: object = {name: table for name, table in tomllib.loads(wordings).items() if table}
    except tomllib.TOMLDecodeError:  # `checked_rules` says why
        own = wordings
    version = f"2-{digest_of((*code, own))[:10]}"  # release 1.0.0 wrote a digest alone
    return Rules(wordings, version, code)


def checked_rules(home: Home) -> Rules:
    """Raises if rules.toml makes no sense, before any worker meets it."""
    rules = current_rules(home)
    if rules.wordings:
        from facturas.reader import lexicon

        lexicon.load(rules.wordings)
    return rules


@cache
def _ocr_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime", "onnx"))


def has_ocr(settings: Settings) -> bool:
    return settings.ocr and _ocr_installed()
