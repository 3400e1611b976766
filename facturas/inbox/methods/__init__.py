"""The methods of `Inbox`, a module for each subject. They check arguments and hand the work on."""

from facturas.inbox.access.arguments import own_id
from facturas.inbox.access.workspace import Workspace


class Methods:
    workspace: Workspace

    def _taxpayer(self, typed: str) -> str:
        """Whose books a call is about."""
        return own_id(typed)
