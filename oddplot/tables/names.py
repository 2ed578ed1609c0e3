"""Finding a column by name, however the header was typed."""

import re
import unicodedata
from collections.abc import Iterable


def find_column(columns: Iterable[str], name: str) -> str | None:
    """The column called `name`, else the only one that differs from it in case or word breaks."""
    columns = list(columns)
    if name in columns:
        return name
    alike = [column for column in columns if plain_name(str(column)) == plain_name(name)]
    return alike[0] if len(alike) == 1 else None


def plain_name(name: str) -> str:
    """`Data Panel`, `data.panel` and `DATA_PANEL` all give `data_panel`."""
    return re.sub(r"[\s._-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())
