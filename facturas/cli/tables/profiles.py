"""A profile, the figures as filed and a loaded list of clients as tables."""

from facturas.cli.screen import line, many, table
from facturas.cli.tables.decisions import show_recorded
from facturas.cli.tables.parts import ShownBy, as_text
from facturas.inbox.results.profiles import (
    ClientProfile,
    FiledReturns,
    LoadedClients,
    ProfileRecorded,
)

_ALWAYS = ("scheme", "monthly")


def show_profile(result: ClientProfile) -> None:
    name = f" ({result.name})" if result.name else ""
    line(f"Profile of {result.own_tax_id}{name} in {result.year}", "bold")
    rows = [
        (
            setting.replace("_", " ").capitalize(),
            _setting_text(setting, getattr(result, setting)),
            "" if setting in result.stated else "not given",
        )
        for setting in dict.fromkeys((*_ALWAYS, *result.stated))
    ]
    table("", ["", "", ""], rows)


def _setting_text(setting: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g} %" if setting.endswith(("prorrata", "withheld")) else f"{value:,.2f}"
    return as_text(value)


def show_profile_recorded(result: ProfileRecorded) -> None:
    show_recorded(result)
    line()
    show_profile(result)


def show_filed(result: FiledReturns) -> None:
    line(f"Modelo {result.form} of {result.own_tax_id}, as filed", "bold")
    for filed in result.returns:
        rows = [
            (box, value, "you" if box in filed.recorded else "the close", filed.differs.get(box))
            for box, value in filed.boxes.items()
        ]
        table(filed.period, ["Box", "Amount", "From", "At the close"], rows)
    if not result.returns:
        line("Nothing is recorded. Add a period and --box BOX=EUROS, or close a quarter.")


def show_loaded(result: LoadedClients) -> None:
    verb = "Would load" if result.dry_run else "Loaded"
    line(f"{verb} {many(len(result.clients), 'client')}. Unchanged: {result.unchanged}.", "bold")
    table(
        "",
        ["Tax id", "Name", "", "Folders added", "Profile"],
        [
            (c.tax_id, c.name, "new" if c.new else "changed", c.folders_added, as_text(c.settings))
            for c in result.clients
        ],
    )
    for notice in result.notices:
        line(notice, "yellow")


SHOWN_BY: ShownBy = {
    ClientProfile: show_profile,
    ProfileRecorded: show_profile_recorded,
    FiledReturns: show_filed,
    LoadedClients: show_loaded,
}
