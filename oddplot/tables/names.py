"""Finding a column by name, however the header was typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from oddplot.errors import InputError

_WORD_BREAK = re.compile(r"[\s._-]+")


def find_column(columns: Iterable[str], name: str) -> str | None:
    """The column called `name`, else the only one that differs from it in case or word breaks."""
    columns = list(columns)
    if name in columns:
        return name
    wanted = plain_name(name)
    alike = [column for column in columns if plain_name(str(column)) == wanted]
    return alike[0] if len(alike) == 1 else None


def require_column(columns: Iterable[str], name: str, field: str) -> str:
    if (found := find_column(columns, name)) is None:
        raise InputError(f"there is no column {name!r}; the file has {list(columns)[:50]}", field)
    return found


def starred_columns(columns: Iterable[str], pattern: str, field: str) -> dict[str, tuple[str, ...]]:
    """The columns that a name such as `Q*` stands for, each with the text in place of its stars."""
    if "*" not in pattern or pattern in columns:
        return {require_column(columns, pattern, field): ()}
    if pattern.count("*") > 2:
        raise InputError(f"{pattern!r} has more than two stars", field)
    # A second star is a panel's number, so `Q*_*` takes no `Q1_DO_1` or `Q1_5_TEXT` for a pick.
    before, between, *after = map(re.escape, pattern.split("*"))
    shape = re.compile("([^_]*?[0-9]+)".join([f"{before}(.+?){between}", *after]), re.IGNORECASE)
    if not (found := {name: fit.groups() for name in columns if (fit := shape.fullmatch(name))}):
        raise InputError(f"no column is like {pattern!r}; the file has {list(columns)[:50]}", field)
    return found


def numbered_columns(columns: Iterable[str], names: str | Sequence[str], field: str) -> list[str]:
    """Those listed, in that order, or those with a number in place of the star, in its order."""
    if not isinstance(names, str):
        return [require_column(columns, name, field) for name in names]
    found = starred_columns(columns, names, field).items()
    numbered = sorted((int(s[0]), name) for name, s in found if s and s[0].isdecimal())
    numbers = [number for number, _ in numbered]
    if not numbers or numbers != list(range(first := min(numbers[0], 1), first + len(numbers))):
        raise InputError(
            f"the star in {names!r} should stand for 1, 2, 3 and so on, but stands for "
            f"{numbers[:40] or 'no number'}; list the columns instead",
            field,
        )
    return [name for _, name in numbered]


def plain_name(name: str) -> str:
    """`Data Panel`, `data.panel` and `DATA_PANEL` all give `data_panel`."""
    return _WORD_BREAK.sub("_", unicodedata.normalize("NFKC", name).strip().casefold())
