"""The errors that reach a user. A bad document is a finding, never an error."""


class FacturasError(Exception):
    """Something could not be done. The message says what to do next."""


class NotFound(FacturasError):
    """No document of the allowed folders has this id, or its file has changed."""


class UsageError(FacturasError, ValueError):
    """An argument makes no sense. The message says how to mend the call."""

    def __init__(self, message: str, says: str = "bad_value") -> None:
        super().__init__(message)
        self.says = says  # a key of the message catalogue, for a face in another language


class FieldError(UsageError):
    """A typed value makes no sense for its field."""

    def __init__(self, field: str, cause: UsageError) -> None:
        super().__init__(f"{field}: {cause}", cause.says)
        self.field = field
