"""Keeps users' text from running as a formula when a CSV of ours is opened in a spreadsheet."""

import re

import pandas as pd

# Text with apostrophes before such a start gets one more, which makes the step reversible.
# Both Python and Arrow run this pattern, so it uses only what the two agree on.
FORMULA_START = "'*[\t\r\n \xa0=+@＝＋－＠-]"
_NEGATIVE_NUMBER = r"-[0-9]+(?:\.[0-9]+)?"


def guard(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would run it."""
    risky = re.match(FORMULA_START, text) and not re.fullmatch(_NEGATIVE_NUMBER, text)
    return f"'{text}" if risky else text


def unguard_column(texts: pd.Series) -> pd.Series:
    """The inverse of `guard`, for each cell."""
    guarded = texts.str.match(f"'{FORMULA_START}")
    return texts.mask(guarded, texts.str[1:]) if guarded.any() else texts
