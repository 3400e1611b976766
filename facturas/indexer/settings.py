"""config.toml, and the limits and timings that it may change."""

import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path

from facturas.domain.errors import FacturasError, Sentence
from facturas.store.home import Home


@dataclass(frozen=True, slots=True)
class Settings:
    folders: list[str] = field(default_factory=list)
    sweep_seconds: float = 300
    settle_seconds: float = 10  # a file this young that fails may still be being written
    max_file_mb: float = 20
    parse_seconds: float = 30
    parse_memory_mb: float = 1024
    ocr_page_seconds: float = 60
    ocr_memory_mb: float = 3072
    workers: int = 0  # one for each core, up to eight
    ocr: bool = True
    withheld_in_347: bool = False
    language: str = ""  # of the command line; with none, the locale's


def read_text(path: Path) -> str:
    """A file that the user edits; empty if there is none. Notepad may put a BOM before it."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeError as error:
        raise FacturasError(
            "{path} is not UTF-8. Save it again with the encoding UTF-8.", path=path
        ) from error


def load_settings(home: Home) -> Settings:
    try:
        data = tomllib.loads(read_text(home.config))
    except tomllib.TOMLDecodeError as error:
        hint = Sentence("Write a Windows path in single quotes, as 'Z:\\Clientes'.")
        raise FacturasError(
            "{config} is not valid TOML: {error}. {hint}",
            config=home.config,
            error=error,
            hint=hint,
        ) from error
    defaults, known = Settings(), [field.name for field in fields(Settings)]
    for name, value in data.items():
        if name not in known:
            raise FacturasError(
                "{config}: there is no setting {name!r}. Use: {known}.",
                config=home.config,
                name=name,
                known=", ".join(known),
            )
        if wanted := _wanted(name, getattr(defaults, name), value):
            raise FacturasError(
                "{config}: {name} must be {wanted}.", config=home.config, name=name, wanted=wanted
            )
    return Settings(**data)


def _wanted(name: str, default: object, value: object) -> Sentence | None:
    if isinstance(default, list):
        fits = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return None if fits else Sentence('a list of paths, such as ["/srv/clientes"]')
    if isinstance(default, bool):
        return None if isinstance(value, bool) else Sentence("true or false")
    if name == "language":
        return None if value in ("en", "es") else Sentence('"es" or "en"')
    if name == "workers":
        return (
            None
            if type(value) is int and 0 <= value <= 64
            else Sentence("a whole number from 0 to 64")
        )
    fits = isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e9
    return None if fits else Sentence("a number above zero")
