"""What programs may rely on, one fact a line. Run it to add new facts to the snapshot."""

import asyncio
import inspect
import json
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import get_args, get_type_hints

import click
from pydantic import BaseModel

import facturas
from facturas.cli import main
from facturas.indexer.settings import Settings
from facturas.mcp.server import build_server
from facturas.reader import lexicon
from facturas.web.app import SCREENS

SNAPSHOT = Path(__file__).with_name("interface.txt")


def commands(group=main, prefix=""):
    for name, command in group.commands.items():
        yield prefix + name, command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")


def server():
    with tempfile.TemporaryDirectory() as place:
        return build_server(facturas.Inbox([place], Path(place) / "home"), allow_decisions=True)


def tools():
    return asyncio.run(server().list_tools())


def _shape(schema):
    """A value's type, without the words that describe it. Choices are facts of their own."""
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " or ".join(sorted(map(_shape, schema["anyOf"])))
    inner = schema.get("items") or schema.get("additionalProperties")
    return schema.get("type", "any") + (f" of {_shape(inner)}" if isinstance(inner, dict) else "")


def _choices(schema):
    nested = [choice for option in schema.get("anyOf", ()) for choice in _choices(option)]
    return schema.get("enum", []) + nested


def _fields(owner, schema):
    for name, field in schema.get("properties", {}).items():
        default = f" = {json.dumps(field['default'])}" if "default" in field else ""
        yield f"{owner}.{name}: {_shape(field)}{default}"
        yield from (f"{owner}.{name} may be {choice}" for choice in _choices(field))
    for name, model in schema.get("$defs", {}).items():
        yield from _fields(f"result {name}", model)


def _tool_facts():
    for tool in tools():
        # The whole list is one fact, so a new required argument breaks it.
        yield f"tool {tool.name} requires {sorted(tool.input_schema.get('required', []))}"
        yield from _fields(f"tool {tool.name}", tool.input_schema)
        yield f"tool {tool.name} gives {tool.output_schema['title']}"
        yield from _fields(f"result {tool.output_schema['title']}", tool.output_schema)
    for prompt in asyncio.run(server().list_prompts()):
        yield f"prompt {prompt.name} takes {[argument.name for argument in prompt.arguments]}"


def _command_facts():
    for name, command in commands():
        yield f"command {name} requires {[p.opts[0] for p in command.params if p.required]}"
        for position, parameter in enumerate(command.params):
            about = parameter.to_info_dict()
            many = " repeated" if about["multiple"] or about["nargs"] != 1 else ""
            spellings = parameter.opts + parameter.secondary_opts
            if isinstance(parameter, click.Argument):
                spellings = [f"argument {position}"]
            default = None if about["name"] == "platform" else about["default"]  # this system
            for spelling in spellings:
                yield f"command {name} {spelling}: {about['type']['name']}{many} = {default}"
            for choice in about["type"].get("choices", ()):
                yield f"command {name} {spellings[0]} may be {choice}"


def _python_facts():
    yield from (f"python {name}" for name in facturas.__all__)
    yield f"python UsageError is a {facturas.UsageError.__base__.__name__}"
    offered = {"read": facturas.read, "Inbox": facturas.Inbox.__init__} | {
        f"Inbox.{name}": member
        for name, member in inspect.getmembers(facturas.Inbox)
        if not name.startswith("_")
    }
    for name, function in offered.items():
        yield f"python {name}"
        if not callable(function):
            continue
        parameters = inspect.signature(function).parameters.values()
        yield f"python {name} requires {[p.name for p in parameters if p.default is p.empty]}"
        for position, p in enumerate(parameters):
            if p.default is not p.empty:
                place = "keyword" if p.kind is p.KEYWORD_ONLY else position
                yield f"python {name} argument {place}: {p.name} = {p.default!r}"
        returned = get_type_hints(function)["return"]
        for model in get_args(returned) or [returned]:
            if inspect.isclass(model) and issubclass(model, BaseModel):
                yield f"python {name} gives {model.__name__}"
                schema = model.model_json_schema(mode="serialization")
                yield from _fields(f"result {model.__name__}", schema)


def facts():
    return {
        *_tool_facts(),
        *_command_facts(),
        *_python_facts(),
        *(f"route {method} {path}" for method, path, _ in SCREENS),
        *(f"setting {name} = {default}" for name, default in asdict(Settings()).items()),
        *(f"concept {name}" for names in lexicon.load().concepts.values() for name in names),
    }


def promised():
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    if broken := promised() - (now := facts()):
        sys.exit("A release promised these:\n" + "\n".join(sorted(broken)))
    SNAPSHOT.write_text("".join(f"{fact}\n" for fact in sorted(now)), encoding="utf-8")
