"""A taxpayer's profile, and its figures as filed."""

from facturas.books.declared import Declared
from facturas.books.profile import SETTING_NAMES
from facturas.books.profile_settings import shown
from facturas.books.returns.boxes import in_units
from facturas.domain.periods import Period, name_of
from facturas.inbox.access.workspace import View
from facturas.inbox.results.profiles import ClientProfile, FiledFigures, FiledReturns
from facturas.store.declared import declared_of
from facturas.store.filed import closes_in_view
from facturas.store.profiles import profile_of


def client_profile(view: View, taxpayer: str, year: int) -> ClientProfile:
    profile, client = profile_of(view.journal, taxpayer, year), view.clients.get(taxpayer)
    return ClientProfile(
        own_tax_id=taxpayer,
        name=client.name if client else None,
        year=year,
        stated=[name for name in SETTING_NAMES if name in profile.stated],
        **shown({name: getattr(profile, name) for name in SETTING_NAMES}),
    )


def filed_returns(view: View, taxpayer: str, form: str, period: Period) -> FiledReturns:
    """Those that share a day with the period."""

    def is_wanted(other: Period) -> bool:
        return other.first <= period.last and period.first <= other.last

    standing = view.journal.closed_quarters_of(taxpayer)
    closes = closes_in_view(view.db, view.journal, view.scope, standing)
    closes = [closed for closed in closes if is_wanted(closed.quarter.period)]
    found = declared_of(view.journal, taxpayer, form, closes).values()
    return FiledReturns(
        own_tax_id=taxpayer,
        form=form,
        returns=[_figures(each) for each in found if is_wanted(each.period) and each.boxes],
    )


def _figures(declared: Declared) -> FiledFigures:
    drafted = {box: declared.drafted.get(box, 0) for box in declared.stated if declared.drafted}
    differs = {box: value for box, value in drafted.items() if value != declared.stated[box]}
    return FiledFigures(
        period=name_of(declared.period),
        boxes=in_units(declared.form, declared.boxes),
        recorded=list(declared.stated),
        differs=in_units(declared.form, differs),
        closed=declared.closed,
    )
