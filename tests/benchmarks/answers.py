"""Questions to a large index, through the real servers."""

import time
import urllib.request
from itertools import cycle
from statistics import median

from tests.benchmarks.filling import large_office, tax_id
from tests.benchmarks.measure import median_ms, peak_megabytes, report
from tests.mcp.client import Stdio
from tests.office import until
from tests.papers import bill

QUARTER = "2026-Q3"
OF_THE_OFFICE = [
    *("/review", "/search?q=tornillo", "/files", "/history", "/enter", "/categories"),
    *("/rates", "/folders", "/clients/new"),
]
QUARTERLY = ["", "/form/303", "/form/303/filed", "/form/111", "/form/115", "/form/349", "/form/130"]
QUARTERLY += ["/close", "/totals", "/missing", "/downloads", "/left-out", "/payroll"]
YEARLY = ["/year", "/form/390", "/form/347", "/form/190", "/form/180", "/totals", "/profile"]
YEARLY += ["/payees", "/premises"]
OF_A_CLIENT = [f"{path}?quarter={QUARTER}" for path in QUARTERLY]
OF_A_CLIENT += [f"{path}?year=2025" for path in YEARLY]


def run(place, options):
    office = large_office(place, options)
    try:
        tools(server := Stdio(office, office.folder))
        overviews(server, office)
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
    for what, query in {
        "a word in every document": {"query": "factura"},
        "two rare words": {"query": "articulo17 articulo4100"},
        "the start of a word": {"query": "tornill"},
        "a party and a quarter": {"party": "Bruma", "from": "2026-07-01", "to": "2026-09-30"},
        "a tax id": {"party": tax_id(1500)},
        "an amount": {"amount": 1210},
    }.items():
        timed(f"search_documents, {what}", 100, "search_documents", **query)


def overviews(server, office):
    """The server keeps a client's row until its books change, so the first time stands apart."""

    def asked(quarter):
        start = time.perf_counter()
        server.call("clients_overview", quarter=quarter, limit=200)
        return (time.perf_counter() - start) * 1000

    first = [asked(quarter) for quarter in ("2026-Q1", "2026-Q2", QUARTER)]
    report("clients_overview of 200, a quarter's first time", median(first), "ms", 200)
    report("  a fourth quarter's", asked("2025-Q4"), "ms", 200)
    later = []
    for n in range(1, 6):
        office.inbox.set_profile(tax_id(n), 2026, contact=str(time.time_ns()))
        later.append(asked(QUARTER))
    report("  after a change to one client", median(later), "ms", 200)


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
    site = address.partition("/?")[0]

    def timed(what, addresses, target=200):
        """Each time with the next address, so that nothing kept from the last one helps."""
        turn = cycle(addresses)
        took = median_ms(lambda: browser.open(site + next(turn)).read(), 9)
        report(f"screen: {what}", took, "ms", target)

    quarters = [f"{year}-Q{n}" for year in (2022, 2023, 2024) for n in (1, 2, 3, 4)]
    timed("the clients, a quarter's first time", [f"/?quarter={each}" for each in quarters])
    for path in OF_THE_OFFICE:
        timed(path, [path])
    timed("a document", [f"/document/{document}"])
    timed("a page's picture", [f"/document/{document}/page/1"], 300)
    for path in OF_A_CLIENT:
        timed(f"client{path}", [f"/client/{tax_id(n)}{path}" for n in range(1, 13)])
    for path in OF_A_CLIENT[:2]:
        timed(f"the largest client{path}", [f"/client/{tax_id(0)}{path}"])
