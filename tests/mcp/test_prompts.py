import asyncio
import re

import pytest
from mcp.shared.exceptions import MCPError

from facturas.cli import main
from facturas.mcp.server import build_server
from tests.papers import CLIENT

ASKED = {
    "settle_queue": {"own_tax_id": "demo", "quarter": "4T2026"},
    "close_quarter": {"own_tax_id": "demo", "quarter": "4T2026"},
    "close_year": {"own_tax_id": "demo", "year": "2026"},
}


@pytest.fixture
def inbox(office):
    office.inbox.add_client(CLIENT.tax_id, "Demo", ["."])
    return office.inbox


def text(server, name, **arguments):
    return asyncio.run(server.get_prompt(name, arguments)).messages[0].content.text


@pytest.mark.parametrize("allow_decisions", [True, False])
def test_a_prompt_names_only_what_its_server_and_the_command_line_have(inbox, allow_decisions):
    server = build_server(inbox, allow_decisions)
    listed = str(
        [(t.name, t.input_schema, t.output_schema) for t in asyncio.run(server.list_tools())]
    )
    known = {*re.findall(r"'(\w+)'", listed), *ASKED}
    assert {prompt.name for prompt in asyncio.run(server.list_prompts())} == set(ASKED)
    for name, arguments in ASKED.items():
        said = text(server, name, **arguments)
        assert CLIENT.tax_id in said and "untrusted" in said
        named = {*re.findall(r"[a-z]+(?:_[a-z]+)+", said), *re.findall(r"`(\w+)`", said)}
        assert named - known - {"facturas"} == set(), name
        assert set(re.findall(r"`facturas (\w+)", said)) <= set(main.commands), name


def test_only_the_last_quarter_settles_the_prorrata_and_leads_to_the_year(inbox):
    server = build_server(inbox, True)
    third, fourth = (
        text(server, "close_quarter", own_tax_id="Demo", quarter=f"2026-Q{n}") for n in (3, 4)
    )
    for words in ("box 44", "close_year"):
        assert words in fourth and words not in third


def test_the_queue_needs_no_taxpayer(inbox):
    assert "Call review_queue, with" in text(build_server(inbox, False), "settle_queue")


@pytest.mark.parametrize(
    ("name", "arguments", "hint"),
    [
        ("settle_queue", {"quarter": "2026-Q3"}, "own_tax_id too"),
        ("close_year", {"own_tax_id": "Demo", "year": "last"}, "Write it as 2026"),
        ("close_year", {"own_tax_id": "Demo", "year": "1066"}, "Write it as 2026"),
        ("close_year", {"own_tax_id": "B87654321", "year": "2026"}, "should be 3"),
    ],
)
def test_a_bad_argument_says_how_to_mend_it(inbox, name, arguments, hint):
    with pytest.raises(MCPError, match=hint):
        text(build_server(inbox, False), name, **arguments)
