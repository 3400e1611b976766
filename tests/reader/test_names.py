"""A caption, a town, prose or the other party is never a name."""

import pytest

from tests.papers import read

REST = "\n\n\nFactura nº 7\nFecha: 15/11/2026\n\nBase 100,00\nIVA 21% 21,00\nTotal 121,00\n"
SELLER = "Suministros Ficticios, S.L.\nCIF B12345674\nTel. 910 000 000"
BUYER = "Cliente:\nGestoría Demo, S.L.\nNIF B87654323"
FAR = "\n" * 12


def names(seller=SELLER, buyer=BUYER, foot=""):
    invoice = read(f"{seller}\n\n\n{buyer}{REST}{FAR}{foot}").invoice
    return invoice.issuer_name, invoice.recipient_name


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ("Cliente: 4300012\nDos Ejemplo, S.L.\nNIF B87654323", "Dos Ejemplo, S.L."),
        ("Cliente: 979434-Dos Ejemplo, S.L.\nNIF B87654323", "Dos Ejemplo, S.L."),
        ("Cliente: Comercial 2000 IFIN4 SL\nNIF B87654323", "Comercial 2000 IFIN4 SL"),
        (
            "Cliente: Grupo Largo de Ejemplo\n         S.L.\nNIF B87654323",
            "Grupo Largo de Ejemplo S.L.",
        ),
        (
            "Cliente\nRazón social: Talleres Largos de\nEjemplo SL\nNIF B87654323",
            "Talleres Largos de Ejemplo SL",
        ),
        ("Datos del cliente\nBar La Quimera\nCalle Supuesta 4\nNIF B87654323", "Bar La Quimera"),
        ("Facturar a\nbar la quimera\nNIF B87654323", "bar la quimera"),
        ("Titular: Ana Ejemplo Muestra\nNIF 00000023T", "Ana Ejemplo Muestra"),
        ("Datos del cliente\nMadrid\nNIF B87654323", None),
        ("Datos del cliente\n42001 Villainventada\nVillainventada\nNIF B87654323", None),
        ("Cliente\nCalle Supuesta 4\nNIF B87654323", None),
        ("Cliente\nDpto. Compras\nNIF B87654323", None),
        ("Cliente\nDatos Generales\nNIF B87654323", None),
        ("Cliente\nZona Cliente\nNIF B87654323", None),
        ("Cliente\nPuede ejercer sus derechos cuando quiera usted mismo\nNIF B87654323", None),
        ("Cliente\nNIF B87654323", None),
        ("Transportista: Envíos Veloces, S.A.\n\n\nNIF cliente: B87654323", None),
        ("", None),
    ],
)
def test_the_buyers_name(block, name):
    assert names(buyer=block) == ("Suministros Ficticios, S.L.", name)


@pytest.mark.parametrize(
    ("foot", "name"),
    [
        ("R.M. Soria T.4864, F.421, I.8 - Uno Ejemplo SL - ESB12345674", "Uno Ejemplo SL"),
        (
            "Factura emitida en Soria por Uno Ejemplo S.A., inscrita en el Registro Mercantil, CIF B12345674",
            "Uno Ejemplo S.A.",
        ),
        (
            "Le informamos de que sus datos los trata Uno de Ejemplo, S.L. con CIF B12345674, inscrita en Soria",
            "Uno de Ejemplo, S.L.",
        ),
        (
            "Ejemplo EU S.à r.l., Sucursal en España\nRegistro Mercantil, CIF B12345674",
            "Ejemplo EU S.à r.l., Sucursal en España",
        ),
        (
            "Registro Mercantil de Soria, CIF B12345674\nwww.quimeras.example\nNo vale sin el sello de QUIMERAS",
            "QUIMERAS",
        ),
        ("Soria\nInscrita en el Registro Mercantil, CIF B12345674", None),
        ("Registro Mercantil de Soria, CIF B12345674", None),
    ],
)
def test_the_name_of_a_seller_who_has_only_a_logo(foot, name):
    assert names(seller="", foot=foot) == (name, "Gestoría Demo, S.L.")
