"""Commands that keep running: the service, the MCP server and the review page."""

import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

from facturas.cli import options
from facturas.cli.language import say
from facturas.domain.errors import UsageError
from facturas.hosting import service
from facturas.hosting.demo import demo_inbox
from facturas.hosting.door import Door
from facturas.hosting.host import Host
from facturas.inbox.api import Inbox

demo = click.option(
    "--demo", is_flag=True, help="Use a temporary copy of the demo inbox, with a temporary home."
)


@contextmanager
def _inbox(
    folders: tuple[str, ...], home: str | None, demo: bool, must_name: bool
) -> Iterator[Inbox]:
    if demo and folders:
        raise UsageError("--demo brings its own folder. Leave the folders out.")
    with ExitStack() as stack:
        inbox = stack.enter_context(demo_inbox()) if demo else Inbox(folders, home)
        if must_name:
            service.need_named_folders(inbox)
        yield inbox


def _stop_on_signals() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # In a thread, since the handler may interrupt a wait that holds the event's own lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


page_port = click.option(
    "--port",
    default=0,
    type=click.IntRange(0, 65535),
    help="The page's port on 127.0.0.1 (default: the last one, or else a free one).",
)


def _run(inbox: Inbox, fixed: bool, port: int, announce: Callable[[Door], object] | None) -> bool:
    """Follows the folders, with the page if there is a way to `announce` it. True on an upgrade."""
    stop = _stop_on_signals()
    with ExitStack() as stack:
        host = stack.enter_context(Host(inbox, fixed))
        if announce:
            from facturas.web.server import serving_page

            announce(stack.enter_context(serving_page(host, port)))
        else:
            inbox.index_status(limit=1)  # only the page can mend a lost journal
        return service.keep_running(host, stop)


def _are_named(folders: tuple[str, ...]) -> bool:
    return bool(folders or os.environ.get("FACTURAS_INBOX_DIRS"))


@click.command()
@options.folders
@click.option("--web", is_flag=True, help="Keep the review page up too.")
@page_port
@options.home
def watch(folders: tuple[str, ...], web: bool, port: int, home: str | None) -> None:
    """Keep the index level with some folders, until stopped."""
    with _inbox(folders, home, False, must_name=not web) as inbox:
        service.start_log(inbox)
        upgraded = _run(inbox, _are_named(folders), port, _print_address if web else None)
    if upgraded:
        service.start_again(sys.orig_argv[1:])


def _print_address(door: Door) -> None:
    click.echo(door.address)


@click.command()
@options.folders
@demo
@page_port
@options.home
def review(folders: tuple[str, ...], demo: bool, port: int, home: str | None) -> None:
    """Serve the review page, and print its address."""

    def announce(door: Door) -> None:
        _print_address(door)
        click.echo(say("Open this address in your browser. Press Ctrl+C to stop."), err=True)

    with _inbox(folders, home, demo, must_name=False) as inbox:
        upgraded = _run(inbox, demo or _are_named(folders), port, announce)
    if upgraded:
        service.start_again(sys.orig_argv[1:])


@click.command("open")
@click.option("--print", "only_print", is_flag=True, help="Print its address, and open no browser.")
@click.option("--shortcut", is_flag=True, help="Add it to your programs, and open nothing.")
@options.home
def open_page(only_print: bool, shortcut: bool, home: str | None) -> None:
    """Open the page in the browser, starting it if it is not running."""

    def show(door: Door) -> None:
        if only_print or not webbrowser.open(door.address_for_once()):
            click.echo(door.address_for_once())

    def show_aside(door: Door) -> None:
        # Some browsers do not return until they are closed.
        threading.Thread(target=show, args=(door,), daemon=True).start()
        click.echo(say("The page is running. Press Ctrl+C to stop."), err=True)

    door = Door(home)
    if shortcut:
        from facturas.hosting.shortcut import write_shortcut

        click.echo(say("Wrote {path}", path=write_shortcut(home, sys.platform)), err=True)
    elif door.is_open():
        show(door)
    else:
        with _inbox((), home, False, must_name=False) as inbox:
            upgraded = _run(inbox, _are_named(()), 0, show_aside)
        if upgraded:
            service.start_again(["-m", "facturas", "review", "--home", str(door.home.path)])


@click.command()
@options.folders
@demo
@click.option(
    "--allow-decisions",
    is_flag=True,
    help="Offer the tools that decide, undo and register clients.",
)
@click.option("--http", is_flag=True, help="Streamable HTTP instead of stdio.")
@click.option("--host", default="127.0.0.1", help="With --http, the address to listen on.")
@click.option(
    "--port", default=8765, type=click.IntRange(0, 65535), help="With --http; 0 takes a free one."
)
@click.option(
    "--token",
    envvar="FACTURAS_TOKEN",
    help="With --http, the bearer token (default: FACTURAS_TOKEN, else a random one).",
)
@click.option(
    "--allowed-host",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="A name by which clients reach another address than 127.0.0.1.",
)
@options.home
def serve(
    folders: tuple[str, ...],
    demo: bool,
    allow_decisions: bool,
    http: bool,
    host: str,
    port: int,
    token: str | None,
    hosts: tuple[str, ...],
    home: str | None,
) -> None:
    """Answer MCP clients, watching the folders too."""
    with ExitStack() as stack:
        inbox = stack.enter_context(_inbox(folders, home, demo, must_name=True))
        service.start_log(None)
        from facturas.mcp.server import build_server

        server = build_server(inbox, allow_decisions)
        if not http:
            from facturas.mcp.stdio import serve_stdio

            stack.enter_context(inbox.watching())
            serve_stdio(server, stack.close)
            return
        from facturas.mcp.http import http_app
        from facturas.web.server import serving

        stop = _stop_on_signals()
        app, secret = http_app(server, host, token, hosts)
        with inbox.watching(), serving(app, host, port) as address:
            click.echo(f"{address}/mcp" + ("" if token else f"\nAuthorization: Bearer {secret}"))
            while not stop.wait(1):
                pass


COMMANDS = [watch, review, open_page, serve]
