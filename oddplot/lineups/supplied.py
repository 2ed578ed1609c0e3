"""What the lineups that researchers bring have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from oddplot.errors import InputError
from oddplot.lineups.base import LineupSpec
from oddplot.stats.lineup import Facts

SUPPLIED = Facts(nulls="supplied")


def split_panels(text: str) -> list[str]:
    """The numbers in "20, 11", "20;11" or "20 11"."""
    return [part.removesuffix(".0") for part in re.findall(r"[^,;\s]+", text)]


def _panel_numbers(written: Any) -> list[int]:
    if not isinstance(written, list | tuple):
        written = [] if written is None else split_panels(str(written)) or [written]
    for one in written:
        if not re.fullmatch(r"0*[1-9][0-9]?(\.0+)?", str(one)):
            raise ValueError(f"{str(one)!r} is not a panel's number; they count from 1")
    numbers = sorted(int(float(one)) for one in written)
    if len(set(numbers)) < len(numbers):
        raise ValueError("names a panel twice")
    return numbers


PanelNumbers = Annotated[
    list[Annotated[int, Field(ge=1)]],
    BeforeValidator(_panel_numbers, json_schema_input_type=list[int] | int | str | None),
]


class SuppliedLineup(LineupSpec, ABC):
    @abstractmethod
    def data_panel_count(self) -> int: ...

    @model_validator(mode="after")
    def _role_suits_data(self) -> Self:
        has_data = self.data_panel_count() > 0
        if not has_data and "role" not in self.model_fields_set:
            object.__setattr__(self, "role", "rorschach")
        if has_data and self.role == "rorschach":
            raise InputError("a Rorschach lineup has no data panel; leave one of them out", "role")
        if not has_data and self.role != "rorschach":
            raise InputError(f"a lineup with the role {self.role} needs a data panel", "role")
        return self


def check_data_panels(data_panels: Sequence[int], panels: int) -> None:
    if data_panels and max(data_panels) > panels:
        raise InputError(f"is {max(data_panels)}, but there are {panels} panels", "data_panel")
    if len(data_panels) >= panels:
        raise InputError("leaves no null panel", "data_panel")
