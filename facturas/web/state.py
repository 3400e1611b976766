"""What every screen says at its top: whether its figures are keeping up with the folders."""

from dataclasses import dataclass

from facturas.hosting.host import Host
from facturas.inbox.office.pulse import pulse
from facturas.inbox.wording import Wording


@dataclass(frozen=True, slots=True)
class State:
    revision: str  # a screen drawn at another one is out of date
    activity: str  # what is going on, if the index is behind
    is_level: bool = True  # nothing is being looked for or read


UNKNOWN = State("", "")


def state_of(host: Host, wording: Wording) -> State:
    now, job = pulse(host.inbox), host.rereading
    index, rereading = now.index, bool(job and not job.result)
    looking = host.looking or bool(host.inbox.folders and not index.complete and not index.offline)
    if index.pending:
        activity = wording.say("page", "now_reading", wording.amount(index.pending)[:-3])
    elif rereading or looking:
        activity = wording.say("page", "now_rereading" if rereading else "now_looking")
    elif now.journal_lacks or index.offline or index.stale:
        activity = wording.say("page", "now_to_mend")
    else:
        activity = ""
    progress = job.done if job and rereading else bool(job)
    revision = f"{host.run}.{now.stamp}.{progress}"
    return State(revision, activity, not (index.pending or rereading or looking))
