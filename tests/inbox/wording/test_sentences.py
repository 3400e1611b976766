"""Errors and the command line's words: each has its Spanish, with the same gaps."""

import ast
import errno
import os
import pickle
import re
from datetime import date
from string import Formatter
from typing import get_args

import pytest

from facturas.books.choices import SETTINGS
from facturas.books.corrections import FIELDS
from facturas.books.profile_settings import SETTING_NAMES
from facturas.domain.errors import (
    FacturasError,
    FieldError,
    Joined,
    Sentence,
    Term,
    UsageError,
    cause_of,
)
from facturas.domain.findings import refusal
from facturas.domain.invoice import Legend
from facturas.domain.periods import Quarter
from facturas.inbox.results.books import BlockerCode
from facturas.inbox.vocabulary import STATUSES
from facturas.inbox.wording import Wording, catalogue
from facturas.inbox.wording.filling import table
from tests import sentences

ENGLISH, SPANISH = Wording("en"), Wording("es")


def gaps(template):
    return {gap[1:] for gap in Formatter().parse(template) if gap[1] is not None}


def test_every_sentence_has_its_spanish():
    assert [each for each in sentences.english() if each[1] not in table("spanish")] == []


def test_no_sentence_is_put_together_before_it_can_be_looked_up():
    made = (ast.JoinedStr, ast.BinOp)
    assert [place for place, text, _ in sentences.templates() if isinstance(text, made)] == []


def test_each_call_gives_the_values_that_its_gaps_name():
    for place, template, call in sentences.templates():
        for text in sentences.literals(template):
            given = {keyword.arg for keyword in call.keywords} - {"says"}
            assert {name for name, *_ in gaps(text)} == given, place


def test_the_spanish_has_the_same_gaps_and_the_page_has_no_others():
    assert [text for text, spanish in table("spanish").items() if gaps(text) != gaps(spanish)] == []
    for text, (english, spanish) in table("page").items():
        assert gaps(english) == gaps(spanish) <= gaps(text), text
    assert [text for text, spanish in table("click").items() if gaps(spanish) - gaps(text)] == []


def test_the_catalogue_keeps_no_sentence_that_has_gone():
    system = (sentences.PACKAGE / "inbox/wording/sentences/spanish/system.toml").read_text("utf-8")
    unused = {*table("spanish"), *table("page")} - {text for _, text in sentences.english()}
    assert [text for text in unused if f'"{text}" =' not in system] == []


def test_no_error_that_the_page_may_show_names_a_command_or_a_flag():
    terminal_only = ("cli", "help", "hosting", "mcp", "web/server.py")
    for place, text in sentences.english():
        if not place.replace(os.sep, "/").startswith(terminal_only) and text != " --name NAME":
            for shown in table("page").get(text, (text, table("spanish").get(text, ""))):
                assert not re.search(r"`facturas|(?<!\w)--[a-z]|\btype=", shown), place


def test_the_codes_of_answers_have_their_spanish():
    codes = {*FIELDS, *SETTINGS, *SETTING_NAMES, *STATUSES, *get_args(BlockerCode)}
    codes |= set(get_args(Legend))
    for section in ("type", "excluded", "listed", "scheme", "ledger", "not_carried"):
        codes |= catalogue()[section].keys()
    assert codes - table("terms").keys() == set()


def nested():
    cause = UsageError(
        "an invoice cannot arrive before it was issued, on {issue_date}.",
        issue_date=date(2026, 7, 3),
    )
    return UsageError(
        "{path}: {error} Nothing was stored.", path="{a}.pdf", error=FieldError("received", cause)
    )


def test_an_error_is_english_itself_and_spanish_with_all_its_causes():
    assert str(nested()) == (
        "{a}.pdf: received: an invoice cannot arrive before it was issued, on 2026-07-03. "
        "Nothing was stored."
    )
    assert SPANISH.sentence(nested()) == (
        "{a}.pdf: received: una factura no puede recibirse antes de su emisión, el 03/07/2026. "
        "No se ha guardado nada."
    )


def test_an_error_crosses_to_another_process_whole():
    for error in (nested(), nested().sentence.values["error"], FacturasError("Any {text}")):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy)) == (type(error), str(error))
        assert SPANISH.error(copy) == SPANISH.error(error)


@pytest.mark.parametrize(
    ("gap", "value", "english", "spanish"),
    [
        ("{x:,.2f}", 1234.5, "1,234.50", "1.234,50"),
        ("{x}", 2026, "2026", "2026"),
        ("{x}", "1,5.pdf", "1,5.pdf", "1,5.pdf"),
        ("{x!r}", "a\nb", "'a\\nb'", "«a\\nb»"),
        ("{x}", Quarter(2026, 3), "2026-Q3", "3T 2026"),
        ("{x}", Term("social security"), "social security", "Seguridad Social"),
        ("{x}", Joined(" or ", [".csv", Sentence("none")]), ".csv or none", ".csv o ninguno"),
        ("{x}", cause_of(OSError(errno.EACCES, "Permission denied")), "Permission denied", "permiso denegado"),
        ("{x}", cause_of(OSError(1, "Rare {cause}")), "Rare {cause}", "Rare {cause}"),
    ],
)  # fmt: skip
def test_values_are_written_as_in_each_language(gap, value, english, spanish):
    sentence = Sentence(gap, x=value)
    assert (ENGLISH.sentence(sentence), SPANISH.sentence(sentence)) == (english, spanish)


def test_the_page_gives_a_label_for_a_field_and_no_command():
    error = FieldError("issue_date", UsageError("it cannot be empty."))
    assert SPANISH.error(error) == "Fecha de emisión: no puede quedar vacío."
    assert SPANISH.error(error.cause) == "No puede quedar vacío."
    gone = FacturasError(
        "There is no decision {number}. `facturas decisions` lists them.", number=9
    )
    assert ENGLISH.error(gone) == "There is no decision 9."
    assert SPANISH.error(gone) == "No existe la decisión 9."


@pytest.mark.parametrize(
    ("part", "spanish"),
    [
        ("page 2", "página 2"),
        ("a.zip#b.pdf#pages 1-3", "a.zip#b.pdf#páginas 1-3"),
        ("Ventas!row 7", "Ventas!fila 7"),
        ("lote.xml#invoice 2", "lote.xml#factura 2"),
        ("invoice 2.pdf", "invoice 2.pdf"),
        ("front page 2", "front page 2"),
    ],
)
def test_a_part_is_put_in_spanish_but_not_a_name_that_looks_like_one(part, spanish):
    assert (ENGLISH.part(part), SPANISH.part(part)) == (part, spanish)


def test_formulas_and_fields_of_one_rate():
    assert SPANISH.formula("price with tax / (1 + rate)") == "precio con IVA / (1 + tipo)"
    assert SPANISH.formula("base × surcharge rate") == "base × tipo del recargo"
    assert SPANISH.term("vat_5.5") == "cuota al 5,5 %"


def test_a_message_has_its_days_quarters_and_limits_as_in_spain():
    assert SPANISH.say("listed", "other_period", "2026-10-03").endswith("el 03/10/2026.")
    assert "303 de 2T2026," in SPANISH.say("hold", "earlier", "2026-Q2", "")
    assert "303 of 2026-Q2," in ENGLISH.say("hold", "earlier", "2026-Q2", "")
    assert "100.000" in SPANISH.finding(refusal("too_many_rows", "100,000"))
    assert SPANISH.when("2026-10-03T09:30:00") == "03/10/2026 09:30:00"
