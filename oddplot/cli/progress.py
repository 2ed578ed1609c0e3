"""Progress bars. They go to standard error, and only to a terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Item = TypeVar("Item")


def shown(label: str, items: Iterable[Item], count: int) -> Iterator[Item]:
    with click.progressbar(
        items, count, f"{label:<9}", hidden=not count, show_pos=True, file=sys.stderr
    ) as bar:
        yield from bar
