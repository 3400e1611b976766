import asyncio
import json
import os
import shutil
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import mcp
import pytest

from tests.mcp.client import Stdio
from tests.office import PROGRAM, Office, until
from tests.papers import CLIENT, OTHER, bill, plain_invoice
from tests.systems import WINE, needs_links, not_on_windows

OWN = {"own_tax_id": CLIENT.tax_id}
Q3 = OWN | {"quarter": "2026-Q3"}
SIX = {
    "scan_folder": {},
    "classify_document": {"path": "Álvarez Muñoz/nº 12.pdf"},
    "extract_invoice": {"path": "Álvarez Muñoz/nº 12.pdf", "response_format": "detailed"},
    "validate_tax_id": {"tax_id": "B12345674"},
    "vat_summary": {"own_tax_id": CLIENT.tax_id, "from": "2026-07-01", "to": "2026-09-30"},
    "export_csv": {"output_path": "all.csv"},
}
SOLE_TRADER = {"own_tax_id": "12345678Z"}
MORE = {
    "index_status": {},
    "view_document": {"path": "Álvarez Muñoz/nº 12.pdf"},
    "decisions": {},
    "add_client": {"tax_id": OTHER.tax_id, "name": "Nube"},
    "review_queue": Q3,
    "clients_overview": {},
    "tax_return": Q3 | {"form": "303"},
    "search_documents": {"query": "material", "amount": 121},
    "export_ledger": Q3 | {"output_path": "libros.xlsx"},
    "list_closes": {"own_tax_id": CLIENT.tax_id},
    "dismiss_blocker": Q3 | {"code": "no_sales"},
    "undo": {"number": 2},  # the dismissal
    "record_decision": {
        "path": "Álvarez Muñoz/nº 12.pdf",
        "fields": {"total": 121},
        "deductible": 50,
    },
    "lessons": {},
    "export_return": Q3 | {"form": "303", "output_path": "3T.303", "force": True},
    "client_profile": OWN,
    "list_filed": OWN | {"form": "303", "year": 2026},
    # These bear on other periods, so that the quarter's figures stay as they are.
    "set_profile": OWN | {"year": 2027, "prorrata": 80},
    "record_filed": OWN | {"form": "303", "quarter": "2026-Q1", "boxes": {"71": 0}},
    "record_payroll": OWN | {"quarter": "2026-Q1", "gross": 900, "withheld": 18, "people": 1},
    "set_payee": OWN | {"tax_id": OTHER.tax_id, "province": "Madrid"},
    "set_premises": OWN | {"tax_id": OTHER.tax_id, "reference": "none"},
    "enter": OWN | {"fields": {"issue_date": "2026-01-31", "total": 121, "vat_rate": 21}},
    "totals": Q3,
    "categories": {},
    "missing": Q3,
    "add_category": {"name": "toys", "account": "600", "code": "G01"},
    "export_unified_ledger": SOLE_TRADER | {"output_path": "irpf.xlsx", "quarter": "2026-Q3"},
    "try_accounting_export": Q3 | {"output_path": "trial", "format": "sage"},
    "export_accounting": Q3 | {"output_path": "sage", "format": "sage"},
    "load_accounts": OWN | {"path": "plan.csv", "dry_run": True},
    "load_clients": {"path": "clientes.csv", "dry_run": True},
}


def furnish(office):
    office.put("Álvarez Muñoz/nº 12.pdf", bill())
    office.inbox.add_client(CLIENT.tax_id, "Demo", activity="A036533")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    furnish(office := Office(tmp_path_factory.mktemp("served").resolve()))
    (office.place / "secret.pdf").write_bytes(bill("S-1").pdf())
    (office.folder / "link.pdf").symlink_to(office.place / "secret.pdf")
    (office.folder / "out").symlink_to(office.place)
    # Two names for one folder, as a mapped drive and its UNC name are, and a Windows code page.
    (drive := office.place / "Z").symlink_to(office.folder)
    named = office.folder if WINE else drive  # which makes no links
    yield office, Stdio(office, named, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    office.close()


def test_the_official_client_validates_every_tool_against_its_schema(office):
    async def session():
        arguments = [str(office.folder), "--allow-decisions", "--home", str(office.home)]
        async with mcp.Client(
            mcp.StdioServerParameters(
                command=str(Path(PROGRAM).with_stem("facturas-inbox-mcp")), args=arguments
            )
        ) as client:
            tools = (await client.list_tools()).tools
            return tools, {
                name: await client.call_tool(name, arguments)
                for name, arguments in (SIX | MORE).items()
            }

    furnish(office)
    office.put("clientes.csv", b"NIF;Nombre\n12345678Z;Ana Ejemplo\n")
    office.put("ana/nota.txt", b"Aviso")
    office.put("plan.csv", b"Cuenta;Nombre\n41000007;Ana\n")
    office.inbox.add_client("12345678Z", "Ana Ejemplo", ["ana"], activity="A05411")
    office.inbox.set_profile("12345678Z", 2026, income_tax="simplified", first_year=True)
    tools, results = asyncio.run(session())
    assert {tool.name for tool in tools} == set(results)
    assert all(
        tool.output_schema and len(tool.annotations.model_dump(exclude_none=True)) == 4
        for tool in tools
    )
    assert {name: result.content for name, result in results.items() if result.is_error} == {}
    summary = results["vat_summary"].structured_content
    assert (summary["net_vat"], summary["period"]) == (
        -21,
        {"from": "2026-07-01", "to": "2026-09-30"},
    )
    assert office.vat().net_vat == -10.5


def test_deciding_is_absent_unless_allowed_and_text_is_called_untrusted(served):
    _, server = served
    assert "no tool" in server.error("record_decision", **MORE["record_decision"])
    assert "no tool" in server.error("dismiss_blocker", code="no_sales", **Q3)
    refused = server.reply("prompts/get", name="close_quarter", arguments=Q3 | {"quarter": "Q9"})
    assert (refused["error"]["code"], "2026-Q3" in refused["error"]["message"]) == (-32602, True)
    assert "untrusted" in server.hello["instructions"]
    assert (
        "review_queue"
        in server.ask("prompts/get", name="close_quarter", arguments=Q3)["messages"][0]["content"][
            "text"
        ]
    )


@needs_links
def test_either_name_of_a_folder_gives_the_same_document(served):
    office, server = served
    found = [
        server.call("extract_invoice", path=str(root / "Álvarez Muñoz" / "nº 12.pdf"))
        for root in (office.place / "Z", office.folder)
    ]
    assert found[0] == found[1] and found[0]["path"].endswith("nº 12.pdf")


def test_outside_and_missing_paths_get_one_error(served):
    office, server = served
    paths = [
        "../secret.pdf",
        "link.pdf",
        "out/secret.pdf",
        str(office.place / "secret.pdf"),
        "absent.pdf",
        "../absent.pdf",
    ]
    assert len({server.error("extract_invoice", path=path) for path in paths}) == 1
    assert server.error("scan_folder", folder="..") == server.error("scan_folder", folder="absent")
    for path in ("../a.csv", "out/a.csv"):
        assert "allowed folders" in server.error("export_csv", output_path=path)


@pytest.mark.parametrize(
    ("tool", "arguments", "hint"),
    [
        (
            "vat_summary",
            {"own_tax_id": CLIENT.tax_id, "qarter": "2026-Q3"},
            "Did you mean 'quarter'",
        ),
        ("vat_summary", Q3 | {"quarter": "verano"}, "2026-Q3"),
        ("vat_summary", Q3 | {"own_tax_id": "B87654321"}, "should be 3"),
        ("vat_summary", {"quarter": "2026-Q3"}, "own_tax_id: Field required"),
        ("scan_folder", {"limit": "many"}, "limit: Input should be a valid integer"),
        ("scan_folder", {"limit": 201}, "200"),
        ("extract_invoice", {"path": "a\0b"}, "not a path"),
        ("export_csv", {"output_path": "a.exe"}, ".csv"),
    ],
)
def test_a_bad_call_says_how_to_mend_it(served, tool, arguments, hint):
    assert hint in served[1].error(tool, **arguments)


def test_a_new_file_is_read_when_it_is_asked_about(served):
    office, server = served
    office.put("new.txt", plain_invoice(7))
    assert server.call("classify_document", path="new.txt")["type"] == "invoice"


def test_a_large_inbox_gives_full_totals_in_a_short_answer(office):
    from tests.benchmarks.filling import fill_crowded

    inbox = fill_crowded(office, ours=1500, others=2000, scans=3000)
    summary = inbox.vat_summary(**Q3)
    assert (summary.soportado.documents, summary.excluded_counts) == (1500, {"unreadable": 3000})
    assert OTHER.tax_id not in summary.model_dump_json()
    # A token is over 2.5 characters even in paths and figures.
    assert (
        max(
            len(answer.model_dump_json(indent=2))
            for answer in (summary, inbox.scan_folder(), inbox.tax_return(303, **Q3))
        )
        < 20_000 * 2.5
    )


@pytest.mark.parametrize(
    "ending", ["stdin", pytest.param("sigterm", marks=not_on_windows("has no SIGTERM to catch"))]
)
def test_the_demo_server_answers_and_leaves_cleanly(office, ending):
    server = Stdio(office, "--demo", env=os.environ | {"TMPDIR": str(office.folder)})
    assert until(lambda: server.call("vat_summary", **Q3)["net_vat"] == 243)
    server.process.stdin.close() if ending == "stdin" else server.process.terminate()
    assert (
        server.process.wait(60),
        server.process.stdout.read(),
        list(office.folder.iterdir()),
    ) == (0, "", [])
    server.process.stdin = None


@pytest.mark.skipif(not shutil.which("mcp-inspector"), reason="the MCP inspector is not installed")
@pytest.mark.parametrize("tool", SIX)
def test_the_inspector_calls_each_tool(office, tool):
    furnish(office)
    pairs = [
        word for name, value in SIX[tool].items() for word in ("--tool-arg", f"{name}={value}")
    ]
    server = ["-e", f"FACTURAS_HOME={office.home}", PROGRAM, "serve", office.folder]
    done = subprocess.run(
        ["mcp-inspector", "--cli", *server, "--method", "tools/call", "--tool-name", tool, *pairs],
        capture_output=True,
        timeout=120,
    )
    assert json.loads(done.stdout)["structuredContent"], done.stderr


def test_http_needs_its_token_and_checks_host_and_origin(office):
    def status(**headers):
        hello = {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"},
        }
        body = json.dumps(
            {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        ).encode()
        headers |= {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                urllib.request.Request(address, body, headers)
            ) as response:
                return response.status
        except urllib.error.HTTPError as error:
            return error.code

    process = office.start("serve", office.folder, "--http", "--port", "0")
    address, token = (
        process.stdout.readline().strip(),
        process.stdout.readline().partition(": ")[2].strip(),
    )
    assert address.startswith("http://127.0.0.1:")
    assert [status(), status(Authorization="Bearer wrong"), status(Authorization=token)] == [
        401,
        401,
        200,
    ]
    assert [
        status(Authorization=token, Host="evil.example"),
        status(Authorization=token, Origin="http://evil.example"),
    ] == [421, 403]
    assert (
        "--allowed-host"
        in office.run("serve", office.folder, "--http", "--host", "0.0.0.0", status=2).stderr
    )
