"""Writes the two example inboxes. Every name and id is invented.

Run it from the repository's root: python -m examples.make_inboxes
"""

from datetime import date
from pathlib import Path

import pypdfium2

from examples.paper import HEIGHT, WIDTH, Bill, Item, Mark, Party, Picture, lines, pdf

STUDIO = Party(
    "Estudio Ficticio Almendro, S.L.", "B87654323", ("Calle del Ejemplo, 7", "28010 Madrid")
)
BREZO = Party(
    "Almacenes Brezo Ficticio, S.L.",
    "B99900011",
    ("Polígono Inventado, nave 4", "47012 Valladolid"),
)
NUBE = Party("Hostelería Nube, S.L.", "B99900029", ("Plaza Imaginaria, 3", "37002 Salamanca"))
QUIMERA = Party(
    "Envases Quimera, S.A.", "A99900052", ("Avenida de la Fábula, 90", "50014 Zaragoza")
)
PETROL = Party("Gasolinera Espejismo, S.L.", "B99900094", ("Ctra. de Ninguna Parte, km 8",))
LAWYER = Party("Laura Modelo Sanz", "99900006N", ("Paseo de la Prueba, 21", "28046 Madrid"))


def scanned(page: list[Mark]) -> bytes:
    image = (
        pypdfium2.PdfDocument(pdf(page))[0]
        .render(2)
        .to_pil()
        .convert("L")
        .rotate(0.6, fillcolor=255)
    )
    return pdf([Picture(0, 0, WIDTH, HEIGHT, image.point(lambda grey: grey // 86 * 127))])


def _rows(y: float, *rows: tuple[str, str]) -> list[Mark]:
    return [
        m
        for n, (a, b) in enumerate(rows)
        for m in (Mark(50, y + 18 * n, a), Mark(500, y + 18 * n, b, right=True))
    ]


def demo() -> dict[str, bytes]:
    """In 2026-Q3: 504.00 charged, 261.00 deductible, 243.00 to pay."""
    paper = Party("Papelería Muñoz Ficticia, S.L.", "B12345674")
    catering = Party(
        "Catering El Espejo, S.L.", "B99900037", ("Calle de los Supuestos, 5", "28012 Madrid")
    )
    computers = Party("Informática Utopía, S.L.", "B99900060")
    bills = {
        "ventas/2026-014 Hostelería Nube": Bill(
            "2026-014",
            date(2026, 7, 10),
            STUDIO,
            NUBE,
            [Item("Diseño de la identidad visual", 240000)],
        ),
        "compras/papelería julio": Bill(
            "PM-0455",
            date(2026, 7, 14),
            paper,
            STUDIO,
            [Item("Silla de oficina", 25000)],
            layout="grid",
        ),
        "compras/papelería abono": Bill(
            "R-0031",
            date(2026, 8, 3),
            paper,
            STUDIO,
            [Item("Devolución: silla de oficina", -25000)],
            "FACTURA RECTIFICATIVA",
            details=[("Factura rectificada", "PM-0455")],
            layout="grid",
        ),
        "compras/asesoría": Bill(
            "2026/88",
            date(2026, 9, 1),
            LAWYER,
            STUDIO,
            [Item("Asesoramiento mercantil", 100000)],
            irpf=15,
        ),
        "compras/catering": Bill(
            "C-1207",
            date(2026, 9, 18),
            catering,
            STUDIO,
            [Item("Cóctel para 20 personas", 30000, 10), Item("Alquiler de vajilla", 10000)],
            layout="grid",
        ),
        "compras/informática": Bill(
            "IU-3310",
            date(2026, 8, 21),
            computers,
            STUDIO,
            [Item("Ordenador portátil", 100000)],
            total=125000,
        ),
        "compras/gasolina": Bill(
            "T-4471", date(2026, 8, 7), PETROL, None, [Item("GASOLEO A", 4959)], layout="roll"
        ),
        "compras/papelería mayo": Bill(
            "PM-0301",
            date(2026, 5, 12),
            paper,
            STUDIO,
            [Item("Papel y tóner", 8000)],
            layout="grid",
        ),
    }
    payslip = [
        Mark(50, 60, "RECIBO DE SALARIOS", 15, "Helvetica-Bold"),
        *lines(50, 95, ["Empresa", *STUDIO.block()]),
        *lines(
            330,
            95,
            [
                "Trabajador: Noa Prueba Rey",
                "NIF: Y9990011K",
                "Grupo de cotización: 5",
                "Periodo: julio de 2026",
            ],
        ),
        *_rows(
            200,
            ("Salario base", "1.600,00"),
            ("Total devengado", "1.600,00"),
            ("Contingencias comunes", "75,20"),
            ("Desempleo", "24,80"),
        ),
        *_rows(272, ("Retención IRPF", "160,00"), ("Líquido a percibir", "1.340,00")),
    ]
    form = [
        Mark(50, 60, "Agencia Tributaria", 13, "Helvetica-Bold"),
        Mark(430, 60, "Modelo 303", 15, "Helvetica-Bold"),
        *lines(
            50,
            95,
            [
                "Autoliquidación (ejemplo sin validez)",
                "Ejercicio 2026   Periodo 2T",
                f"Declarante: {STUDIO.name}",
                f"NIF: {STUDIO.tax_id}",
            ],
        ),
        *_rows(
            190,
            ("IVA devengado, casilla 27", "0,00"),
            ("IVA deducible, casilla 45", "16,80"),
            ("Resultado, casilla 71", "-16,80"),
        ),
    ]
    delivery = [
        Mark(50, 70, "ALBARÁN DE ENTREGA", 17, "Helvetica-Bold"),
        *lines(50, 105, [paper.name, "Albarán nº 7731", "Fecha: 13/07/2026"], 11),
        *lines(
            50, 175, [f"Entregar a: {STUDIO.name}", "1 silla de oficina", "Recibido conforme"], 11
        ),
    ]
    others = {
        "otros/nómina julio": pdf(payslip),
        "otros/modelo 303 2T": pdf(form),
        "otros/albarán escaneado": scanned(delivery),
    }
    return {name: bill.pdf() for name, bill in bills.items()} | others


def worked_quarter() -> dict[str, Bill]:
    """A wholesaler's 2026-Q3, with one of each common case of modelo 303."""

    def day(month: int, number: int) -> date:
        return date(2026, month, number)

    shop = Party("Inés Ejemplo Prado", "99900003D")
    grocer = Party(
        "Mercearia Fictícia, Lda.", "PT599900008", ("Rua Inventada 9", "4000-001 Porto, Portugal")
    )
    canary = Party(
        "Víveres Alisio, S.L.", "B99900045", ("Calle del Viento, 2", "38001 Santa Cruz de Tenerife")
    )
    cloud = Party("Madeup Cloud Ltd", "IE9990008U", ("1 Fiction Quay", "Dublin 2, Ireland"))
    design = Party(
        "Imaginary Design Inc.", "", ("100 Nowhere Street", "Dover, Delaware, United States")
    )
    hotel = Party(
        "Hotel San Borondón, S.L.",
        "B99900102",
        ("Avenida de la Bruma, 1", "38400 Puerto de la Cruz"),
    )
    boxes = [
        Item(f"Cajas de cartón, modelo {n}", cents)
        for n, cents in enumerate((10250, 8850, 24050, 6450, 31050, 5750, 12950, 20650), 1)
    ]
    sales = [
        Bill(
            "A-101",
            day(7, 8),
            BREZO,
            NUBE,
            [Item("Menaje", 200000), Item("Conservas", 84550, 10), Item("Harina", 31025, 4)],
            layout="grid",
        ),
        Bill(
            "A-102",
            day(7, 21),
            BREZO,
            shop,
            [Item("Menaje", 120000, 21, 5.2), Item("Harina", 50000, 4, 0.5)],
            layout="grid",
        ),
        Bill(
            "A-103",
            day(8, 4),
            BREZO,
            grocer,
            [Item("Conservas", 350000, 0)],
            notes=["Operación exenta, art. 25 LIVA."],
        ),
        Bill(
            "A-104",
            day(8, 19),
            BREZO,
            canary,
            [Item("Conservas", 140000, 0)],
            notes=["Operación exenta, art. 21 LIVA."],
        ),
        Bill(
            "R-7",
            day(9, 10),
            BREZO,
            NUBE,
            [Item("Menaje, con el descuento acordado", 80000)],
            "FACTURA RECTIFICATIVA",
            details=[("Factura rectificada", "A-088")],
            notes=[
                "Rectificación por sustitución.",
                "Base rectificada: 1.000,00",
                "Cuota rectificada: 210,00",
            ],
        ),
        Bill(
            "A-105",
            day(10, 5),
            BREZO,
            NUBE,
            [Item("Menaje", 90000)],
            details=[("Fecha de operación", "28/09/2026")],
        ),
    ]
    purchases = [
        Bill("EQ/5512", day(6, 26), QUIMERA, BREZO, boxes, round_each_line=True, layout="grid"),
        Bill(
            "2026-31",
            day(7, 15),
            LAWYER,
            BREZO,
            [Item("Revisión de contratos", 100000)],
            irpf=15,
            outlay=8640,
        ),
        Bill(
            "ALQ-3T",
            day(7, 1),
            Party("Tomás Muestra Gil", "99900007J"),
            BREZO,
            [Item("Alquiler del almacén, tercer trimestre", 240000)],
            irpf=19,
        ),
        Bill(
            "IE-88041",
            day(8, 1),
            cloud,
            BREZO,
            [Item("Software subscription", 30000, 0)],
            "INVOICE",
            notes=["Reverse charge."],
        ),
        Bill(
            "US-7719",
            day(8, 12),
            design,
            BREZO,
            [Item("Design services", 18000, 0)],
            "INVOICE",
            details=[("Due date", "26/08/2026")],
        ),
        Bill("T-88213", day(8, 14), PETROL, None, [Item("GASOLEO A", 4959)], layout="roll"),
        Bill(
            "H-2290",
            day(8, 20),
            hotel,
            BREZO,
            [Item("Alojamiento, dos noches", 20000, 7)],
            tax="IGIC",
        ),
        Bill(
            "EQ/R-19",
            day(9, 2),
            QUIMERA,
            BREZO,
            [Item("Devolución de cajas", -25000)],
            "FACTURA RECTIFICATIVA",
            details=[("Factura rectificada", "EQ/5512")],
            notes=["Rectificación por diferencias."],
            layout="grid",
        ),
        Bill(
            "4/2026",
            day(9, 25),
            Party("Noa Prueba Rey", "Y9990011K"),
            BREZO,
            [Item("Fotografía de catálogo", 60000)],
            irpf=7,
        ),
    ]
    folders = {"ventas": sales, "compras": purchases}
    return {
        f"{folder}/{bill.number.replace('/', '-')}": bill
        for folder, bills in folders.items()
        for bill in bills
    }


def main() -> None:
    inboxes = {
        "inbox": demo(),
        "worked-quarter": {name: bill.pdf() for name, bill in worked_quarter().items()},
    }
    for inbox, files in inboxes.items():
        for name, data in files.items():
            path = Path(__file__).parent / inbox / f"{name}.pdf"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


if __name__ == "__main__":
    main()
