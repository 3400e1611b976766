"""Rendering a page in the browser's language."""

import os
import re
import secrets
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from facturas.domain.errors import FacturasError, FieldError, UsageError
from facturas.hosting.door import Door
from facturas.hosting.host import Host
from facturas.inbox.api import Inbox
from facturas.inbox.review import Review
from facturas.inbox.vocabulary import copy_id
from facturas.inbox.wording import Wording, preferred
from facturas.web.state import UNKNOWN, State

_QUOTES = ('""', "''", "“”", "«»")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def wording_for(request: Request) -> Wording:
    return Wording(preferred(request.headers.get("accept-language", "").split(",")), on_page=True)


def link(path: str, /, **query: object) -> str:
    return path + "?" + urlencode(kept) if (kept := {k: v for k, v in query.items() if v}) else path


def spanish_day(day: str | None) -> str:
    return f"{day[8:10]}/{day[5:7]}/{day[:4]}" if day else ""


@dataclass(frozen=True)
class Visit:
    """One request, with its form read and the inbox speaking its language."""

    request: Request
    inbox: Inbox
    wording: Wording
    host: Host
    door: Door
    sent: FormData = field(default_factory=FormData)
    state: State = UNKNOWN  # taken before anything that the screen shows
    refusal: FacturasError | None = None

    @property
    def form(self) -> Mapping[str, str]:
        return {name: value for name, value in self.sent.items() if isinstance(value, str)}

    def path(self, name: str) -> str:
        """A typed path, without the quotes that a file manager puts round one that is copied."""
        text = self.form.get(name, "").strip()
        return text[1:-1].strip() if text[:1] + text[1:][-1:] in _QUOTES else text

    def ticked(self, name: str) -> list[str]:
        """Every value sent under one name, as a group of checkboxes does."""
        return [value for value in self.sent.getlist(name) if isinstance(value, str)]

    @contextmanager
    def upload(self, name: str) -> Iterator[Path]:
        """The file sent in this field, as a temporary one of much the same name."""
        file = self.sent.get(name)
        if not isinstance(file, UploadFile) or not file.filename:
            raise FieldError(name, UsageError("Choose a file."))
        plain = re.sub(r"[^\w .-]", "_", file.filename[-60:]).strip(". ")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, plain or "file")
            path.write_bytes(file.file.read())
            yield path

    def worded(self, error: FacturasError) -> str:
        return self.wording.error(error)

    def refuse(self, error: FacturasError, screen: "Screen") -> Response:
        """Shows a form's screen again, with what was typed and why it was not taken."""
        return screen(replace(self, refusal=error))

    @property
    def is_update(self) -> bool:
        """Whether an open screen is fetching itself again, so that nobody is waiting for it."""
        return "x-update" in self.request.headers

    @property
    def address(self) -> str:
        """Where this screen is fetched again: after a form, the screen that sent it."""
        if self.request.method != "POST":
            url = urlsplit(str(self.request.url))
        else:
            url = urlsplit(self.request.headers.get("referer", "/"))
        return "/" + url.path.lstrip("/\\") + (f"?{url.query}" if url.query else "")

    @property
    def review(self) -> Review:
        return Review(self.inbox)

    def query(self, name: str) -> str | None:
        return self.request.query_params.get(name) or None

    def part(self, name: str) -> Any:
        return self.request.path_params[name]

    def render(self, template: str, status: int = 200, /, **values: object) -> Response:
        wording, refusal = self.wording, self.refusal
        errors, said = {}, refusal and self.worded(refusal)
        if isinstance(refusal, FieldError):
            errors[refusal.field] = wording.error(refusal.cause)
            if "." in refusal.field:  # of one row among many, which has no label to name
                said = errors[refusal.field]
        if refusal and status == 200:
            status = status_of(refusal)
        helpers = {
            "t": partial(wording.say, "page"),
            "say": wording.say,
            "money": lambda euros: "" if euros is None else wording.amount(euros),
            "rate": lambda value: f"{value:g}".replace(
                ".", "," if wording.language == "es" else "."
            ),
            "day": spanish_day,
            "quarter_name": lambda q: (
                f"{q[-1]}T {q[:4]}" if wording.language == "es" else f"{q[-2:]} {q[:4]}"
            ),
            "file_name": os.path.basename,
            "link": link,
            "copy_id": copy_id,
            "language": wording.language,
            "here": self.request.url.path,
            "asked": dict(self.request.query_params),
            "own_address": self.address,
            "screen": template,
            "posted": self.request.method == "POST",
            "now": self.state,
            "part": wording.part,
            "term": wording.term,
            "number": lambda count: wording.amount(count)[:-3],
            "typed": self.form,
            "errors": errors,
            "refusal": said,
            "form_id": secrets.token_hex(8),
        }
        return HTMLResponse(
            _TEMPLATES.get_template(f"{template}.html").render(helpers | values), status
        )


Screen = Callable[[Visit], Response]
Screens = list[tuple[str, str, Screen]]  # method, path, and what answers it


def status_of(error: FacturasError) -> int:
    return 400 if isinstance(error, UsageError) else 409


def see(path: str, **query: object) -> Response:
    return RedirectResponse(link(path, **query), 303)


def download(name: str, data: bytes) -> Response:
    """Always as an attachment, so that the browser never runs a document as part of the page."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, media_type="application/octet-stream", headers=headers)
