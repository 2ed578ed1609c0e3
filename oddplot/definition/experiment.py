"""A whole definition, and its check against the data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from oddplot.definition.data_keys import Keyed, shared_keys, short
from oddplot.definition.study import Study
from oddplot.definition.webhooks import Webhook
from oddplot.errors import Fault, InputError, LimitError, first_few, within
from oddplot.lineups.base import SEED_BITS, Inputs, LineupSpec, Outline, Tryouts, secret_seed
from oddplot.lineups.kinds import AnyLineup
from oddplot.spec import Label, Spec

MAX_LINEUPS = 20_000

LineupEntries = Annotated[list[AnyLineup], Field(min_length=1, max_length=MAX_LINEUPS)]


class Definition(Study):
    seed: Annotated[int, Field(ge=0, lt=2**SEED_BITS)] | None = None
    """Reproduces every image, so it tells where the data panels are. By default a secret one."""
    lineups: LineupEntries
    allocation: (
        Annotated[
            list[Annotated[list[Label], Field(min_length=1, max_length=1000)]],
            Field(min_length=1, max_length=20_000),
        ]
        | None
    ) = None
    """Your own design: each row names the lineups that one observer sees, in order."""
    webhooks: Annotated[list[Webhook], Field(max_length=10)] = Field(default_factory=list)
    """Addresses to tell when an observer, a lineup or the experiment has finished."""

    @model_validator(mode="after")
    def _signed_arrivals_name_their_workspace(self) -> Self:
        """Not a rule of `Study`, because a study that is stored without one must still run."""
        if self.platform.verify_token and not self.platform.workspace_id:
            raise InputError(
                "required with verify_token, or anyone's Prolific study could send people here;"
                " copy it from the address of your workspace on Prolific",
                "platform.workspace_id",
            )
        return self

    @property
    def study(self) -> Study:
        return Study.model_validate({field: getattr(self, field) for field in Study.model_fields})

    def seed_or_secret(self) -> int:
        return secret_seed() if self.seed is None else self.seed


class SingleLineup(Spec):
    """Reads back one stored lineup, whatever its kind."""

    lineup: AnyLineup


@dataclass(frozen=True)
class CheckedLineup:
    spec: LineupSpec
    outline: Outline


def notes_on_rows(lineups: Sequence[CheckedLineup]) -> list[str]:
    """How many rows each lineup leaves out for missing values."""
    names = defaultdict(list)
    for lineup in lineups:
        names[lineup.outline.rows_dropped].append(repr(lineup.spec.name))
    return [
        f"{rows:,} row{'s' * (rows > 1)} with a missing value left out of {first_few(of)}"
        for rows, of in names.items()
        if rows
    ]


def check_lineups(
    entries: Sequence[LineupSpec],
    inputs: Inputs,
    *,
    earlier: Sequence[Keyed] = (),
    tryouts: Tryouts | None = None,
) -> list[CheckedLineup]:
    """Expand the entries to single lineups, or raise an InputError listing every bad entry.

    `earlier` holds the experiment's lineups so far, with their data keys.
    """
    names = {spec.name for spec, _ in earlier}
    expanded: list[Sequence[LineupSpec]] = []
    total = len(names)
    for entry in entries:
        expanded.append(entry.expand())
        total += len(expanded[-1])
        if total > MAX_LINEUPS:
            raise LimitError(f"a study holds {MAX_LINEUPS:,} lineups at most", "lineups")

    checked: list[CheckedLineup] = []
    faults: list[Fault] = []
    tryouts = tryouts or Tryouts()
    for index, specs in enumerate(expanded):
        try:
            with within(f"lineups[{index}]"):
                for spec in specs:
                    if spec.name in names:
                        raise InputError(f"another lineup is called {spec.name!r}", "name")
                    names.add(spec.name)
                    checked.append(CheckedLineup(spec, spec.check(inputs, tryouts)))
        except InputError as error:
            faults += error.faults
    if faults:
        raise InputError.listing(faults)
    own = [(one.spec, one.spec.data_key or short(one.outline.data_key)) for one in checked]
    return [
        CheckedLineup(one.spec, replace(one.outline, data_key=key))
        for one, key in zip(checked, shared_keys(own, earlier, inputs), strict=True)
    ]
