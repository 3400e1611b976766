"""The methods of `Inbox`, a module for each subject. They check arguments and hand the work on."""

from facturas.inbox.access.workspace import Workspace
from facturas.inbox.questions.clients import taxpayer_named


class Methods:
    workspace: Workspace

    def _taxpayer(self, typed: str) -> str:
        """Whose books a call is about: a tax id, or the name of a client in scope."""
        return taxpayer_named(self.workspace, typed)
