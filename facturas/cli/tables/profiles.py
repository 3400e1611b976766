"""A profile, the figures as filed and a loaded list of clients as tables."""

from facturas.cli.language import code, many, say, when, wording
from facturas.cli.screen import line, table
from facturas.cli.tables.decisions import show_recorded
from facturas.cli.tables.parts import ShownBy, as_text, yes_or_no
from facturas.inbox.results.profiles import (
    ClientProfile,
    FiledReturns,
    LoadedClients,
    ProfileRecorded,
)

_ALWAYS = ("scheme", "monthly")


def show_profile(result: ClientProfile) -> None:
    name = f" ({result.name})" if result.name else ""
    line(
        say(
            "Profile of {own_tax_id}{name} in {year}",
            own_tax_id=result.own_tax_id,
            name=name,
            year=result.year,
        ),
        "bold",
    )
    rows = [
        (
            wording().term(setting, capital=True),
            _setting_text(setting, getattr(result, setting)),
            "" if setting in result.stated else say("not given"),
        )
        for setting in dict.fromkeys((*_ALWAYS, *result.stated))
    ]
    table("", ["", "", ""], rows)


def _setting_text(setting: str, value: object) -> str:
    if isinstance(value, bool):
        return yes_or_no(value)
    if isinstance(value, float):
        return (
            say("{value:g} %", value=value)
            if setting.endswith(("prorrata", "withheld"))
            else wording().amount(value)
        )
    return as_text(value, setting)


def show_profile_recorded(result: ProfileRecorded) -> None:
    show_recorded(result)
    line()
    show_profile(result)


def show_filed(result: FiledReturns) -> None:
    line(
        say(
            "Modelo {form} of {own_tax_id}, as filed",
            form=result.form,
            own_tax_id=result.own_tax_id,
        ),
        "bold",
    )
    for filed in result.returns:
        rows = [
            (
                box,
                value,
                say("you") if box in filed.recorded else say("the close"),
                filed.differs.get(box),
            )
            for box, value in filed.boxes.items()
        ]
        table(when(filed.period), ["Box", "Amount", "From", "At the close"], rows)
    if not result.returns:
        line(say("Nothing is recorded. Add a period and --box BOX=EUROS, or close a quarter."))


def show_loaded(result: LoadedClients) -> None:
    verb = say("Would load") if result.dry_run else say("Loaded")
    line(
        say(
            "{verb} {clients}. Unchanged: {unchanged}.",
            verb=verb,
            clients=many(len(result.clients), "client"),
            unchanged=result.unchanged,
        ),
        "bold",
    )
    table(
        "",
        ["Tax id", "Name", "", "Folders added", "Profile"],
        [
            (
                c.tax_id,
                c.name,
                say("new") if c.new else code("changed"),
                c.folders_added,
                as_text(c.settings),
            )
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
