"""A client's year as invoices, for the tests of the 303 and the 390."""

from examples.paper import Item, Party
from tests.papers import CLIENT, bill, sale

ID = CLIENT.tax_id
QUARTERS = ("2026-Q1", "2026-Q2", "2026-Q3", "2026-Q4")
DAYS = ("2026-02-10", "2026-05-12", "2026-08-14", "2026-11-16")
PATIENT = Party("Ana Ficticia", "99900006N")


def sales(euros=10_000, days=DAYS):
    return {f"v{n}.pdf": sale(f"V-{n}", euros * 100, day=day) for n, day in enumerate(days, 1)}


def purchase(name, euros, day, **changes):
    return {f"{name}.pdf": bill(name.upper(), round(euros * 100), day, **changes)}


def exempt_sale(name, euros, day):
    notes = ["Operación exenta de IVA, artículo 20.Uno.3 de la Ley 37/1992"]
    return {f"{name}.pdf": sale(name.upper(), euros * 100, PATIENT, day=day, rate=0, notes=notes)}


def year_with_credit():
    """Each quarter charges 2,100, and bears 1,400, 2,600, 1,900 and 2,250."""
    machine = [Item("Maquinaria de envasado", 800_000, 21)]
    return {
        **sales(),
        **purchase("c-1", 6_000, DAYS[0]),  # 1,260
        **purchase("c-2", 1_400, DAYS[0], rate=10),  # 140
        **purchase("c-3", 4_238.10, DAYS[1]),  # 890
        **purchase("c-4", 300, DAYS[1], rate=10),  # 30
        **purchase("m-1", 8_000, DAYS[1], items=machine),  # 1,680
        **purchase("c-5", 9_047.62, DAYS[2]),  # 1,900
        **purchase("c-6", 10_714.28, DAYS[3]),  # 2,250
    }


def boxes(result, *names):
    return [result.boxes.get(name) for name in names]


def said(result):
    return {each.code: each.detail for each in result.assumptions}


def held(result):
    return {blocker.code: blocker.detail for blocker in result.blockers}


def filed(inbox, period, boxes):
    """Boxes as they are typed: `71=-500 87=0`."""
    when = {"quarter" if "Q" in period else "month": period}
    inbox.record_filed("303", ID, dict(pair.split("=") for pair in boxes.split()), **when)
