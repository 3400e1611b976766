"""The two errors that reach a user. A bad document is a finding, never an error."""


class FacturasError(Exception):
    """Something could not be done. The message says what to do next."""


class UsageError(FacturasError, ValueError):
    """An argument makes no sense. The message says how to mend the call."""
