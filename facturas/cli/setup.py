"""Commands that connect facturas to the system and to MCP clients."""

import json
import sys

import click

from facturas.cli import options
from facturas.cli.language import code, say
from facturas.cli.running import page_port
from facturas.domain.errors import FacturasError, UsageError
from facturas.inbox.api import Inbox

_REMOVAL = {
    "darwin": "launchctl bootout gui/$(id -u)/facturas",
    "win32": "schtasks /Delete /TN facturas",
}
_QUERY = {
    "darwin": "launchctl print gui/$(id -u)/facturas",
    "win32": "schtasks /Query /TN facturas",
}


@click.group()
def service() -> None:
    """Run `facturas watch` in the background from login."""


@service.command()
@options.folders
@click.option(
    "--print", "only_print", is_flag=True, help="Show the service's file, and write nothing."
)
@click.option(
    "--platform",
    type=click.Choice(["linux", "darwin", "win32"]),
    default=sys.platform,
    help="Whose file to print.",
)
@click.option("--web", is_flag=True, help="Serve the page too, and add a shortcut that opens it.")
@page_port
@options.home
def install(
    folders: tuple[str, ...],
    only_print: bool,
    platform: str,
    web: bool,
    port: int,
    home: str | None,
) -> None:
    """Write config.toml and the systemd user unit, and start it."""
    from facturas.hosting import installing
    from facturas.hosting.shortcut import write_shortcut

    if port and not web:
        raise UsageError("--port is the page's. Give --web too.")
    inbox = Inbox(folders, home)
    definition = installing.definition(inbox, platform, only_print, web, port)
    if not only_print:
        click.echo(
            say("Wrote {path}", path=installing.save_folders(home, inbox.folders)),
            err=True,
        )
    if web and not only_print and platform == sys.platform:
        click.echo(say("Wrote {path}", path=write_shortcut(home, platform)), err=True)
        click.echo(say("To see the page, use that shortcut, or run: facturas open"), err=True)
    if only_print or platform != "linux":
        click.echo(definition.text, nl=False)
        click.echo(
            say(
                "Save this as {path}, then run: {command}",
                path=definition.path,
                command=definition.command,
            ),
            err=True,
        )
        return
    fault = installing.install_unit(definition)
    click.echo(say("Wrote {path}", path=definition.path), err=True)
    if fault:
        click.echo(
            say(
                "It could not be started here ({fault}). Run: {command}",
                fault=fault,
                command=definition.command,
            ),
            err=True,
        )
    click.echo(
        say("To keep it running while you are logged out, run: loginctl enable-linger"), err=True
    )


@service.command("status")
@options.reporting
def service_status(home: str | None, as_json: bool) -> None:
    """Say whether the service is installed and which folders are being watched."""
    from facturas.hosting import installing

    state = (
        say("ask with: {query}", query=_QUERY[sys.platform])
        if sys.platform in _QUERY
        else code(installing.unit_state())
    )
    watched = [
        folder.path for folder in Inbox((), home).index_status(limit=1).folders if folder.watched
    ]
    if as_json:
        click.echo(json.dumps({"service": state, "watched": watched}))
    else:
        click.echo(
            say(
                "Service: {state}\nWatched now: {watched}",
                state=state,
                watched=", ".join(watched) or say("no folder"),
            )
        )


@service.command()
@options.home
def uninstall(home: str | None) -> None:
    """Stop the service and remove its unit. The home is left as it is."""
    from facturas.hosting import installing

    if sys.platform in _REMOVAL:
        raise FacturasError("On this system, run: {command}", command=_REMOVAL[sys.platform])
    click.echo(say("Removed {path}", path=installing.uninstall_unit()), err=True)


@click.command("mcp-config")
@options.folders
@click.option(
    "--client",
    type=click.Choice(["claude-desktop", "claude-code", "other"]),
    default="claude-desktop",
    help="Whose settings to print.",
)
@click.option("--allow-decisions", is_flag=True, help="Start the server with --allow-decisions.")
@options.reporting
def mcp_config(
    folders: tuple[str, ...], client: str, allow_decisions: bool, home: str | None, as_json: bool
) -> None:
    """Print the settings that an MCP client needs, with absolute paths."""
    from facturas.hosting import installing

    inbox = Inbox(folders, home)
    words = installing.serve_command(inbox, allow_decisions)
    for_code = installing.quoted(["claude", "mcp", "add", "facturas", "--", *words])
    server = {"command": words[0], "args": words[1:]}
    if client == "claude-code" and not as_json:
        click.echo(for_code)
    else:
        click.echo(
            json.dumps(
                server if client == "other" else {"mcpServers": {"facturas": server}}, indent=2
            )
        )
    if client == "claude-desktop":
        click.echo(
            say(
                "Add this to claude_desktop_config.json (Settings, Developer, Edit Config).\nFor"
                " Claude Code, run: {for_code}",
                for_code=for_code,
            ),
            err=True,
        )


COMMANDS: list[click.Command] = [service, mcp_config]
