"""Several rows of one observer and lineup: stray second answers, or the file's layout."""

import numpy as np
import pandas as pd

from oddplot.errors import InputError
from oddplot.tables.summary import quoted

WHY_NOT_REPEATS = "only an observer's first answer to a lineup counts"

_PAIR = ["observer", "lineup"]
_OF_THE_ANSWER = (*_PAIR, "choice", "detected", "seconds", "confidence", "reason")
# In six published files, up to 21% of the pairs of observer and lineup were repeated.
_MOST_STRAY_SHARE = 1 / 3
_MOST_VERSIONS = 4


def repeated(frame: pd.DataFrame) -> pd.Series:
    """The rows that do not count, because they follow an answer of that observer to that lineup."""
    if (reading := frame.attrs.get("reading")) and reading.repeats_count:
        return pd.Series(False, frame.index)
    return frame.duplicated(_PAIR)


def _codes(cells: pd.Series) -> np.ndarray:
    """Whole numbers that are equal where the cells are."""
    return np.asarray(cells.array.factorize()[0] + 1)


def join_picks(frame: pd.DataFrame) -> pd.DataFrame:
    """Each pair's first row, with the picks of all its rows."""
    pair = frame.groupby(_PAIR, sort=False).ngroup().to_numpy()
    picks: list[set[int]] = [set() for _ in range(pair.max(initial=-1) + 1)]
    for place, choice in zip(pair, frame["choice"], strict=True):
        picks[place].update(choice)
    joined = np.fromiter((tuple(sorted(panels)) for panels in picks), object, len(picks))
    return frame.drop_duplicates(_PAIR).assign(choice=joined)


def check_repeats(frame: pd.DataFrame) -> None:
    """Ask, unless they look like stray second answers."""
    lineups = _codes(frame["lineup"])
    every = _codes(frame["observer"]) * (len(frame) + 1) + lineups
    ordered = np.sort(every)
    if (count := len(twice := ordered[1:][np.diff(ordered) == 0])) < 2:
        return
    involved = np.flatnonzero(pd.Index(every).isin(twice))
    rows = frame.take(involved)
    _, firsts, pair = np.unique(every[involved], return_index=True, return_inverse=True)
    later = firsts[pair] < np.arange(len(pair))

    def again(column: str) -> int:
        return len(pair) - len(np.unique(_codes(rows[column]) * len(pair) + pair))

    def ask(at: np.intp, finding: str) -> InputError:
        row, first = rows.iloc[int(at)], rows.index[int(firsts[pair[at]])]
        return InputError(
            f"row {row.name} has observer {quoted(row.observer)} and lineup "
            f"{quoted(row.lineup)}, as row {first} does, and {count:,} rows in all repeat an "
            f"earlier one. {finding}. Set repeats=first to count only the first such row, "
            "repeats=picks if they are the picks of one answer, or repeats=all to count each",
            "repeats",
        )

    others = [name for name in rows.columns if name not in _OF_THE_ANSWER]
    telling = [
        n for n in others if not again(n) and frame[n].nunique(dropna=False) <= _MOST_VERSIONS
    ]
    sizes = np.fromiter(map(len, rows["choice"]), int)
    mixed = (np.bincount(pair, sizes == 0) > 0) & (np.bincount(pair, sizes) > 0)
    if 2 * mixed.sum() > len(firsts):
        answer = rows.iloc[int((mixed[pair] & (sizes > 0)).argmax())]
        where = f"{telling[0]}={answer[telling[0]]}".removesuffix(".0") if telling else "choice!="
        finding = (
            f"Some have no choice, like screens between lineups; where={where} keeps the answers"
        )
        raise ask((mixed[pair] & later).argmax(), finding)

    doubled, extra, answers = (
        np.bincount(some, minlength=lineups.max() + 1)
        for some in (lineups[involved[firsts]], lineups[involved[later]], lineups)
    )
    throughout = (doubled >= 5) & (doubled >= 0.75 * (answers - extra))
    too_many = count >= 3 and len(firsts) > _MOST_STRAY_SHARE * (len(frame) - count)
    regular = too_many or throughout.any()
    if telling and (regular or count >= 5):
        finding = f"They differ in {telling[0]!r}; column=lineup={telling[0]}, as one more option,"
        finding += " makes that part of a lineup's name"
        raise ask(later.argmax(), finding)
    together = 10 * (np.diff(every) == 0).sum() >= 9 * count or (
        "seconds" in rows and rows["seconds"].notna().all() and again("seconds") == count
    )
    if (
        count >= (2 if together else max(5, len(frame) / 20))
        and 10 * again("choice") <= count
        and max(map(len, frame["choice"])) == 1
        and "picks_unknown" not in frame
    ):
        raise ask(later.argmax(), "They name different panels, like a row for each pick")
    if regular:
        raise ask(later.argmax(), "That is too many for stray second answers")
