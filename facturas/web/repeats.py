"""A form that arrives twice, as after a double click, is acted on once."""

import threading
from collections.abc import Callable

from starlette.responses import RedirectResponse, Response

from facturas.web.pages import Visit

_REMEMBERED = 200


class Repeats:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._led_to: dict[tuple[str, str], str] = {}

    def once(self, visit: Visit, act: Callable[[], Response]) -> Response:
        """`form_id` is new each time a screen is drawn. Only a form that was taken is remembered."""
        if "form_id" not in visit.form:
            return act()
        key = str(visit.request.url), repr(visit.sent.multi_items())
        with self._lock:
            if key in self._led_to:
                return RedirectResponse(self._led_to[key], 303)
            response = act()
            if response.status_code == 303:
                self._led_to[key] = response.headers["location"]
                if len(self._led_to) > _REMEMBERED:
                    del self._led_to[next(iter(self._led_to))]
            return response
