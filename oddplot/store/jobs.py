"""Background work. The rows are the truth; the broker only carries their ids to a worker.

A worker holds a job by a session lock, which PostgreSQL releases the moment that the worker dies.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, get_args

from psycopg2.errors import DiskFull
from sqlalchemy import Connection, Row, RowMapping, delete, exists, func, select, text, update

from oddplot.errors import InputError
from oddplot.logs import headline
from oddplot.store.database import engine
from oddplot.store.errors import NotFound
from oddplot.store.schema.operations import jobs

Kind = Literal["render", "analysis", "models", "judge"]

MAX_ATTEMPTS = 4
DIED = "the worker died while doing this, perhaps for lack of memory"

_TAKE_DUE = text("select take_due(:kinds)")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    experiment_id: str
    kind: Kind
    part: int


Work = Mapping[Kind, Callable[[Job], None]]
OnFailure = Callable[[Connection, Job, str], None]


def enqueue(db: Connection, experiment_id: str, kind: Kind, parts: Sequence[int] = (0,)) -> None:
    part = func.unnest(list(parts)).column_valued()
    db.execute(select(func.enqueue(experiment_id, kind, part)))


def pending(db: Connection, experiment_id: str, kind: Kind) -> Row[*tuple[Any, ...]] | None:
    """The experiment's job of this kind, unless it is done."""
    return db.execute(select(jobs).filter_by(experiment_id=experiment_id, kind=kind)).first()


def any_waiting(db: Connection, *kinds: Kind, apart_from: str = "") -> bool:
    """Whether there is such work to do, other than for that experiment."""
    wanted = jobs.c.kind.in_(kinds), jobs.c.failed_at.is_(None), jobs.c.experiment_id != apart_from
    return bool(db.scalar(select(exists().where(*wanted))))


def take_due(db: Connection, kinds: Sequence[Kind]) -> Sequence[int]:
    """The ids to publish now."""
    return db.scalars(_TAKE_DUE, {"kinds": list(kinds)}).all()


def backlog(db: Connection) -> Sequence[RowMapping]:
    """For each kind of job: how many wait, how many have failed, and the longest wait."""
    query = text("""
        select kind, count(id) - count(failed_at) as waiting, count(failed_at) as failed,
            greatest(0, extract(epoch from now() - min(run_after) filter (where failed_at is null)))
                ::float as oldest_seconds
        from unnest(:kinds) kind left join jobs using (kind) group by kind
    """)
    return db.execute(query, {"kinds": list(get_args(Kind))}).mappings().all()


def run(job_id: int, work: Work, on_failure: OnFailure | None = None) -> None:
    """Do a job, unless it is done or another worker has it. `work` must be safe to repeat."""
    lock = (2, job_id % 2**31)
    with engine().connect() as db:
        if not db.scalar(select(func.pg_try_advisory_lock(*lock))):
            return
        try:
            _attempt(db, job_id, work, on_failure)
        finally:
            db.rollback()
            db.execute(select(func.pg_advisory_unlock(*lock)))


def _attempt(db: Connection, job_id: int, work: Work, on_failure: OnFailure | None) -> None:
    this = update(jobs).where(jobs.c.id == job_id)
    claim = this.where(jobs.c.failed_at.is_(None), jobs.c.run_after <= func.clock_timestamp())
    # Counted before the work, so that a job that kills its worker runs out of attempts too.
    claimed = db.execute(
        claim.values(wanted=False, attempts=jobs.c.attempts + 1, published_at=None).returning(jobs)
    ).first()
    db.commit()
    if claimed is None:
        return

    job = Job(claimed.experiment_id, claimed.kind, claimed.part)
    cause, hopeless = DIED, claimed.attempts > MAX_ATTEMPTS
    if not hopeless:
        try:
            work[job.kind](job)
        except NotFound:
            return  # The experiment was deleted, and its jobs with it.
        except Exception as error:
            log.exception("job %s (%s) failed", job_id, claimed.kind)
            bad_input = isinstance(error, InputError)
            cause = str(error) if bad_input else headline(error)
            hopeless = bad_input or claimed.attempts == MAX_ATTEMPTS
            if isinstance(error.__cause__, DiskFull):
                # No fault of the job's, so it waits for room however long that takes.
                this, hopeless = this.values(attempts=claimed.attempts - 1), False
        else:
            db.execute(delete(jobs).where(jobs.c.id == job_id, ~jobs.c.wanted))
            # It was asked for again as it ran, so the burst is not over: wait longer.
            again = func.clock_timestamp() + 2 * func.job_delay(claimed.kind)
            db.execute(this.values(attempts=0, error=None, run_after=again))
            db.commit()
            return

    later = func.clock_timestamp() + timedelta(seconds=claimed.attempts)
    failed_at = func.clock_timestamp() if hopeless else None
    noted = db.execute(this.values(error=cause, run_after=later, failed_at=failed_at)).rowcount
    if noted and hopeless and on_failure:
        on_failure(db, job, cause)
    db.commit()
