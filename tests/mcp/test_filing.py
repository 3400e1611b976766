"""A model gives what the yearly returns lack and writes their files, over real stdio."""

from examples.paper import Item, Party
from tests.books.returns.stated import ADDRESS, LUIS, NOA, SHOP
from tests.mcp.client import Stdio
from tests.papers import CLIENT, bill

YEAR = {"own_tax_id": CLIENT.tax_id, "year": 2026}


def test_the_tools_fill_a_form_in_and_write_its_file_inside_the_folders(office):
    landlord = Party("Luis Paz Mora", LUIS, ())
    office.add({"a.pdf": bill(issuer=landlord, irpf=19, items=[Item("Alquiler local", 90000)])})
    server, own = Stdio(office, office.folder, "--allow-decisions"), {"own_tax_id": CLIENT.tax_id}
    assert "is not ready" in server.error("export_return", output_path="a.180", form=180, **YEAR)
    server.call("set_payee", tax_id=LUIS, province="Lugo", **own)
    server.call("set_premises", tax_id=LUIS, reference=SHOP, floor="2", **ADDRESS, **own)
    assert "allowed" in server.error("export_return", output_path="../a.180", form=180, **YEAR)
    written = server.call("export_return", output_path="a.180", form=180, **YEAR)
    assert written["rows"][0]["details"] == ADDRESS | {
        "province": "27",
        "rate": "19.00",
        "reference": SHOP,
        "floor": "2",
    }
    assert len((office.folder / "a.180").read_bytes()) == 2 * 502
    pay = {"gross": 1000, "withheld": 100, "social_security": 65.5}
    server.call("record_payroll", employee=NOA, **pay, **YEAR)
    about = {"birth_year": 1990, "family": 2, "spouse": LUIS, "contract": 3, "disability": 1}
    server.call("set_payee", tax_id=NOA, **about, **own)
    (row,) = server.call("tax_return", form=190, **YEAR)["rows"]
    assert row["details"] == {n: str(v) for n, v in about.items()} | {"social_security": "65.50"}
