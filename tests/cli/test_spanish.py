"""The command line in Spanish: when it is chosen, what changes, and what never does."""

import re
import shutil
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from facturas.cli import language, main
from facturas.cli.spanish_help import contexts
from facturas.hosting.demo import QUARTER, TAX_ID
from facturas.store.home import shipped
from tests.sentences import ENGLISH

VARIABLES = ("FACTURAS_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
WHOSE = ("--own-tax-id", TAX_ID, "--quarter", QUARTER)
# Commands, flags and codes to be typed are left aside.
TYPED = re.compile(r"`[^`]*`|facturas [a-z-]+|--[\w-]+|\[[\w|-]+\|[\w|-]+\]|\(\w+\b|\S*[/=_]\S*")


def english_in(text):
    return ENGLISH.findall(TYPED.sub("", text))


def invoke(*arguments, **variables):
    env = dict.fromkeys(VARIABLES) | (variables or {"LANG": "es_ES.UTF-8"})
    return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    place = tmp_path_factory.mktemp("demo").resolve()
    shutil.copytree(shipped("examples") / "inbox", place / "inbox")
    assert invoke("index", place / "inbox", "--home", place / "home").exit_code == 0
    return place


@pytest.mark.parametrize(
    ("variables", "usage"),
    [
        ({"LANG": "es_ES.UTF-8"}, "Uso"),
        ({"LANG": "ca_ES@valencia"}, "Uso"),
        ({"LC_MESSAGES": "gl_ES", "LANG": "en_GB"}, "Uso"),
        ({"LC_ALL": "eu_ES", "LC_MESSAGES": "en_US"}, "Uso"),
        ({"LANGUAGE": "fr:es:en", "LANG": "en_US"}, "Uso"),
        ({"FACTURAS_LANGUAGE": "es", "LC_ALL": "C"}, "Uso"),
        ({"FACTURAS_LANGUAGE": "en", "LANG": "es_ES"}, "Usage"),
        ({"LC_ALL": "C.UTF-8", "LANGUAGE": "es", "LANG": "es_ES"}, "Usage"),
        ({"LANG": "en_ES"}, "Usage"),
        ({"LANG": "de_DE"}, "Usage"),
    ],
)
def test_the_language_is_the_settings_or_the_locales(variables, usage):
    assert invoke("taxid", "-h", **variables).output.startswith(f"{usage}: facturas taxid")


def test_config_toml_comes_before_the_locale(tmp_path):
    (tmp_path / "config.toml").write_text('language = "es"')
    for home in (["--home", tmp_path], [f"--home={tmp_path}"]):
        assert invoke("taxid", "B12345674", *home, LANG="en_US").output.endswith("válido.\n")
    (tmp_path / "config.toml").write_text('language = "klingon"')
    refused = invoke("status", "--home", tmp_path)
    assert (refused.exit_code, 'language debe ser "es" o "en"' in refused.output) == (1, True)


def test_windows_is_asked_when_no_variable_says(monkeypatch):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x0C0A)
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(language, "sys", SimpleNamespace(platform="win32", argv=sys.argv))
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    assert language.language_for([]) == "es"


def test_no_help_has_english_and_english_comes_back_whole():
    before = invoke("decide", "-h", LANG="en_US").output
    for context in contexts(main):
        names = []
        while context.parent:
            names.insert(0, context.command.name)
            context = context.parent
        shown = invoke(*names, "-h").output.partition("Órdenes:")[0]
        assert english_in(shown.partition("\n")[2]) == [], names
    assert invoke("decide", "-h", LANG="en_US").output == before
    assert english_in(before)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["vta"], "No existe la orden 'vta'."),
        (["vat"], "Falta la opción '--own-tax-id'."),
        (["undo"], "Falta el argumento 'N'."),
        (["undo", "x"], "Valor no válido para 'N': 'x' no es un número entero."),
        (["taxid", "a", "b"], "Sobra un argumento (b)"),
        (["scan", "--limit"], "La opción '--limit' necesita un valor."),
        (["scan", "--nada"], "No existe la opción"),
        (["modelo", "1"], "'1' no es ninguno de estos: '303'"),
        (["vat", "--own-tax-id", TAX_ID, "--quarter", "5T"], "«5T» no es un trimestre."),
        (["undo", "9"], "No existe la decisión 9."),
    ],
)
def test_errors_are_spanish_and_keep_their_exit_status(arguments, said):
    spanish, english = invoke(*arguments), invoke(*arguments, LANG="en_US")
    assert said in spanish.output
    assert spanish.exit_code == english.exit_code > 0


def test_amounts_and_days_are_written_as_in_spain(place):
    shown = invoke("vat", *WHOSE, "--home", place / "home").output
    assert "del 01/07/2026 al 30/09/2026" in shown
    assert re.search(r"emitida +2026-014 +10/07/2026 +2\.904,00 +504,00", shown)
    assert "Resultado: 243,00 a ingresar" in shown


def test_no_answer_has_english(place):
    doubtful = place / "inbox" / "compras" / "informática.pdf"
    for arguments in (
        ["status"],
        ["scan"],
        ["clients", "add", TAX_ID, "--name", "Almendro", "--activity", "A05411"],
        ["clients", "--quarter", QUARTER],
        ["queue"],
        ["view", doubtful],
        ["search", "papelería", *WHOSE],
        ["modelo", "303", *WHOSE],
        ["totals", *WHOSE],
        ["missing", *WHOSE],
        ["decide", doubtful, "--set", "total=1210", "--nature", "goods", "--received", "30/9/26"],
        ["profile", TAX_ID, "--year", 2026, "--scheme", "general", "--quarterly"],
        ["decisions"],
        ["undo", 1],
        ["close", *WHOSE],
        ["closes", *WHOSE[:2]],
        ["reopen", *WHOSE],
        ["backup"],
    ):
        result = invoke(*arguments, "--home", place / "home")
        assert (result.exit_code, english_in(result.output)) == (0, []), result.output


def test_json_and_exported_files_do_not_follow_the_locale(place, tmp_path):
    home = ("--home", place / "home")
    doubtful = place / "inbox" / "compras" / "informática.pdf"
    for arguments in (["view", doubtful], ["taxid", "B1234567"], ["undo", 99]):
        outputs = [invoke(*arguments, *home, "--json", LANG=name).output for name in ("es", "en")]
        assert outputs[0] == outputs[1] and english_in(
            outputs[0].replace('"', " ").replace(",", " ")
        )
    for name in ("es", "en"):
        invoke("export", "--output", tmp_path / f"{name}.csv", *home, LANG=name)
    assert (tmp_path / "es.csv").read_bytes() == (tmp_path / "en.csv").read_bytes()
    assert b"The total says" in (tmp_path / "es.csv").read_bytes()
