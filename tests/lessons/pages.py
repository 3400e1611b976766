"""Short invoices in plain text, with whatever captions a test needs."""

from examples.paper import money
from tests.papers import CLIENT, SUPPLIER


def page(
    head="Zarvel: F-1 / Fecha: 15/08/2026",
    base=10000,
    title="FACTURA",
    seller=f"{SUPPLIER.name} / CIF {SUPPLIER.tax_id}",
    buyer=f"Cliente: {CLIENT.name} / NIF {CLIENT.tax_id}",
    total="Total factura",
    off=0,
    foot="",
):
    """` / ` is a new line. `off` is by how much the printed total is wrong."""
    tax = base * 21 // 100
    sums = f"Base {money(base)} / IVA 21% {money(tax)} / {total} {money(base + tax + off)} / {foot}"
    return "\n\n".join([seller, f"{title} / {head}", buyer, sums]).replace(" / ", "\n").encode()


def odd(n, day="15/08/2026", **changes):
    """Its number stands under a caption that no lexicon knows."""
    return page(f"Fecha: {day} / Obra: Norte / Zarvel: {n}", **{"base": 10000 * n} | changes)
