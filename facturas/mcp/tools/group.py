"""What every group of tools is."""

from facturas.inbox.api import Inbox


class Tools:
    """A group's public methods are its tools, and each is named in one of its three lists."""

    READING: tuple[str, ...] = ()
    WRITING: tuple[str, ...] = ()  # they write a new file
    DECIDING: tuple[str, ...] = ()  # they add to the journal

    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
