"""The clients of the office, their profiles and their figures as filed."""

from collections.abc import Iterable, Mapping
from datetime import date

from facturas.books.profile_settings import parse_settings
from facturas.books.returns.forms import FORMS
from facturas.domain.errors import Joined, Sentence, UsageError
from facturas.domain.periods import ALL_TIME, Period, Quarter, month_period, year_period
from facturas.inbox.access.paging import DEFAULT_LIMIT, Pager
from facturas.inbox.access.paths import StrPath
from facturas.inbox.actions import client_list, clients, profiles
from facturas.inbox.methods import Methods
from facturas.inbox.questions import overview
from facturas.inbox.questions.clients import answer_about
from facturas.inbox.questions.profiles import client_profile, filed_returns
from facturas.inbox.results.books import ClientRecord, Overview
from facturas.inbox.results.documents import Recorded
from facturas.inbox.results.profiles import (
    ClientProfile,
    FiledReturns,
    LoadedClients,
    ProfileRecorded,
)


class ClientMethods(Methods):
    def clients_overview(
        self, quarter: str | None = None, limit: int = DEFAULT_LIMIT, cursor: str | None = None
    ) -> Overview:
        wanted, pager = Quarter.parse(quarter) if quarter else None, Pager(limit, cursor)
        return self.workspace.answer(
            self.workspace.scope, lambda view: overview.overview(view, pager, wanted)
        )

    def tax_id_of(self, client: str) -> str:
        """A tax id, normalised, or that of the one client in scope with this name."""
        return self._taxpayer(client)

    def add_client(
        self,
        tax_id: str,
        name: str | None = None,
        folders: Iterable[StrPath] = (),
        activity: str | None = None,
        *,
        who: str | None = None,
        confined: bool = False,
    ) -> ClientRecord:
        return clients.add_client(self.workspace, tax_id, name, folders, activity, who, confined)

    def remove_client(self, tax_id: str) -> ClientRecord:
        return clients.remove_client(self.workspace, self._taxpayer(tax_id))

    def load_clients(
        self,
        path: StrPath,
        year: int | None = None,
        *,
        dry_run: bool = False,
        who: str | None = None,
        confined: bool = False,
    ) -> LoadedClients:
        """From a spreadsheet. `confined` keeps it and its folders inside the inbox's own."""
        if year is not None:
            year_period(year)
        return client_list.load_clients(self.workspace, path, year, dry_run, who, confined)

    def client_profile(self, own_tax_id: str, year: int | None = None) -> ClientProfile:
        taxpayer = self._taxpayer(own_tax_id)
        wanted = date.today().year if year is None else year_period(year).first.year
        return answer_about(
            self.workspace,
            taxpayer,
            lambda view: client_profile(view, taxpayer, wanted),
            fresh=False,
        )

    def set_profile(
        self,
        own_tax_id: str,
        year: int,
        *,
        clear: Iterable[str] = (),
        why: str = "",
        who: str | None = None,
        **settings: object,
    ) -> ProfileRecorded:
        """The settings are those that `client_profile` gives. What is not given stays as it was."""
        parsed, first = parse_settings(settings, clear), year_period(year).first.year
        taxpayer = self._taxpayer(own_tax_id)
        return profiles.set_profile(self.workspace, taxpayer, first, parsed, why, who)

    def list_filed(
        self,
        form: str | int,
        own_tax_id: str,
        quarter: str | None = None,
        *,
        year: int | None = None,
        month: str | None = None,
    ) -> FiledReturns:
        """With no period, all of them."""
        name, taxpayer = _known(form), self._taxpayer(own_tax_id)
        given = (quarter, year, month) != (None, None, None)
        period = _period(quarter, year, month) if given else ALL_TIME
        return answer_about(
            self.workspace,
            taxpayer,
            lambda view: filed_returns(view, taxpayer, name, period),
            fresh=False,
        )

    def record_filed(
        self,
        form: str | int,
        own_tax_id: str,
        boxes: Mapping[str, object] | Iterable[tuple[str, object]],
        quarter: str | None = None,
        *,
        year: int | None = None,
        month: str | None = None,
        why: str = "",
        who: str | None = None,
    ) -> Recorded:
        """Each box wins over a close's, and over what was recorded for it before."""
        name, period = _known(form), _period(quarter, year, month)
        if FORMS[name].yearly != (year is not None) or (month and not FORMS[name].monthly):
            periods = Joined(
                " or ",
                [
                    Sentence("a quarter (2026-Q3)"),
                    *[Sentence("a month (2026-07)")] * FORMS[name].monthly,
                ],
            )
            wanted = Sentence("a year (2026)") if FORMS[name].yearly else periods
            raise UsageError(
                "Modelo {name} is filed for {wanted}. Give one.", name=name, wanted=wanted
            )
        pairs = boxes.items() if isinstance(boxes, Mapping) else boxes
        taxpayer = self._taxpayer(own_tax_id)
        return profiles.record_filed(self.workspace, name, taxpayer, period, pairs, why, who)


def _known(form: str | int) -> str:
    if str(form) not in FORMS:
        raise UsageError(
            "There is no modelo {form!r}. Use one of: {forms}.",
            form=str(form)[:40],
            forms=", ".join(FORMS),
        )
    return str(form)


def _period(quarter: str | None, year: int | None, month: str | None) -> Period:
    if [quarter, year, month].count(None) != 2:
        raise UsageError(
            "Give one period: a quarter (2026-Q3), a month (2026-07) or a year (2026)."
        )
    if year is not None:
        return year_period(year)
    return Quarter.parse(quarter).period if quarter is not None else month_period(month or "")
