"""Response files: one row for each answer of an observer to a lineup."""

import re

import pandas as pd

from oddplot.read_options import ResponseOptions
from oddplot.tables.reader import read_table

__all__ = ["ResponseOptions", "read_responses"]


def read_responses(data: bytes, options: ResponseOptions | None = None) -> pd.DataFrame:
    text = ("observer", "lineup", "data_panel", "choice", "reason", "confidence")
    frame = read_table(data, options, as_text=text).frame
    for name in ("data_panel", "choice"):
        cells = frame[name].fillna("")
        frame[name] = [tuple(sorted(map(int, re.findall(r"\d+", cell)))) for cell in cells]
    return frame.astype({"panels": "int64"})
