"""What all of a client's screens share: who it is, which period, and what has just been done."""

import secrets
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar
from urllib.parse import parse_qsl

from starlette.responses import Response

from facturas.inbox.client import returns
from facturas.inbox.client.desk import Desk
from facturas.inbox.client.lists import Lists
from facturas.inbox.results.documents import Recorded
from facturas.inbox.vocabulary import DEFAULT_LIMIT
from facturas.web.mending import beyond, mends
from facturas.web.pages import Visit, link, see
from facturas.web.when import SPANS, Span, When

T = TypeVar("T")


class Kept(Generic[T]):
    """What a form produced, for the screen that it leads to. Only the latest few are held."""

    def __init__(self, most: int) -> None:
        self._most, self._lock, self._held = most, threading.Lock(), dict[tuple[str, str], T]()

    def put(self, tax_id: str, value: T) -> str:
        with self._lock:
            self._held[tax_id, (key := secrets.token_hex(8))] = value
            if len(self._held) > self._most:
                del self._held[next(iter(self._held))]
        return key

    def get(self, tax_id: str, key: str | None) -> T | None:
        return self._held.get((tax_id, key or ""))


@dataclass(frozen=True, slots=True)
class Done:
    said: str
    notices: Sequence[str] = ()
    decision: int | None = None  # which undoes it
    tone: Literal["good", "note"] = "good"


_DONE: Kept[Done] = Kept(100)


class Frame:
    """`screen` is the part of its address after the client's."""

    def __init__(self, visit: Visit, screen: str = "", spans: Sequence[Span] = SPANS) -> None:
        self.visit, self.desk = visit, Desk(visit.inbox, visit.part("tax_id"))
        self.tax_id, self.spans = self.desk.tax_id, spans
        self.base = f"/client/{self.tax_id}"
        self.path = f"{self.base}/{screen}".rstrip("/")
        self.client, self._usual = self.desk.record_and_quarter()
        asked = [When.asked(span, text) for span in SPANS if (text := visit.query(span))]
        self.when = asked[0] if asked else When(self._usual.period)
        if self.when.span not in spans:
            self.when = self.when.as_a("quarter" if "quarter" in spans else spans[0])
        self.profile = self.desk.ask(returns.profile_in, self.when.year)
        self.iva_form = returns.iva_form(self.profile)
        self.by_month = returns.is_by_month(self.profile, self.iva_form)
        self._lists: Lists | None = None

    @property
    def quarter(self) -> str:
        """The one that the other screens open at."""
        whole_year = self.when.span == "year" and self.when.year == self._usual.year
        return str(self._usual if whole_year else self.when.quarter)

    def lists(self, omit: Collection[str] = (), limit: int = DEFAULT_LIMIT) -> Lists:
        self._lists = Lists(self.visit.request.query_params, omit, limit)
        self._lists.keep_noted(self.visit.query("note"))
        return self._lists

    def say(self, key: str, *values: object) -> str:
        return self.visit.wording.say("client", key, *values)

    def at(self, **changes: object) -> str:
        """This screen's address, with some of its query changed."""
        query = dict(self.visit.request.query_params) | self.when.query
        dropped = {"done", "path", *SPANS} - self.when.query.keys()
        return link(self.path, **{k: v for k, v in query.items() if k not in dropped} | changes)

    @property
    def back(self) -> str | None:
        """The screen that sent her here to mend something, which can only be one of this client's."""
        back = self.visit.query("back") or ""
        return back if back.startswith((f"{self.base}/", f"{self.base}?")) else None

    def done(self, key: str, recorded: Recorded | None = None, to: str | None = None) -> Response:
        done = Done(self.say(key))
        if recorded:
            done = Done(done.said, recorded.notices, recorded.decision.number)
        return self.tell(done, to or self.back)

    def tell(self, done: Done, to: str | None = None) -> Response:
        path, _, query = (to or link(self.path, **self.when.query)).partition("?")
        kept = {name: value for name, value in parse_qsl(query) if name != "path"}
        return see(path, **kept | {"done": _DONE.put(self.tax_id, done)})

    def render(self, template: str, /, **values: object) -> Response:
        wording = self.visit.wording
        helpers: dict[str, Callable[..., Any]] = {
            "c": self.say,
            "at": self.at,
            "beyond": beyond,
            "named": When.named,
            "period_name": lambda when: When.named(str(when)).in_words(wording),
            "mends": lambda blocker, when, form="": mends(blocker, self.tax_id, str(when), form),
        }
        return self.visit.render(
            f"client/{template}",
            frame=self,
            tax_id=self.tax_id,
            base=self.base,
            when=self.when,
            quarter=self.quarter,
            following=self._lists.following if self._lists else {},
            done=_DONE.get(self.tax_id, self.visit.query("done")),
            **helpers,
            **values,
        )
