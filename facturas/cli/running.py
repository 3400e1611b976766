"""Commands that keep running: the service, the MCP server and the review page."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from facturas.cli import options
from facturas.domain.errors import UsageError
from facturas.hosting import service
from facturas.hosting.demo import demo_inbox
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
    # An answer builds thousands of records, none in a cycle, so frequent collections are wasted.
    gc.set_threshold(50_000)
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


@contextmanager
def _page(inbox: Inbox, port: int) -> Iterator[None]:
    from facturas.web.server import serving_page

    with serving_page(inbox, port) as address:
        click.echo(address)
        yield


@click.command()
@options.folders
@click.option("--web", is_flag=True, help="Keep the review page up too.")
@click.option(
    "--port",
    default=0,
    type=click.IntRange(0, 65535),
    help="The review page's port (default: a free one).",
)
@options.home
def watch(folders: tuple[str, ...], web: bool, port: int, home: str | None) -> None:
    """Keep the index level with some folders, until stopped."""
    stop = _stop_on_signals()
    with _inbox(folders, home, False, must_name=True) as inbox, ExitStack() as stack:
        service.start_log(inbox)
        stack.enter_context(inbox.watching())
        if web:
            stack.enter_context(_page(inbox, port))
        upgraded = service.keep_running(inbox, stop)
    if upgraded:
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


@click.command()
@options.folders
@demo
@click.option(
    "--port", default=0, type=click.IntRange(0, 65535), help="On 127.0.0.1 (default: a free one)."
)
@options.home
def review(folders: tuple[str, ...], demo: bool, port: int, home: str | None) -> None:
    """Serve the review page, and print its address."""
    stop = _stop_on_signals()
    with (
        _inbox(folders, home, demo, must_name=False) as inbox,
        inbox.watching(),
        _page(inbox, port),
    ):
        click.echo("Open this address in your browser. Press Ctrl+C to stop.", err=True)
        while not stop.wait(1):  # Windows delivers Ctrl+C only between waits
            pass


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


COMMANDS = [watch, review, serve]
