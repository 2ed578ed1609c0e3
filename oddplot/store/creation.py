"""Storing a new experiment, and growing one that is running."""

import dataclasses
import hashlib
import secrets
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, func, select, update
from sqlalchemy.dialects.postgresql import insert

from oddplot.definition.design import Allocation, Member, plan_design
from oddplot.definition.experiment import CheckedLineup, Definition, check_lineups
from oddplot.definition.study import Study
from oddplot.errors import InputError
from oddplot.lineups.base import LineupSpec
from oddplot.store import jobs
from oddplot.store.errors import Conflict
from oddplot.store.experiments import locked, stored
from oddplot.store.inputs import StoredInputs
from oddplot.store.schema.experiments import allocations, coverage, experiments, lineups, strata

# Small enough that workers share an experiment, and that another's turn soon comes.
LINEUPS_PER_RENDER_JOB = 10


def create(db: Connection, definition: Definition, idempotency_key: str | None) -> str:
    """Check and store a definition, queue its rendering, and return the experiment's id."""
    digest = hashlib.sha256(definition.model_dump_json().encode()).hexdigest()
    if idempotency_key and (earlier := _created_earlier(db, idempotency_key, digest)):
        return earlier

    study = definition.study
    checked = check_lineups(definition.lineups, StoredInputs(db))
    design = plan_design(study, [Member.of(lineup) for lineup in checked], definition.allocation)
    experiment_id = secrets.token_hex(8)
    db.execute(
        insert(experiments).values(
            id=experiment_id,
            study=study.model_dump(mode="json"),
            seed=definition.seed_or_secret(),
            study_code=secrets.token_hex(12),
            preview_code=secrets.token_hex(12),
            idempotency_key=idempotency_key,
            definition_digest=digest,
            min_picks=study.picks.min,
            max_picks=study.picks.max,
            screens_observers=study.exclude.has_rules,
            **dataclasses.asdict(design),
        )
    )
    ids = _insert_lineups(db, experiment_id, study, checked)
    if definition.allocation:
        rows = [{"lineup_ids": [ids[name] for name in row]} for row in definition.allocation]
        db.execute(insert(allocations).values(experiment_id=experiment_id), rows)
    return experiment_id


def add_lineups(db: Connection, experiment_id: str, entries: Sequence[LineupSpec]) -> None:
    stored(db, experiment_id)
    # Checking reads the data, so it comes before the lock that observers wait on.
    checked = check_lineups(entries, StoredInputs(db), taken_names=_names(db, experiment_id))
    study = _growing_study(db, experiment_id)
    if _allocation(db, experiment_id):
        raise Conflict("allocated", "The allocation table has no row for further lineups.")
    if taken := set(_names(db, experiment_id)) & {lineup.spec.name for lineup in checked}:
        raise InputError(f"another lineup is called {min(taken)!r}", "lineups")
    _replan(db, experiment_id, study, [Member.of(lineup) for lineup in checked])
    _insert_lineups(db, experiment_id, study, checked)


def raise_evaluations(db: Connection, experiment_id: str, k: int) -> None:
    study = _growing_study(db, experiment_id)
    if k < study.evaluations_per_lineup:
        raise InputError(
            f"can only be raised from {study.evaluations_per_lineup}; to stop early, close",
            "evaluations_per_lineup",
        )
    growing = (
        coverage.c.lineup_id == lineups.c.id,
        lineups.c.experiment_id == experiment_id,
        coverage.c.wanted < k,
    )
    db.execute(update(lineups).where(*growing, coverage.c.eligible > 0).values(k_raised=True))
    db.execute(update(coverage).where(*growing).values(wanted=k, revision=coverage.c.revision + 1))
    _replan(db, experiment_id, study.model_copy(update={"evaluations_per_lineup": k}))


def stored_definition(db: Connection, experiment_id: str) -> dict[str, Any]:
    """The definition as it stands, with its seed and with every entry expanded."""
    experiment = stored(db, experiment_id)
    specs = select(lineups.c.spec).where(lineups.c.experiment_id == experiment_id)
    return {
        **Study.model_validate(experiment.study).model_dump(mode="json"),
        "seed": experiment.seed,
        "lineups": list(db.scalars(specs.order_by(lineups.c.id))),
        "allocation": _allocation(db, experiment_id) or None,
    }


def _created_earlier(db: Connection, idempotency_key: str, digest: str) -> str | None:
    db.execute(select(func.pg_advisory_xact_lock(3, func.hashtext(idempotency_key))))
    query = select(experiments).where(experiments.c.idempotency_key == idempotency_key)
    earlier = db.execute(query).first()
    if earlier and earlier.definition_digest != digest:
        raise Conflict(
            "idempotency-key-reused",
            "This Idempotency-Key was used for a different definition. Send a new key.",
        )
    return earlier.id if earlier else None


def _growing_study(db: Connection, experiment_id: str) -> Study:
    experiment = locked(db, experiment_id)
    if experiment.state in ("closed", "failed"):
        raise Conflict("study-closed", f"The experiment's state is {experiment.state}.")
    return Study.model_validate(experiment.study)


def _names(db: Connection, experiment_id: str) -> list[str]:
    return list(db.scalars(select(lineups.c.name).where(lineups.c.experiment_id == experiment_id)))


def _allocation(db: Connection, experiment_id: str) -> Allocation:
    rows = select(allocations.c.lineup_ids).where(allocations.c.experiment_id == experiment_id)
    named = select(lineups.c.id, lineups.c.name).where(lineups.c.experiment_id == experiment_id)
    names = {row.id: row.name for row in db.execute(named)}
    return [
        [names[lineup] for lineup in row] for row in db.scalars(rows.order_by(allocations.c.id))
    ]


def _replan(db: Connection, experiment_id: str, study: Study, added: Sequence[Member] = ()) -> None:
    fields = (lineups.c[field.name] for field in dataclasses.fields(Member))
    rows = db.execute(select(*fields).where(lineups.c.experiment_id == experiment_id))
    members = [*(Member(*row) for row in rows), *added]
    design = plan_design(study, members, _allocation(db, experiment_id))
    change = update(experiments).where(experiments.c.id == experiment_id)
    db.execute(change.values(study=study.model_dump(mode="json"), **dataclasses.asdict(design)))
    jobs.enqueue(db, experiment_id, "analysis")


def _insert_lineups(
    db: Connection, experiment_id: str, study: Study, checked: Sequence[CheckedLineup]
) -> dict[str, int]:
    k = study.evaluations_per_lineup
    members = [Member.of(lineup) for lineup in checked]
    last_batch = select(func.max(lineups.c.render_batch))
    first_batch = (db.scalar(last_batch.where(lineups.c.experiment_id == experiment_id)) or 0) + 1
    batches = [first_batch + index // LINEUPS_PER_RENDER_JOB for index in range(len(checked))]
    rows = [
        {
            **dataclasses.asdict(member),
            "experiment_id": experiment_id,
            "question": lineup.spec.question,
            "spec": lineup.spec.model_dump(mode="json"),
            "render_batch": batch,
            "images_wanted": 2 * k if member.fresh_nulls else 1,
        }
        for lineup, member, batch in zip(checked, members, batches, strict=True)
    ]
    added = insert(lineups).returning(*lineups.c["name", "id"], sort_by_parameter_order=True)
    ids = {row.name: row.id for row in db.execute(added, rows)}

    stratum_ids = _strata(db, experiment_id, {m.levels(study) for m in members if m.evaluated})
    db.execute(
        insert(coverage),
        [
            {
                "lineup_id": ids[member.name],
                "stratum_id": stratum_ids[member.levels(study)] if member.evaluated else None,
                "seen_as": member.seen_as(study),
                "wanted": k if member.evaluated else None,
                "spent": 0 if member.fresh_nulls else None,
            }
            for member in members
        ],
    )
    jobs.enqueue(db, experiment_id, "render", sorted(set(batches)))
    return ids


def _strata(
    db: Connection, experiment_id: str, wanted: set[tuple[str, ...]]
) -> dict[tuple[str, ...], int]:
    rows = db.execute(select(strata).where(strata.c.experiment_id == experiment_id))
    ids = {tuple(row.levels): row.id for row in rows}
    for levels in wanted - ids.keys():
        added = insert(strata).values(experiment_id=experiment_id, levels=list(levels))
        ids[levels] = db.execute(added.returning(strata.c.id)).scalar_one()
    return ids
