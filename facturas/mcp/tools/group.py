"""What every group of tools is."""

from facturas.inbox.api import Inbox


class Tools:
    """A group's public methods are its tools, and each is named in one of its three lists.

    One that is in both READING and DECIDING changes nothing, but comes only with those that decide.
    """

    READING: tuple[str, ...] = ()
    WRITING: tuple[str, ...] = ()  # they write a new file
    DECIDING: tuple[str, ...] = ()  # they add to the journal

    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox

    def offered(self, allow_decisions: bool) -> list[str]:
        names = dict.fromkeys((*self.READING, *self.WRITING, *self.DECIDING))
        return [name for name in names if allow_decisions or name not in self.DECIDING]
