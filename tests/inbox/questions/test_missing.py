import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import facturas
from examples import make_office
from examples.paper import Party
from facturas.domain.errors import UsageError
from tests import workbooks
from tests.mcp.client import Stdio
from tests.papers import CLIENT, OTHER, SUPPLIER, bill, sale, text, zipped
from tests.statements import SAVINGS, Move, statement

OWN, Q3 = CLIENT.tax_id, "2026-Q3"
LANDLORD = Party("Locales {0} <b>Sol</b>, S.L.", "B99900235")
RENTS = {
    f"c/alquiler {m}.pdf": bill(f"A-{m}", 60000, f"2026-{m:02}-01", LANDLORD, irpf=19)
    for m in (4, 5, 6, 7, 9)
}
TICKET = """Gasolinera Quimera, S.L.
CIF B99900029
FACTURA SIMPLIFICADA
Número: T-77
Fecha: 12/07/2026

Base imponible 50,00
IVA 21% 10,50
Total 60,50
""".encode()
IMPORT = f"""Shenzhen Imaginary Ltd.
1 Example Road, Shenzhen, China

COMMERCIAL INVOICE
Invoice number: SZ-501
Date: 20/07/2026

Bill to: {CLIENT.name}
VAT: ES{OWN}

Goods: 200 lamps, Incoterms FOB Shenzhen
Subtotal 2.000,00 EUR
Total 2.000,00 EUR
""".encode()
BANK = statement(
    *(Move(f"2026-{m:02}-03", -61200, "COREB99900235 ALQUILER") for m in (7, 8, 9)),
    Move("2026-07-12", -6050, "GASOLINERA QUIMERA", "12"),
    Move("2026-07-20", -31000, "AEAT MODELO 303"),
    Move("2026-08-21", -24200, "MADERAS\x1b[31m PEÑA SL"),
)


def found(answer):
    return [(item.code, item.party, item.month) for item in answer.items]


def notes(answer):
    return [note.code for note in answer.notes]


def client_with(office, files):
    (office.folder / "c").mkdir(exist_ok=True)
    office.inbox.add_client(OWN, CLIENT.name, ["c"])
    return office.add(files)


def test_everything_that_a_quarter_lacks_and_the_message(office, run):
    listed = [
        ("Fecha", "Nº factura", "Proveedor", "NIF", "Base imponible", "Cuota IVA", "Total"),
        ("15/08/2026", "F-1", SUPPLIER.name, SUPPLIER.tax_id, "100,00", "21,00", "121,00"),
        ("18/09/2026", "F-9", SUPPLIER.name, SUPPLIER.tax_id, "300,00", "63,00", "363,00"),
    ]
    inbox = client_with(
        office,
        RENTS
        | {f"c/V-{n}.pdf": sale(f"V-{n}", 1000 * n) for n in (1, 2, 4)}
        | {"c/F-1.pdf": bill(), "c/facturas recibidas.csv": workbooks.csv(*map(";".join, listed))}
        | {"c/tique.txt": TICKET, "c/china.txt": IMPORT, "c/banco/TT300926.017": BANK}
        | {"c/secreto/luz.pdf": b"%PDF-1.4 cut", "c/copia.zip": zipped({"banco.n43": BANK})},
    )
    answer = inbox.missing(OWN, Q3)
    assert found(answer) == [
        ("regular_supplier", LANDLORD.tax_id, "2026-08"),
        ("numbering_gap", None, "2026-08"),
        ("unread", None, None),
        ("no_customs", None, "2026-07"),
        ("ticket", OTHER.tax_id, "2026-07"),
        ("listed_only", SUPPLIER.tax_id, "2026-09"),
        ("bank_debit", LANDLORD.tax_id, "2026-08"),
        ("bank_debit", None, "2026-08"),
    ]
    assert (answer.items[4].vat_amount, [note.code for note in answer.notes]) == (
        10.5,
        ["set_aside"],
    )
    assert "would deduct 10.50 of IVA" in answer.items[4].detail
    assert answer.message == MESSAGE
    spanish = inbox.speaking("es").missing("Gestoría Demo", Q3)
    assert (spanish.message, "no hay factura de agosto" in spanish.items[0].detail) == (
        MESSAGE,
        True,
    )

    first = inbox.missing(OWN, Q3, limit=5)
    rest = inbox.missing(OWN, Q3, limit=5, cursor=first.next_cursor)
    assert (first.items + rest.items, first.total_items, first.message) == (
        answer.items,
        8,
        MESSAGE,
    )
    assert {item.month for item in inbox.missing(OWN, month="2026-09").items} == {"2026-09", None}

    command = "missing", office.folder, "--own-tax-id", OWN
    assert run(*command, "--quarter", Q3).endswith(MESSAGE + "\n")
    printed = json.loads(run(*command, "--from", "1/7/2026", "--to", "30/9/2026", "--json"))
    tool = Stdio(office, office.folder).call("missing", own_tax_id=OWN, quarter=Q3)
    assert printed["items"] == tool["items"] == answer.model_dump()["items"]
    assert list(printed)[-1] == "message"


MESSAGE = """Buenos días:

Estamos preparando la contabilidad del tercer trimestre de 2026 y nos faltan algunos documentos. \
¿Podría enviárnoslos cuando pueda, por favor?

Ventas:
- La factura que va entre la V-2 y la V-4.

Facturas de proveedores:
- Locales {0} <b>Sol</b>, S.L.: agosto de 2026.
- Suministros Ficticios, S.L.: factura F-9, del 18/09/2026, de 363,00 €.

El documento de aduana (DUA) de estas compras:
- Shenzhen Imaginary Ltd.: factura SZ-501, del 20/07/2026.

Las facturas de estos cargos del banco:
- 21/08/2026, 242,00 €: MADERAS [31m PEÑA SL

Si puede, pida factura completa a su nombre de estos tiques:
- Gasolinera Quimera, S.L.: el del 12/07/2026, de 60,50 € (10,50 € de IVA a deducir).

De nuevo estos archivos:
- «luz.pdf», que no podemos abrir.

Si alguno no existe o no es del negocio, basta con que nos lo diga.

Muchas gracias y un saludo."""


def test_it_needs_one_period(office):
    for period in ({}, {"quarter": Q3, "year": 2026}):
        with pytest.raises(UsageError, match="one period"):
            office.inbox.missing(OWN, **period)


def test_an_invoice_in_the_queue_or_booked_later_is_not_asked_for(office):
    august = bill("A-8", 60000, "2026-08-01", LANDLORD, irpf=19)
    inbox = client_with(office, RENTS | {"c/v.pdf": sale(), "c/8.pdf": replace(august, total=1)})
    assert office.codes() == {"8.pdf": "needs_review"}
    assert found(inbox.missing(OWN, Q3)) == []
    office.add({"c/8.pdf": august}).record_decision("c/8.pdf", received="2026-11-20")
    answer = inbox.missing(OWN, Q3)
    assert (found(answer), notes(answer)) == ([], ["no_statement"])
    assert "no necesitamos nada más" in answer.message


def test_no_sales_until_it_is_dismissed_and_never_for_a_retailer(office):
    inbox = client_with(office, {"c/a.pdf": bill(), "c/t.txt": TICKET})
    ticket = ("ticket", OTHER.tax_id, "2026-07")
    assert found(inbox.missing(OWN, Q3)) == [ticket, ("no_sales", None, None)]
    assert found(inbox.missing(OWN, month="2026-08")) == [("no_sales", None, "2026-08")]
    inbox.set_profile(OWN, 2026, scheme="surcharge")
    assert found(inbox.missing(OWN, Q3)) == []
    inbox.set_profile(OWN, 2026, scheme="general")
    inbox.dismiss_blocker("no_sales", OWN, quarter=Q3)
    assert found(inbox.missing(OWN, Q3)) == [ticket]


def test_sales_that_may_be_in_a_waiting_sheet_are_not_asked_for(office):
    sheet = workbooks.csv("Fecha;Importe", "03/08/2026;121,00", "04/08/2026;242,00")
    inbox = client_with(office, {"c/a.pdf": bill(), "c/hoja.csv": sheet})
    assert (office.codes(), inbox.missing(OWN, Q3).counts) == ({"hoja.csv": "needs_review"}, {})
    answer = office.add({"c/hoja.csv": workbooks.csv("ventas 121")}).missing(OWN, Q3)
    assert answer.counts == {"unread": 1, "no_sales": 1}
    assert "spreadsheet that waits" in answer.items[1].detail
    assert "no necesitamos nada más" in answer.message


def test_a_year_names_the_quarter_whose_sales_are_missing(office):
    files = {f"c/v{n}.pdf": sale(f"V-{n}", day=f"2025-{m}-10") for n, m in ((1, "02"), (2, "08"))}
    answer = client_with(office, files | {"c/a.pdf": bill(day="2025-05-05")}).missing(
        OWN, year=2025
    )
    assert [item.detail for item in answer.items] == [
        "There are no sales for the second quarter of 2025."
    ]


def test_a_statement_is_no_invoice_and_a_damaged_one_holds_back_no_return(office):
    files = {"c/v.pdf": sale(), "c/a.n43": BANK, "c/b.q43": BANK[:400], "c/foto.png": b""}
    inbox = client_with(office, files)
    inbox.record_decision("c/foto.png", exclude=True)
    summary, answer = office.vat(), inbox.missing(OWN, Q3)
    assert (summary.ready, summary.not_invoices, summary.soportado.documents) == (True, 2, 0)
    assert answer.counts == {"unread": 1, "bank_debit": 5}
    assert "El extracto «b.q43», descargado otra vez" in answer.message
    office.assert_as_if_rebuilt()
    for name in ("c/a.n43", "c/b.q43"):
        inbox.record_decision(name, exclude=True)
    assert found(inbox.missing(OWN, Q3)) == []


def test_what_the_office_can_mend_is_not_asked_of_the_client(office):
    office.configure(max_file_mb=0.01)
    inbox = client_with(office, {"c/v.pdf": sale(), "c/grande.txt": text("x " * 9000)})
    answer = inbox.missing(OWN, Q3)
    assert "over the limit" in answer.items[0].detail
    assert "grande" not in answer.message


def test_days_and_accounts_that_were_not_checked_are_named(office):
    july = statement(last="2026-07-31")
    files = {"c/v.pdf": sale(), "c/a.n43": july, "c/b.n43": statement(number=SAVINGS, money=840)}
    assert [note.detail for note in client_with(office, files).missing(OWN, Q3).notes] == [
        "The account ending in 1234 has no statement from 2026-08-01 to 2026-09-30.",
        "The account ending in 5678 is not in euros, and was not checked.",
    ]


def test_a_client_is_never_shown_anothers_debits_or_files(office):
    theirs = statement(Move("2026-08-21", -777, "AJENO"), number=SAVINGS, holder="HOSTELERIA NUBE")
    ours = statement(Move("2026-08-21", -555, "PROPIO"))
    files = {"c/v.pdf": sale(), "c/a.n43": ours, "d/a.n43": theirs, "d/roto.pdf": b"%PDF-"}
    inbox = office.add(files | {"d/f.pdf": bill(recipient=OTHER)})
    answer = inbox.missing(OWN, Q3)
    assert [item.amount for item in answer.items if item.code == "bank_debit"] == [5.55]
    assert notes(answer) == ["other_holder", "not_registered"]
    inbox.add_client(OWN, CLIENT.name, ["c"])
    assert found(answer := inbox.missing(OWN, Q3)) == [("bank_debit", None, "2026-08")]
    assert notes(answer) == []


def test_a_long_list_is_cut_in_the_message_to_what_is_worth_most(office):
    moves = [Move("2026-08-03", -100 * n, f"TIENDA {n} " + "X" * 99) for n in range(1, 14)]
    inbox = client_with(office, {"c/v.pdf": sale(), "c/a.n43": statement(*moves)})
    lines = [line for line in inbox.missing(OWN, Q3).message.split("\n") if line[:1] == "-"]
    assert (len(lines), lines[-1]) == (11, "- Y 3 más, que le detallaremos aparte.")
    assert "4,00 €" in lines[0]
    assert max(map(len, lines)) < 100


def test_the_example_office_lacks_nothing_until_papers_are_taken_away(office):
    source = Path(make_office.__file__).parent / "office"
    shutil.copy(source / "clientes.csv", office.place)
    papers = (path for path in (source / "clientes").rglob("*") if path.is_file())
    office.add({path.relative_to(source / "clientes"): path.read_bytes() for path in papers})
    inbox = facturas.Inbox([office.place], office.home)
    inbox.load_clients(office.place / "clientes.csv", 2026)
    inbox = office.inbox
    marta, bar = make_office.ARCHITECT.tax_id, make_office.BAR.tax_id
    others = make_office.FIRM, make_office.RETAILER, make_office.ACADEMY
    for tax_id in (marta, bar, *(party.tax_id for party in others)):
        assert found(inbox.missing(tax_id, year=2026)) == []
    for name in ("compras/3T/A-08.pdf", "ventas/2T/2026-02.pdf"):
        (office.folder / "Marta Ejemplo" / name).unlink()
    (office.folder / "Bar La Quimera/ventas/3T/caja.xlsx").unlink()
    assert found(inbox.missing(marta, Q3)) == [
        ("regular_supplier", make_office.LANDLORD.tax_id, "2026-08"),
        ("numbering_gap", None, "2026-08"),
    ]
    assert found(inbox.missing(bar, Q3)) == [("no_sales", None, None)]
