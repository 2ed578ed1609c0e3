"""Storing a new experiment and its lineups."""

import hashlib
import secrets
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import ARRAY, Connection, Text, func, literal, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import IntegrityError

from oddplot.definition.design import design_notes, plan_design
from oddplot.definition.experiment import CheckedLineup, Definition, check_lineups
from oddplot.definition.files import DefinitionFile, fingerprint, load
from oddplot.definition.members import Member
from oddplot.definition.places import Place
from oddplot.errors import InputError
from oddplot.spec import parse
from oddplot.store import jobs
from oddplot.store.errors import Conflict
from oddplot.store.experiments import StoredExperiment, find_experiment
from oddplot.store.inputs import StoredInputs
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot.store.schema.experiments import coverage, experiments, lineups, strata
from oddplot.store.schema.inputs import dataset_uses, picture_uses
from oddplot_api.datasets import queries as datasets
from oddplot_api.experiments.design import own_allocation, store_rows
from oddplot_api.pictures import queries as pictures
from oddplot_api.software import software_versions
from oddplot_api.webhooks import queries as webhooks

# Small enough that workers share an experiment.
LINEUPS_PER_RENDER_JOB = 10


def create(
    db: Connection, definition: Definition, idempotency_key: str | None
) -> tuple[StoredExperiment, list[str]]:
    """Check and store a definition, and queue its rendering. Also gives notes on its design."""
    digest = hashlib.sha256(definition.model_dump_json().encode()).hexdigest()
    earlier = idempotency_key and _created_earlier(db, idempotency_key, digest)
    study, inputs = definition.study, StoredInputs(db)
    checked = check_lineups(definition.lineups, inputs)
    notes = design_notes(study, checked)
    if earlier:
        return find_experiment(db, earlier), notes

    design = plan_design(study, [Member.of(lineup) for lineup in checked], definition.allocation)
    experiment_id = secrets.token_hex(8)
    db.execute(
        insert(experiments).values(
            id=experiment_id,
            software=software_versions(),
            study=study.model_dump(mode="json"),
            seed=definition.seed_or_secret(),
            study_code=secrets.token_hex(12),
            preview_code=secrets.token_hex(12),
            idempotency_key=idempotency_key,
            definition_digest=digest,
            min_picks=study.picks.min,
            max_picks=study.picks.max,
            screens_observers=study.exclude.has_rules,
            test_slots=design.test_slots,
            observers_needed=design.observers_needed,
        )
    )
    experiment = find_experiment(db, experiment_id)
    insert_lineups(experiment, checked, inputs)
    store_rows(experiment, design)
    webhooks.add(experiment, definition.webhooks)
    return experiment, notes


def create_from_files(
    db: Connection, files: Place, *, again: bool
) -> tuple[StoredExperiment, list[str]]:
    """The experiment, and notes on what was left out in reading and on its design."""
    file, document = store_files(db, files)
    key = None if again else fingerprint(document)
    experiment, notes = create(db, parse(Definition, document), key)
    return experiment, [*file.notes, *notes]


def store_files(
    db: Connection, files: Place, *, alone: bool = True
) -> tuple[DefinitionFile, dict[str, Any]]:
    """Check the files and store their inputs. Also gives the definition, as the API takes it."""
    file = load(files, examine=partial(pictures.add, db, turn=threading.Lock()), alone=alone)
    tables = file.inputs.tables
    ids = {name: datasets.add(db, table.data, table.options).id for name, table in tables.items()}
    return file, file.with_ids(ids)


def stored_definition(experiment: StoredExperiment) -> dict[str, Any]:
    """The definition as it stands, with its seed and with every entry expanded."""
    specs = select(lineups.c.spec).where(lineups.c.experiment_id == experiment.id)
    return {
        **experiment.study.model_dump(mode="json"),
        "seed": experiment.seed,
        "lineups": list(experiment.db.scalars(specs.order_by(lineups.c.id))),
        "allocation": own_allocation(experiment) or None,
    }


def _created_earlier(db: Connection, idempotency_key: str, digest: str) -> str | None:
    db.execute(select(func.pg_advisory_xact_lock(3, func.hashtext(idempotency_key))))
    query = select(experiments).where(experiments.c.idempotency_key == idempotency_key)
    earlier = db.execute(query).first()
    # A digest can be compared only with one of the same version.
    if earlier and earlier.version == DOCUMENT_VERSION and earlier.definition_digest != digest:
        raise Conflict(
            "idempotency-key-reused",
            "This Idempotency-Key was used for a different definition. Send a new key.",
        )
    return earlier.id if earlier else None


def insert_lineups(
    experiment: StoredExperiment, checked: Sequence[CheckedLineup], inputs: StoredInputs
) -> None:
    db, study = experiment.db, experiment.study
    _record_uses(experiment, inputs)
    members = [Member.of(lineup) for lineup in checked]
    last_batch = select(func.max(lineups.c.render_batch))
    first_batch = (db.scalar(last_batch.where(lineups.c.experiment_id == experiment.id)) or 0) + 1
    batches = [first_batch + index // LINEUPS_PER_RENDER_JOB for index in range(len(checked))]
    rows = [
        {
            **{name: value for name, value in vars(member).items() if name in lineups.c},
            "arms": member.arms(study),
            "experiment_id": experiment.id,
            "question": lineup.spec.question,
            "spec": lineup.spec.model_dump(mode="json"),
            "render_batch": batch,
            "images_wanted": 2 * member.k(study) if member.fresh_nulls else 1,
        }
        for lineup, member, batch in zip(checked, members, batches, strict=True)
    ]
    added = insert(lineups).returning(*lineups.c["name", "id"], sort_by_parameter_order=True)
    ids = {row.name: row.id for row in db.execute(added, rows)}

    stratum_ids = _strata(experiment, {m.levels(study) for m in members if m.evaluated})
    db.execute(
        insert(coverage),
        [
            {
                "lineup_id": ids[member.name],
                "stratum_id": stratum_ids[member.levels(study)] if member.evaluated else None,
                "seen_as": member.seen_as(study),
                "wanted": member.k(study) if member.evaluated else None,
                "spent": 0 if member.fresh_nulls else None,
            }
            for member in members
        ],
    )
    jobs.enqueue(db, experiment.id, "render", sorted(set(batches)))


def _record_uses(experiment: StoredExperiment, inputs: StoredInputs) -> None:
    for table, ids in ((dataset_uses, inputs.tables), (picture_uses, inputs.pictures)):
        rows = select(literal(experiment.id), func.unnest(literal(sorted(ids), ARRAY(Text))))
        try:
            experiment.db.execute(
                insert(table).from_select(list(table.c), rows).on_conflict_do_nothing()
            )
        except IntegrityError:
            raise InputError("a data set or picture was just deleted; upload it again") from None


def _strata(
    experiment: StoredExperiment, wanted: set[tuple[str, ...]]
) -> dict[tuple[str, ...], int]:
    db = experiment.db
    rows = db.execute(select(strata).where(strata.c.experiment_id == experiment.id))
    ids = {tuple(row.levels): row.id for row in rows}
    for levels in wanted - ids.keys():
        added = insert(strata).values(experiment_id=experiment.id, levels=list(levels))
        ids[levels] = db.execute(added.returning(strata.c.id)).scalar_one()
    return ids
