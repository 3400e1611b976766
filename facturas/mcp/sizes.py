"""Keeping what a model reads short. Nothing here drops a fact."""

import json
from typing import Any

from mcp.types import CallToolResult, TextContent, Tool


def with_compact_text(result: CallToolResult) -> CallToolResult:
    """The text repeats the structured answer, and the library's indentation adds half as much again."""
    if result.structured_content is None:
        return result
    text = json.dumps(result.structured_content, ensure_ascii=False, separators=(",", ":"))
    pictures = [block for block in result.content if not isinstance(block, TextContent)]
    return result.model_copy(update={"content": [TextContent(type="text", text=text), *pictures]})


def without_titles(tool: Tool) -> Tool:
    """pydantic gives every field a title, which only repeats its name."""
    update = {"input_schema": _untitled(tool.input_schema)}
    if tool.output_schema:
        update["output_schema"] = _untitled(tool.output_schema)
        update["output_schema"]["title"] = tool.output_schema["title"]
    return tool.model_copy(update=update)


def _untitled(schema: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in schema.items() if key != "title"}
    for section in kept.keys() & {"properties", "$defs"}:
        kept[section] = {name: _untitled(each) for name, each in kept[section].items()}
    return kept
