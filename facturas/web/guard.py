"""Who may use the page: this browser, on this address, acting from the page itself."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from facturas.hosting.door import SESSION_SECONDS, Door
from facturas.web.pages import wording_for

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_LARGEST_FORM = 100_000
_LARGEST_UPLOAD = 50_000_000


def let_in(response: Response, door: Door) -> Response:
    response.set_cookie(
        _cookie(door), door.session(), SESSION_SECONDS, httponly=True, samesite="strict"
    )
    return response


def _cookie(door: Door) -> str:
    return f"facturas-{door.port}"  # cookies ignore the port


class Guard:
    def __init__(self, app: ASGIApp, door: Door) -> None:
        self._app, self._door = app, door

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._stopped(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, with_headers)

    def _stopped(self, request: Request) -> Response | None:
        door, headers = self._door, request.headers
        host, token = headers.get("host"), request.query_params.get("token")

        def refused(key: str, status: int) -> Response:
            return PlainTextResponse(wording_for(request).say("page", key), status)

        # A hostile site can point its own name at 127.0.0.1 (DNS rebinding), so only ours are served.
        if host not in (f"127.0.0.1:{door.port}", f"localhost:{door.port}"):
            return refused("refused_host", 421)
        writes = request.method not in ("GET", "HEAD")
        if headers.get("origin", None if writes else f"http://{host}") != f"http://{host}":
            return refused("refused_origin", 403)
        inside = door.is_session(request.cookies.get(_cookie(door), ""))
        # A bookmark may hold the token of an earlier run.
        if token and not writes and (door.admits(token) or inside):
            return let_in(RedirectResponse("/", 303), door)
        if not inside:
            return refused("refused_token", 401)
        if headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            writes or request.url.path != "/"
        ):
            return refused("refused_origin", 403)
        uploads = headers.get("content-type", "").startswith("multipart/form-data")
        largest = _LARGEST_UPLOAD if uploads else _LARGEST_FORM
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > largest:
            return refused("refused_size", 413)
        return None
