"""What became of each row of a table of responses."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from pydantic import BaseModel

from oddplot.stats import columns
from oddplot.stats.response_table import counted_responses
from oddplot.stats.results import LineupResult
from oddplot.tables.responses import WHY_NOT_REPEATS, LeftOut, repeated

_REASONS = {"repeat": WHY_NOT_REPEATS, "surplus": "the lineup had all its evaluations"}


class RowAccount(BaseModel, use_attribute_docstrings=True):
    read: int
    """The file's rows below its header."""
    answers: int
    """What `counted`, `joined` and `left_out` add up to: `read`, unless a row holds several."""
    counted: int
    without_pick: int
    """Of those counted."""
    joined: int
    """Added to an earlier row as further picks."""
    left_out: list[LeftOut]

    @classmethod
    def of(cls, frame: pd.DataFrame, results: Sequence[LineupResult]) -> Self:
        """`frame` is as `read_responses` gives it, and `results` are `analyze_table`'s for it."""
        reading, status = frame.attrs["reading"], statuses(frame, results)
        counted = status == "counted"
        left_out = reading.left_out + LeftOut.listing(
            {
                _REASONS.get(word, f"the status or role is {word}"): frame.index[
                    status == word
                ].to_numpy()
                for word in status[~counted].unique()
            }
        )
        return cls(
            read=reading.rows,
            answers=counted.sum() + reading.joined + sum(each.count for each in left_out),
            counted=counted.sum(),
            without_pick=frame["choice"][counted].tolist().count(()),
            joined=reading.joined,
            left_out=left_out,
        )

    def __str__(self) -> str:
        parts = [f"{self.counted:,} counted"]
        if self.without_pick:
            parts[0] += f" ({self.without_pick:,} with no pick)"
        if self.joined:
            parts.append(f"{self.joined:,} joined to them as further picks")
        parts.append(f"{sum(each.count for each in self.left_out):,} left out")
        holding = f" with {self.answers:,} answers" * (self.answers != self.read)
        total = f"Read {self.read:,} row{'s' * (self.read != 1)}{holding}: {', '.join(parts)}."
        return "\n".join([total, *(f"  {e.count:,} ({e.rows}): {e.reason}" for e in self.left_out)])


def statuses(frame: pd.DataFrame, results: Sequence[LineupResult]) -> pd.Series:
    """`counted`, or why not. A file need state no status, and options may lower its K."""
    # Several answers may come from one row of the file.
    rows, frame = frame.index, frame.reset_index(drop=True)
    evaluations = {result.name: result.evaluations for result in results}
    in_turn = counted_responses(frame, "lineup")["lineup"]
    places = in_turn.map(evaluations).astype(float)
    counted = in_turn.index[in_turn.groupby(in_turn).cumcount() < places]

    others = frame.filter(["lineup", "status", "role"]).drop(counted)
    stated = others.reindex(columns=["status", "role"])
    causes = [
        (stated["status"].isin({*columns.STATUSES} - {"counted"}), stated["status"]),
        (~others["lineup"].isin(evaluations), stated["role"]),
        (repeated(frame)[others.index], "repeat"),
    ]
    conditions, words = zip(*causes, strict=True)
    status = np.full(len(frame), "counted", object)
    status[others.index] = np.select(conditions, [np.asarray(w, object) for w in words], "surplus")
    return pd.Series(status, rows, dtype="category")
