"""How bad input is reported, in the library, on the command line and over HTTP alike."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Self


class Fault(NamedTuple):
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class InputError(ValueError):
    """Input that cannot be used. Each fault names its field, its cause and the remedy."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.faults = [Fault(field, message)]

    @classmethod
    def listing(cls, faults: Sequence[Fault]) -> Self:
        error = cls(faults[0].message)
        error.faults = list(faults)
        return error

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class LimitError(InputError):
    """Input past a stated limit on size."""


def first_few(things: Sequence[object], most: int = 5, between: str = ", ") -> str:
    """For a message: `a, b`, or `a, b, c, d, e and 7 more`."""
    more = f" and {len(things) - most:,} more" if len(things) > most else ""
    return between.join(map(str, things[:most])) + more


@contextmanager
def within(field: str) -> Iterator[None]:
    """Put `field` in front of the fields that an InputError names."""
    try:
        yield
    except InputError as error:
        error.faults = [
            Fault(".".join(filter(None, (field, inner))), message)
            for inner, message in error.faults
        ]
        raise
