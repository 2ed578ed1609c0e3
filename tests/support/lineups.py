"""Lineups and null generators made from plain fields, as a definition gives them."""

from functools import cache

import numpy as np
import pytest
from pydantic import TypeAdapter

from oddplot.definition.experiment import Definition, check_lineups
from oddplot.errors import InputError
from oddplot.lineups.memory import TablesInMemory
from oddplot.nulls import Nulls
from oddplot.spec import parse
from oddplot.tables import read_table
from tests.support.files import TABLES, public_data

_NULLS = TypeAdapter(Nulls)


@cache
def table(name):
    path = TABLES / f"{name}.csv"
    return read_table(
        (path if path.exists() else public_data(f"tables/{name}.csv")).read_bytes()
    ).frame


def generate(frame, nulls=19, seed=1, replicates=None, **fields):
    """Each column's values, with the data in the first row."""
    generator = _NULLS.validate_python(fields).bound(frame, lambda _: replicates)
    rows = frame.dropna(subset=generator.columns(frame))
    panels = generator.generate(rows, nulls, np.random.default_rng(seed))
    return {name: column.values for name, column in panels.columns.items()}


def checked(entries, **tables):
    named = [{"name": f"l{index}", **entry} for index, entry in enumerate(entries)]
    return check_lineups(parse(Definition, {"lineups": named}).lineups, TablesInMemory(tables))


def drawn(frame, nulls, plot, seed=1, **fields):
    [lineup] = checked([{"dataset": "d", "nulls": nulls, "plot": plot, **fields}], d=frame)
    return lineup.spec.draw(TablesInMemory({"d": frame}), seed)


def refusal(entry, **tables):
    """The field, within the entry, and the message."""
    with pytest.raises(InputError) as caught:
        checked([entry], **tables)
    field, message = caught.value.faults[0]
    return field.removeprefix("lineups[0]."), message
