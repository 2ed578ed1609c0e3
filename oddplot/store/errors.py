"""Requests that are well formed, but that what is stored does not allow."""


class NotFound(LookupError):
    pass


class Refusal(Exception):
    def __init__(self, kind: str, message: str) -> None:
        """`kind` is a stable name, such as `study-full`, for programs to act on."""
        super().__init__(message)
        self.kind = kind


class Conflict(Refusal):
    pass


class NotAllowed(Refusal):
    """The caller has not shown who they are."""


class Unavailable(Exception):
    """The same request will succeed shortly."""
