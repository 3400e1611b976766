"""Questions to a large index, through the real servers."""

import urllib.request
from itertools import cycle

from tests.benchmarks.filling import fill_large, tax_id
from tests.benchmarks.measure import median_ms, peak_megabytes, report
from tests.mcp.client import Stdio
from tests.office import Office, until
from tests.papers import bill

QUARTER = "2026-Q3"


def run(place, options):
    office = Office(place / "large")
    if not (done := office.place / "filled").exists():
        fill_large(office.folder, office.home, options.documents)
        done.touch()
    elif office.folder.exists():
        office.folder.rmdir()
    try:
        tools(Stdio(office, office.folder))
        office.close()
        screens(office)
    finally:
        office.close()
    (output := office.place / "all.csv").unlink(missing_ok=True)
    megabytes = peak_megabytes(office.command("export", office.folder, "--output", output))
    report("export of every row as CSV, peak memory", megabytes, "MB", 200)
    output.unlink()


def tools(server):
    def timed(what, target, tool, **arguments):
        report(what, median_ms(lambda: server.call(tool, **arguments)), "ms", target)

    taxpayers = cycle(map(tax_id, range(1, 53)))  # as many as one timing asks for

    def typical(tool="vat_summary", **asked):
        return median_ms(lambda: server.call(tool, own_tax_id=next(taxpayers), **asked), 51)

    report("vat_summary, a quarter, the first time for each", typical(quarter=QUARTER), "ms")
    report("vat_summary, a quarter", typical(quarter=QUARTER), "ms", 10)
    largest = {"own_tax_id": tax_id(0), "quarter": QUARTER}
    timed("vat_summary, a quarter of the largest taxpayer", 50, "vat_summary", **largest)
    history = {"from": "2017-01-01", "to": "2026-12-31"}
    report("vat_summary, a whole history, the first time for each", typical(**history), "ms")
    report("vat_summary, a whole history", typical(**history), "ms", 100)
    report(
        "tax_return, a 303 with no quarter filed",
        typical("tax_return", form="303", quarter=QUARTER),
        "ms",
    )
    for by in ("category", "party"):
        report(f"totals by {by}, a year", typical("totals", by=by, year=2025), "ms", 50)
    report("missing, a year", typical("missing", year=2025), "ms", 50)
    for tool in ("totals", "missing"):
        timed(
            f"{tool}, a year of the largest taxpayer", None, tool, own_tax_id=tax_id(0), year=2025
        )
    timed("scan_folder, first page", 100, "scan_folder", limit=200)
    last = server.call("scan_folder", folder=tax_id(199), limit=200)["next_cursor"]
    timed("scan_folder, a page near the end", 100, "scan_folder", limit=200, cursor=last)
    timed("index_status", 100, "index_status")
    timed("review_queue, everyone's", None, "review_queue")
    timed("clients_overview of 200", 1000, "clients_overview", quarter=QUARTER, limit=200)
    timed("  for a fourth quarter", 1000, "clients_overview", quarter="2025-Q4", limit=200)
    for what, query in {
        "a word in every document": {"query": "factura"},
        "two rare words": {"query": "articulo17 articulo4100"},
        "the start of a word": {"query": "tornill"},
        "a party and a quarter": {"party": "Bruma", "from": "2026-07-01", "to": "2026-09-30"},
        "a tax id": {"party": tax_id(1500)},
        "an amount": {"amount": 1210},
    }.items():
        timed(f"search_documents, {what}", 100, "search_documents", **query)


def screens(office):
    """A second folder holds one real file, since the large one has only rows."""
    (real := office.place / "real").mkdir(exist_ok=True)
    (real / "a.pdf").write_bytes(bill(total=1).pdf())
    document = office.json("scan", real)["documents"][0]["id"]
    address = office.start("review", office.folder, real).stdout.readline().strip()
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )
    until(lambda: browser.open(address).read())
    for what, path, target in (
        ("overview", f"/?quarter={QUARTER}", 200),
        ("a client's quarter", f"/client/{tax_id(7)}?quarter={QUARTER}", 200),
        ("the largest client's quarter", f"/client/{tax_id(0)}?quarter={QUARTER}", 200),
        ("review queue", "/review", 200),
        ("a document", f"/document/{document}", 200),
        ("search", "/search?q=tornillo", 200),
        ("unreadable files", "/files", 200),
        ("a page's picture", f"/document/{document}/page/1", 300),
    ):
        url = address.partition("/?")[0] + path
        report(f"screen: {what}", median_ms(lambda: browser.open(url).read(), 9), "ms", target)  # noqa: B023
