"""The English sentences that the source holds, for the tests of their Spanish."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import facturas
from facturas.cli import main
from facturas.cli.spanish_help import contexts

PACKAGE = Path(facturas.__file__).parent
TAKE_A_TEMPLATE = {"FacturasError", "UsageError", "Sentence", "Joined"}
# Common words of English that Spanish lacks.
ENGLISH = re.compile(
    r"\b(the|of|to|is|are|and|or|not|with|for|in|by|it|this|files?|documents?|invoice|rows?|"
    r"page|review|issued|received|closed|yes|none|default|required|usage|options|show|"
    r"was|has|from|that|sales|purchases?|goods|services|name|date|amount|other|true|false)\b",
    re.IGNORECASE,
)


@cache
def calls() -> list[tuple[str, ast.Call]]:
    """Every call of a plain name, with its place. MCP speaks English only."""
    return [
        (f"{path.relative_to(PACKAGE)}:{node.lineno}", node)
        for path in sorted(PACKAGE.rglob("*.py"))
        if path.relative_to(PACKAGE).parts[0] != "mcp" or path.name == "http.py"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args
    ]


def templates() -> Iterator[tuple[str, ast.expr, ast.Call]]:
    for place, call in calls():
        name = call.func.id
        if name in TAKE_A_TEMPLATE or (name == "say" and place.startswith("cli")):
            yield place, call.args[0], call
        elif name == "_missing":
            yield place, call.args[1], call


def literals(node: ast.AST) -> Iterator[str]:
    """The texts that an expression may be, or that a list of them may hold."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*literals(node.body), *literals(node.orelse))
    elif isinstance(node, ast.List | ast.Tuple):
        for item in node.elts:
            yield from literals(item)


def has_words(text: str) -> bool:
    return bool(re.search(r"[A-Za-z]{2}", re.sub(r"\{.*?\}", "", text)))


def english() -> list[tuple[str, str]]:
    """Each sentence, table heading, counted noun and help text, with its place."""
    found = [(place, text) for place, template, _ in templates() for text in literals(template)]
    for place, call in calls():
        if place.startswith("cli") and call.func.id == "table" and len(call.args) > 1:
            found += [(place, heading) for heading in literals(call.args[1])]
        if place.startswith("cli") and call.func.id == "many":
            found += [(place, noun + end) for noun in literals(call.args[1]) for end in ("", "s")]
    for context in contexts(main):
        place, command = f"help/{context.command.name}", context.command
        found.append((place, inspect.cleandoc(command.help or "")))
        found += [(place, getattr(p, "help", None) or "") for p in command.get_params(context)]
    return [(place, text) for place, text in found if has_words(text)]
