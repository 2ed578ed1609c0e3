"""Adding lineups to a running experiment, retiring one, and raising one's K."""

from collections.abc import Sequence
from typing import Literal

from sqlalchemy import exists, func, select, update

from oddplot.definition.data_keys import Keyed
from oddplot.definition.design import check_balance, design_notes
from oddplot.definition.experiment import Definition, SingleLineup, check_lineups
from oddplot.definition.members import Member
from oddplot.definition.places import Place
from oddplot.errors import InputError
from oddplot.lineups.base import LineupSpec
from oddplot.spec import Spec, parse
from oddplot.stats.lineup import Evaluations
from oddplot.store.amendments import amend
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.experiments import StoredExperiment
from oddplot.store.inputs import StoredInputs
from oddplot.store.schema.experiments import coverage, lineups
from oddplot_api.experiments import creation
from oddplot_api.experiments.changing import growing, raise_k
from oddplot_api.experiments.design import own_allocation, replan
from oddplot_api.experiments.history import record
from oddplot_api.rights import reachable_inputs


class LineupChange(Spec):
    retired: Literal[True] | None = None
    """Show it to nobody else. It is final with the evaluations that it has, for good."""
    evaluations_per_lineup: Evaluations | None = None
    """A higher K for this lineup alone."""


def add(experiment: StoredExperiment, entries: Sequence[LineupSpec]) -> list[str]:
    """Gives notes on their design."""
    return _add(experiment, entries, StoredInputs(experiment.db, reachable_inputs(experiment.db)))


def add_from_files(experiment: StoredExperiment, files: Place) -> list[str]:
    """Of a definition among the files, only the lineups are taken."""
    file, document = creation.store_files(experiment.db, files, alone=False)
    entries = parse(Definition, document).lineups
    return [*file.notes, *_add(experiment, entries, StoredInputs(experiment.db))]


def change(experiment: StoredExperiment, name: str, wanted: LineupChange) -> None:
    experiment = growing(experiment)
    db, own = experiment.db, (lineups.c.experiment_id == experiment.id) & (lineups.c.name == name)
    row = db.execute(select(lineups.c.spec, coverage).join(coverage).where(own)).first()
    if row is None:
        raise NotFound(f"The study has no lineup {name!r}.")
    if k := wanted.evaluations_per_lineup:
        if row.retired_at or not row.wanted:
            raise InputError("this lineup collects no evaluations", "evaluations_per_lineup")
        raise_k(experiment, row.wanted, k, own)
        db.execute(update(lineups).where(own).values(spec=row.spec | {"evaluations_per_lineup": k}))
        record(experiment, f"{name}: evaluations_per_lineup", row.wanted, k)
    if wanted.retired and not row.retired_at:
        if row.needy:
            amend(experiment, "retired", own)
        retired = {"retired_at": func.clock_timestamp(), "revision": coverage.c.revision + 1}
        db.execute(update(coverage).filter_by(lineup_id=row.lineup_id).values(retired))
        record(experiment, f"{name}: retired", False, True)
    replan(experiment, experiment.study)


def _add(
    experiment: StoredExperiment, entries: Sequence[LineupSpec], inputs: StoredInputs
) -> list[str]:
    # Checking reads the data, so it comes before the lock that observers wait on.
    earlier = _keyed(experiment)
    checked = check_lineups(entries, inputs, earlier=earlier)
    experiment = growing(experiment)
    if own_allocation(experiment):
        raise Conflict("allocated", "The allocation table has no row for further lineups.")
    own = lineups.c.experiment_id == experiment.id
    if set(experiment.db.scalars(select(lineups.c.name).where(own))) != {
        s.name for s, _ in earlier
    }:
        checked = check_lineups(entries, inputs, earlier=_keyed(experiment))

    names = [lineup.spec.name for lineup in checked]
    check_balance(experiment.study, [m for m in map(Member.of, checked) if m.evaluated])
    creation.insert_lineups(experiment, checked, inputs)
    replan(experiment, experiment.study)
    answered = exists().where(own, coverage.c.lineup_id == lineups.c.id, coverage.c.eligible > 0)
    if experiment.db.scalar(select(answered)):
        amend(experiment, "added_later", lineups.c.name.in_(names))
    record(experiment, "lineups", None, names)
    experiment.change(error=None)
    return design_notes(experiment.study, checked)


def _keyed(experiment: StoredExperiment) -> list[Keyed]:
    query = select(lineups.c.spec, lineups.c.data_key).filter_by(experiment_id=experiment.id)
    rows = experiment.db.execute(query.order_by(lineups.c.id))
    return [(SingleLineup(lineup=row.spec).lineup, row.data_key) for row in rows]
