"""The three heading rows of the ledger, against those of AEAT's template."""

import runpy

import pytest

from facturas.books import ledger

# A line is a group or a lone column. `d` is a date, `m` money, `r` a rate, `y` a year, and a
# number is text of that length.
OPENING = """
Autoliquidación: Ejercicio y; Periodo 2
Actividad: Código 1; Tipo 2; Grupo o Epígrafe del IAE 4
Tipo de Factura 2
"""
ENDING = """
Tipo de Recargo Eq. r
Cuota Recargo Eq. m
{} (Operación Criterio de Caja de IVA y/o artículo 7.2.1º de Reglamento del IRPF): \
Fecha d; Importe m; Medio Utilizado 2; Identificación Medio Utilizado 34
Tipo Retención del IRPF r
Importe Retenido del IRPF m
Registro Acuerdo Facturación 15
Inmueble: Situación 1; Referencia Catastral 20
Refrencia Externa 40
"""
ISSUED = """
Concepto de Ingreso 3
Ingreso Computable m
Fecha Expedición d
Fecha Operación d
Identificación de la Factura: Serie 20; Número 20; Número-Final 20
NIF Destinatario: Tipo 2; Código País 2; Identificación 20
Nombre Destinatario 40
Clave de Operación 2
Calificación de la Operación 2
Operación Exenta 2
Total Factura m
Base Imponible m
Tipo de IVA r
Cuota IVA Repercutida m
"""
RECEIVED = """
Concepto de Gasto 3
Gasto Deducible m
Fecha Expedición d
Fecha Operación d
Identificación Factura del Expedidor: (Serie-Número) 40; Número-Final 20
Fecha Recepción d
Número Recepción 20
Número Recepción Final 20
NIF Expedidor: Tipo 2; Código País 2; Identificación 20
Nombre Expedidor 40
Clave de Operación 2
Bien de Inversión 1
Inversión del Sujeto Pasivo 1
Deducible en Periodo Posterior 1
Periodo Deducción: Ejercicio y; Periodo 2
Total Factura m
Base Imponible m
Tipo de IVA r
Cuota IVA Soportado m
Cuota Deducible m
"""
TYPES = {"d": "Fecha(dd/mm/yyyy)", "m": "Decimal(12,2)", "r": "Decimal(4,2)", "y": "Decimal (4,0)"}


def columns(text):
    for line in filter(None, text.splitlines()):
        group, _, members = line.rpartition(": ")
        for position, member in enumerate(members.split("; ")):
            name, _, code = member.rpartition(" ")
            kind = TYPES.get(code, f"Alfanumérico ({code})")
            yield (None if position else group, name, kind) if group else (name, None, kind)


@pytest.mark.parametrize(
    ("sheet", "middle", "payment"),
    [("ISSUED", ISSUED, "Cobro"), ("RECEIVED", RECEIVED, "Pago")],
    ids=["issued", "received"],
)
def test_the_headings(sheet, middle, payment):
    # The columns are built on import, and the mutation tool changes a function only after that.
    built = runpy.run_path(ledger.__file__, run_name=ledger.__name__)
    assert built[sheet] == list(columns(OPENING + middle + ENDING.format(payment)))
