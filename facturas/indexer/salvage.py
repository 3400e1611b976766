"""An archive that broke a limit, read again member by member, so that one does not lose the rest."""

from collections.abc import Callable, Mapping

from facturas.domain.content import Member
from facturas.domain.findings import refusal
from facturas.domain.invoice import Reading
from facturas.indexer import jobs
from facturas.indexer.disk import Loaded
from facturas.indexer.jobs import ReadMember
from facturas.indexer.rules import Rules
from facturas.indexer.settings import Settings
from facturas.indexer.workers import Failure, Workers
from facturas.sources.containers import Item, holds_files
from facturas.store.contents import Content

_MOST_FAILURES = 10  # each may take the whole time limit, so after these the rest are not tried


def salvaged(
    failure: Failure,
    loaded: Loaded,
    settings: Settings,
    rules: Rules,
    go_on: Callable[[], bool] = lambda: True,
    ocr_seconds: Mapping[str | None, float] | None = None,
) -> Content | Failure | None:
    """The same failure for a file of one document, and None if it was told to stop.

    With `ocr_seconds`, the time limit of each readable member by its name, pictures are read too.
    """
    if not loaded.data or not holds_files(loaded.data, loaded.format):
        return failure
    with Workers(settings, 1, ocr=bool(ocr_seconds)) as workers:
        items = workers.run(jobs.unpack, loaded)
        if isinstance(items, Failure) or len(items) < 2:
            return failure
        members: list[ReadMember] = []
        failures = 0
        for item in items:
            if not go_on():
                return None
            read: list[ReadMember] | Failure = failure
            if failures < _MOST_FAILURES:
                seconds = (ocr_seconds or {}).get(item.name)
                read = workers.run(
                    jobs.read_member, item, rules, bool(ocr_seconds), seconds=seconds
                )
            if isinstance(read, Failure):
                failures, failure = failures + 1, read
                if ocr_seconds and item.name in ocr_seconds:  # it has been read without OCR before
                    read = workers.run(jobs.read_member_without_ocr, item, rules, read.cause)
            members += [_refused(item, read)] if isinstance(read, Failure) else read
        seconds = settings.parse_seconds * len(items)
        return workers.run(jobs.join_members, loaded.id, rules, members, seconds=seconds)


def _refused(item: Item, failure: Failure) -> ReadMember:
    problem = refusal(*failure.cause)
    return ReadMember(
        Member(item.name, problem=problem), [Reading(problem=problem)], "", item.former_name
    )
