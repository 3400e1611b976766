import pytest

from examples.paper import Mark, Party
from facturas.sources import rendering
from tests.papers import bill, qr, read, said

VERIFACTU = "https://verifactu.example/ValidarQR?nif={}&numserie={}&fecha={}&importe={}"
RIGHT = ["B12345674", "F-1", "15-08-2026", "121.00"]


def coded(code, **changes):
    return read(bill(extras=[Mark(440, 555, "QR tributario:"), qr(code)], **changes).pdf())


@pytest.mark.parametrize(
    "code",
    [
        VERIFACTU.format(*RIGHT),
        "https://tbai.example/?id=TBAI-B12345674-150826-abcdefghijklm-000&s=F&nf=1&i=121.00&cr=000",
    ],
)
def test_the_amount_is_compared_before_withholding(code):
    reading = coded(code, irpf=15)
    assert (reading.status, reading.checks[0].says) == ("ok", "qr_agrees")


@pytest.mark.parametrize(
    ("position", "other"), list(enumerate(["B99900029", "F-21", "16-08-2026", "122.00"]))
)
def test_disagreement_is_a_failed_check(position, other):
    values = [*RIGHT[:position], other, *RIGHT[position + 1 :]]
    assert said(coded(VERIFACTU.format(*values))) == ["qr_differs"]


def test_an_unannounced_code_settles_a_reading_in_doubt():
    nameless = {"issuer": Party("Suministros Ficticios, S.L.")}
    assert said(read(bill(**nameless).pdf())) == ["id_missing"]
    reading = read(bill(extras=[qr(VERIFACTU.format(*RIGHT))], **nameless).pdf())
    assert (reading.status, reading.invoice.issuer_tax_id) == ("ok", "B12345674")


def test_a_sound_page_that_announces_nothing_is_not_rendered(monkeypatch):
    monkeypatch.delattr(rendering, "page_picture")
    assert read(bill().pdf()).status == "ok"


def test_other_codes_are_ignored():
    assert coded("https://tienda.example/?fecha=ayer").status == "ok"


@pytest.mark.parametrize(("cents", "amount"), [(10000, "-121.00"), (-10000, "121.00")])
def test_the_amount_is_compared_with_its_sign(cents, amount):
    assert said(coded(VERIFACTU.format(*RIGHT[:3], amount), cents=cents)) == ["qr_differs"]


def test_a_code_settles_the_sign_of_a_positive_correction():
    assert said(coded(VERIFACTU.format(*RIGHT), title="FACTURA RECTIFICATIVA")) == []
