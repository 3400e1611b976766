"""Digests of what our own rules say. Comments, docstrings and layout make no difference."""

import hashlib
import json
import os
import tomllib
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parents[1]
_FOLDERS = ("domain", "sources", "reader", "books")
_READS_TOO = "indexer/parse.py"
# What no reading depends on. A test checks that nothing else in those folders imports it.
FOR_THE_BOOKS = ("books/", "domain/due_dates.", "domain/exchange_rates.", "domain/income_tax.")


class Code(NamedTuple):
    reading: str  # of all that turns bytes into readings, but for the wordings
    wordings: str  # of those that are shipped
    books: str  # of what turns readings into entries and returns


def files_now() -> dict[str, bytes]:
    """By their paths in the package. Every command pays for this, so it avoids `Path`."""
    root, paths = f"{_PACKAGE}{os.sep}", [str(_PACKAGE / _READS_TOO)]
    for top in _FOLDERS:
        for folder, below, names in os.walk(root + top):
            below[:] = set(below) - {"__pycache__"}
            paths += [folder + os.sep + name for name in names if name.endswith((".py", ".toml"))]
    found = {}
    for path in paths:
        with open(path, "rb") as file:
            found[path.removeprefix(root).replace(os.sep, "/")] = file.read()
    return dict(sorted(found.items()))


running_files = cache(files_now)


@cache
def running_code(spare: Path) -> Code:
    """Parsing it all takes most of a second, so the digests are kept as Python keeps bytecode.

    `spare` is where, if the installation is read-only.
    """
    files, digest = running_files(), hashlib.sha256()
    for name, data in files.items():
        digest.update(name.encode() + data)
    key = digest.hexdigest()
    places = Path(cache_from_source(__file__)).with_suffix(".json"), spare
    for place in places:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return Code(*json.loads(place.read_bytes())[key])
    code = code_of(files)
    for place in places:
        with suppress(OSError):  # a file that is cut short is no JSON, and is written again
            place.parent.mkdir(exist_ok=True)
            place.write_text(json.dumps({key: code}), encoding="utf-8")
            break
    return code


def code_of(files: dict[str, bytes]) -> Code:
    import ast

    def shape(node: object) -> object:
        """Without empty fields, of which each version of Python has others."""
        if isinstance(node, list):
            return [shape(each) for each in node if not is_docstring(each)]
        if not isinstance(node, ast.AST):
            return node
        fields = ((name, shape(value)) for name, value in ast.iter_fields(node))
        return type(node).__name__, [(name, v) for name, v in fields if v is not None and v != []]

    def is_docstring(node: object) -> bool:
        return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)

    said: dict[str, list[object]] = defaultdict(list)
    for name, data in files.items():
        part = said["books" if name.startswith(FOR_THE_BOOKS) else "reading"]
        try:
            if name.endswith(".py"):
                part.append((name, shape(ast.parse(data))))
                continue
            table = tomllib.loads(data.decode())
        except (SyntaxError, ValueError):  # a stray file, such as the `._name` of macOS
            part.append((name, data))
            continue
        if name.startswith("reader/lexicon/"):
            said["wordings"].append(table.pop("wordings", None))
        part.append((name, table))
    return Code(*(digest_of(said[part]) for part in Code._fields))


def digest_of(data: object) -> str:
    return hashlib.sha256(ascii(data).encode()).hexdigest()
