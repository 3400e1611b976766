"""What a model needs to be a second pair of eyes, and what it costs. All over real stdio."""

import asyncio
import base64
import csv
import io
import json

import pytest
from PIL import Image

import facturas
from examples.paper import Party
from facturas.mcp.server import build_server
from tests.benchmarks.filling import tax_id
from tests.mcp.client import Stdio
from tests.office import Office
from tests.papers import CLIENT, OTHER, bill

OWN = {"own_tax_id": CLIENT.tax_id}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Four suppliers pass the threshold of modelo 347, and four do not."""
    office = Office(tmp_path_factory.mktemp("assisting").resolve())
    files = {"ours/doubt.pdf": bill("D-1", total=99900), "new/x.pdf": bill(recipient=OTHER)}
    for party in range(8):
        issuer = Party(f"Proveedor {'ABCDEFGH'[party] * 3}, S.L.", tax_id(party))
        for month in range(5, 9):
            cents = 90000 if party < 4 else 9000
            files[f"ours/{party}-{month}.pdf"] = bill(
                f"F-{month}", cents, f"2026-0{month}-10", issuer
            )
    office.add(files).add_client(CLIENT.tax_id, "Demo", ["ours"])
    office.inbox.sync()
    (office.place / "apart").mkdir()
    facturas.Inbox([office.place / "apart"], office.home).add_client(tax_id(99), "Secret", ["."])
    (office.folder / "out").symlink_to(office.place)
    yield office, Stdio(office, office.folder, "--allow-decisions")
    office.close()


def cost(result):
    return len(json.dumps(result, ensure_ascii=False, separators=(",", ":")))


def test_a_page_comes_as_a_picture_beside_its_options(served):
    result = served[1].ask("tools/call", name="view_document", arguments={"path": "ours/doubt.pdf"})
    text, image = result["content"]
    assert json.loads(text["text"]) == (seen := result["structuredContent"])
    picture = Image.open(io.BytesIO(base64.b64decode(image["data"])))
    assert (image["mimeType"], picture.format) == ("image/jpeg", "JPEG")
    assert "total_math" in [check["id"] for check in seen["failed_checks"]]
    assert seen["options"]["invoice_number"][0]["value"] == "D-1"
    assert "allowed folders" in served[1].error("view_document", path="out/home/config.toml")


def test_a_concise_347_has_its_rows_and_counts_in_a_few_thousand_characters(served):
    def draft(**more):
        arguments = OWN | {"form": "347", "year": 2026} | more
        return served[1].ask("tools/call", name="tax_return", arguments=arguments)

    whole, concise = draft(response_format="detailed"), draft(response_format="concise")
    assert cost(concise) < 6000 < cost(whole) / 3
    full, short = whole["structuredContent"], concise["structuredContent"]
    assert (len(short["rows"]), short["excluded_counts"]["under_threshold"]) == (4, 16)
    assert short["omitted"] == ["documents", "excluded"]
    changed = {name for name in full if full[name] != short[name]}
    assert changed - {"index"} == {"omitted", "documents", "excluded"}
    row = short["rows"][0]["id"]
    assert len(draft(response_format="concise", box=row)["structuredContent"]["documents"]) == 4


def test_a_347_is_short_unasked_and_its_cursor_leads_to_every_document(served):
    asked = OWN | {"form": "347", "year": 2026}
    reply = served[1].ask("tools/call", name="tax_return", arguments=asked)
    first, whole = reply["structuredContent"], served[1].call("tax_return", **asked, limit=200)
    assert len(reply["content"][0]["text"]) < 5000 and first["rows"] == whole["rows"]
    rest = served[1].call("tax_return", **asked, cursor=first["next_cursor"])
    assert all(first[name] + rest[name] == whole[name] for name in ("documents", "excluded"))


def test_concise_rows_are_still_paged(served):
    asked = OWN | {"form": "347", "year": 2026, "limit": 3, "response_format": "concise"}
    first = served[1].call("tax_return", **asked)
    last = served[1].call("tax_return", **asked, cursor=first["next_cursor"])
    assert (len(first["rows"]), len(last["rows"]), last["next_cursor"]) == (3, 1, None)


def test_a_concise_summary_and_303_have_figures_and_labels(served):
    asked = OWN | {"quarter": "2026-Q3", "response_format": "concise"}
    summary = served[1].call("vat_summary", **asked)
    assert (summary["net_vat"], summary["included"], summary["excluded"]) == (-1663.2, [], [])
    assert summary["excluded_counts"] == {"needs_review": 1}
    draft = served[1].call("tax_return", form="303", **asked)
    assert (draft["boxes"]["45"], draft["labels"]["45"]) == (1663.2, "Total deductible")


def test_a_taxpayers_month_is_exported_and_searched(served):
    office, server = served
    asked = {"own_tax_id": "demo", "month": "2026-08"}
    written = server.call("export_csv", output_path="august.csv", **asked)
    with open(office.folder / "august.csv", encoding="utf-8-sig") as file:
        days = [row["issue_date"] for row in csv.DictReader(file, delimiter=";")]
    assert (days, written["excluded_counts"]) == (["2026-08-10"] * 8, {"needs_review": 1})
    (found,) = server.call("search_documents", **asked, response_format="concise")["sums"]
    assert (found["documents"], found["base_amount"]) == (8, 3960)
    assert "one period" in server.error("export_csv", output_path="b.csv", year=2026, **asked)


def test_decisions_are_listed_and_undone(served):
    _, server = served
    number = server.call("record_decision", path="new/x.pdf", exclude=True)["decision"]["number"]
    assert server.call("undo", number=number)["decision"]["undone"].endswith(" mcp")
    (listed,) = server.call("decisions")["decisions"]
    assert (listed["number"], listed["state"]) == (number, "undone")
    assert "already undone" in server.error("undo", number=number)


def test_a_client_is_registered_only_inside_the_allowed_folders(served):
    office, server = served
    nube = {"tax_id": OTHER.tax_id, "name": "Nube"}
    outside = ("..", "out", "../apart", "../absent", str(office.home))
    assert len({server.error("add_client", **nube, folders=[f]) for f in outside}) == 1
    assert "Secret" not in server.error("add_client", tax_id=tax_id(99), activity="A036533")
    assert server.call("add_client", **nube, folders=["new"])["folders"] == [
        str(office.folder / "new")
    ]


def test_a_server_that_names_no_folder_cannot_be_given_new_ones(office):
    office.inbox.sync()
    (office.place / "apart").mkdir()
    server = build_server(facturas.Inbox(None, office.home), allow_decisions=True)
    arguments = {"tax_id": OTHER.tax_id, "name": "Nube", "folders": [str(office.place / "apart")]}
    assert asyncio.run(server.call_tool("add_client", arguments)).is_error
    assert facturas.Inbox(None, office.home).folders == [str(office.folder)]


def test_the_tools_that_decide_come_only_when_allowed(office):
    def tools(allowed):
        return {t.name: t for t in asyncio.run(build_server(office.inbox, allowed).list_tools())}

    plain, every = tools(False), tools(True)
    assert {"decisions", "undo", "add_client", "record_decision"} <= every.keys() - plain.keys()
    assert every["decisions"].annotations.read_only_hint
    assert not every["undo"].annotations.read_only_hint
    assert all("export" in name or t.annotations.read_only_hint for name, t in plain.items())
