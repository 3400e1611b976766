"""What `reindex` reports of the returns is all that `tax_return` then says differently."""

import random
from contextlib import contextmanager

import pytest

from examples import make_office
from examples.make_office import ARCHITECT, RETAILER
from examples.paper import Party
from facturas.books.returns.forms import FORMS
from facturas.indexer import rules
from facturas.store import derive
from tests.indexer.test_proportion import CORRELATIVO, captioned, stored, word
from tests.office import Office, until
from tests.papers import CLIENT, bill, sale
from tests.web.test_requests import Site

FRENCH = Party("Tissus Imaginaires SARL", "FR40303265045")
INTRA = ["Entrega intracomunitaria exenta. Inversión del sujeto pasivo."]


@contextmanager
def under_older_books(mistake):
    """As a release whose `books` made this mistake in each entry."""
    code, entries_of = rules.running_code, derive.entries_of
    with pytest.MonkeyPatch.context() as then:
        then.setattr(rules, "running_code", lambda spare: code(spare)._replace(books="older"))
        then.setattr(derive, "entries_of", lambda *given: [*map(mistake, entries_of(*given))])
        yield


def halved(entry):
    lines = tuple(line._replace(base=line.base // 2, vat=line.vat // 2) for line in entry.lines)
    return entry._replace(lines=lines, irpf=entry.irpf // 2, irpf_base=entry.irpf_base // 2)


def every_figure(inbox, taxpayers):
    figures = {}
    for taxpayer in taxpayers:
        for name, form in FORMS.items():
            if name == ("303" if taxpayer == RETAILER.tax_id else "309") or (
                taxpayer == RETAILER.tax_id and name in ("390", "130")
            ):
                continue
            for period in [2026] if form.yearly else [f"2026-Q{n}" for n in range(1, 5)]:
                when = {"year" if form.yearly else "quarter": period}
                draft, key = inbox.tax_return(name, taxpayer, **when), (taxpayer, name, str(period))
                figures |= {(*key, box, None): figure for box, figure in draft.boxes.items()}
                for row in draft.rows if form.lists_parties else ():
                    parts = {None: row.amount, **row.parts}
                    figures |= {(*key, row.id, part): figure for part, figure in parts.items()}
    return figures


def reported(report):
    return {
        (moved.own_tax_id, moved.form, moved.period, box.box, box.part): (box.before, box.after)
        for moved in report.returns
        for box in moved.boxes
    }


@pytest.fixture(scope="module")
def papers():
    hers = make_office.architect() | {
        "lawyer.pdf": bill("L-1", 400000, recipient=ARCHITECT, irpf=15),
        "van.pdf": bill("V-1", 9000000, "2026-01-20", recipient=ARCHITECT),  # leaves a credit
    }
    shop = {"cloth.pdf": bill("T-1", 50000, issuer=FRENCH, recipient=RETAILER, rate=0, notes=INTRA)}
    return {f"hers/{n}": d for n, d in hers.items()} | {f"shop/{n}": d for n, d in shop.items()}


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_new_books_read_nothing_and_report_every_box_that_moves(office, papers, seed):
    def mistake(entry):
        is_hit = seed is None or random.Random(f"{seed} {entry.number}").random() < 0.25
        return halved(entry) if is_hit else entry

    taxpayers = ARCHITECT.tax_id, RETAILER.tax_id
    with under_older_books(mistake):
        inbox = office.add(papers)
        for taxpayer, folder in zip(taxpayers, ("hers", "shop"), strict=True):
            inbox.add_client(taxpayer, folder, [folder])
        inbox.set_profile(ARCHITECT.tax_id, 2026, income_tax="simplified")
        inbox.set_profile(RETAILER.tax_id, 2026, scheme="surcharge")
        inbox.enter(ARCHITECT.tax_id, {"issue_date": "2026-07-04", "total": 550, "vat_rate": 10})
        before = every_figure(inbox, taxpayers)
    trial = inbox.reindex(dry_run=True)
    assert every_figure(inbox, taxpayers) == before
    report = inbox.reindex()
    after = every_figure(inbox, taxpayers)
    assert (report.read_again, report.derived_again) == (0, len(papers))
    assert report.returns == trial.returns
    pairs = {key: (before.get(key, 0), after.get(key, 0)) for key in before | after}
    in_2026 = {key: pair for key, pair in reported(report).items() if key[2][:4] == "2026"}
    assert in_2026 == {key: (old, new) for key, (old, new) in pairs.items() if old != new} != {}
    if seed is None:
        assert {moved.form for moved in report.returns} == set(FORMS)
        assert (ARCHITECT.tax_id, "303", "2026-Q1", "71", None) in in_2026
    derived = stored(inbox)
    assert inbox.index_status().index.stale == 0
    assert inbox.reindex(full=True).returns == []
    assert stored(inbox) == derived


def test_a_closed_quarters_return_stays_as_filed(office):
    with under_older_books(halved):
        inbox = office.add({"a.pdf": bill()})
        inbox.add_client(CLIENT.tax_id, CLIENT.name, [office.folder])
        inbox.close_quarter(CLIENT.tax_id, "2026-Q3")
    report = inbox.reindex()
    (quarter,) = (each for each in report.quarters if each.own_tax_id == CLIENT.tax_id)
    assert (quarter.before, quarter.after, quarter.closed) == (-10.5, -21, True)
    assert ("303", "2026-Q3") not in [(moved.form, moved.period) for moved in report.returns]


def test_a_credit_is_followed_into_the_next_year(office):
    with under_older_books(lambda entry: halved(entry) if entry.number == "F-1" else entry):
        inbox = office.add({"a.pdf": bill(day="2025-06-15"), "v.pdf": sale(day="2026-05-15")})
        inbox.add_client(CLIENT.tax_id, CLIENT.name, [office.folder])
        before = inbox.tax_return("303", CLIENT.tax_id, "2026-Q2").boxes["71"]
    moved = reported(inbox.reindex())
    assert moved[CLIENT.tax_id, "303", "2026-Q2", "71", None] == (before, 0) == (10.5, 0)


def with_a_new_wording(office):
    office.add({"a.txt": captioned(99), "b.pdf": bill(cents=400000)})
    office.inbox.add_client(CLIENT.tax_id, "Demo", [office.folder])
    office.inbox.sync()
    word(office, CORRELATIVO)


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", ["1 document read again", "concerns them: 1", "Returns that move", "4,961.00"]),
        ("es", ["Relectura de 1 documento", "les afecta: 1", "Modelos que cambian", "4.961,00"]),
    ],
)
def test_the_command_lists_the_returns(office, run, monkeypatch, language, said):
    with_a_new_wording(office)
    monkeypatch.setenv("FACTURAS_LANGUAGE", language)
    printed = run("reindex", "--dry-run")
    assert [text for text in (*said, "303", "347", "390") if text not in printed] == []


def test_the_page_lists_the_returns(tmp_path):
    with_a_new_wording(office := Office(tmp_path.resolve()))
    try:
        site = Site(office)
        site.ask("/reindex", {"form_id": "1"}, Accept_Language="es")
        until(lambda: "Documentos releídos: 1" in site.ask("/folders", Accept_Language="es").text)
        page = site.ask("/folders", Accept_Language="es").text
        for text in "Modelos que han cambiado", "Modelo 303", "Modelo 347", "4.961,00":
            assert text in page
        assert site.ask(link := f"/client/{CLIENT.tax_id}/form/347?year=2026").status == 200
        assert link in page
    finally:
        office.close()
