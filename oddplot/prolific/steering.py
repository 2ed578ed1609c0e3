"""The one place that keeps a study on Prolific in step with its experiment, within the budget.

No step is relative to an earlier one, so after a lost reply or a kill the next look puts it right.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from psycopg2.errors import LockNotAvailable
from sqlalchemy import Connection, Row, exc, func, select, text, update

from oddplot.logs import headline
from oddplot.prolific.client import STOPPED, Prolific, ProlificStudy
from oddplot.prolific.submissions import Submission, withdraw_returned
from oddplot.store.database import engine, transaction
from oddplot.store.errors import Conflict, NotFound, Unavailable
from oddplot.store.experiments import find_experiment
from oddplot.store.schema.prolific import bonus_payments, recruitments

SOON, LATER = timedelta(seconds=15), timedelta(minutes=10)
WAIT_MS = 5000
RECRUITING = ("ACTIVE", "PUBLISHING", "SCHEDULED")

# Nobody sees the same data twice, nor more lineups than there are slots.
_PEOPLE_SHORT = text("""
    select coalesce(greatest(ceil(sum(short) / min(test_slots)), max(short)), 0)::int
    from experiments e, lateral (
        select sum(least(wanted, stopped_after) - eligible) as short
        from lineups l join coverage c on c.lineup_id = l.id
        where l.experiment_id = e.id and needy and drawn > 0 group by seen_as
    ) by_data
    where e.id = :experiment
""")


class Busy(Unavailable):
    pass


@dataclass(frozen=True)
class Look:
    """Both sides, as they stood at one look."""

    prolific: Prolific
    row: Row[*tuple[Any, ...]]
    study: ProlificStudy
    submissions: list[Submission]
    phase: str
    """The experiment's state, or `complete` if it is open and every lineup is final."""
    short: int
    """At least so many more people must finish."""
    bonuses: int

    @property
    def taken(self) -> int:
        return sum(one.holds_a_place for one in self.submissions)

    @property
    def freed(self) -> int:
        return sum(one.is_("returned", "rejected") for one in self.submissions)

    def cost(self, places: int) -> int:
        """Of so many places, and the bonuses so far."""
        return self.prolific.cost(self.study.reward, places) + self.bonuses

    def committed(self, study: ProlificStudy) -> int:
        """All that Prolific could come to charge. A free place counts until it is gone for good."""
        is_over = self.phase == "closed" and study.is_stopped
        return self.cost(max(self.taken, 0 if is_over else study.places))

    @property
    def may_resume(self) -> bool:
        """Prolific stops a study that fills, and pauses it on a return. Other halts are by hand."""
        before, just_freed = self.row, max(self.freed - self.row.freed, 0)
        has_filled = self.taken + just_freed >= self.study.places
        if self.study.is_stopped:
            return has_filled or (before.may_resume and before.status in STOPPED)
        by_a_return = has_filled and just_freed > 0 and before.status != "PAUSED"
        return self.study.status == "PAUSED" and (before.may_resume or by_a_return)


@contextmanager
def turn(experiment_id: str, wait_ms: int = WAIT_MS) -> Iterator[Prolific]:
    """One caller at a time deals with an experiment's money. Observers never wait for this lock."""
    lock = 7, func.hashtext(experiment_id)
    with engine().connect() as db:
        db.execute(select(func.set_config("lock_timeout", str(wait_ms), True)))
        try:
            db.execute(select(func.pg_advisory_lock(*lock)))
        except exc.OperationalError as error:
            if isinstance(error.orig, LockNotAvailable):
                raise Busy("Another call to Prolific is under way. Try again.") from None
            raise
        try:
            db.commit()
            with Prolific() as prolific:
                yield prolific
        finally:
            db.execute(select(func.pg_advisory_unlock(*lock)))


def stored(db: Connection, experiment_id: str) -> Row[*tuple[Any, ...]]:
    row = db.execute(select(recruitments).filter_by(experiment_id=experiment_id)).first()
    if row is None:
        find_experiment(db, experiment_id)
        raise NotFound("The study is not on Prolific yet. Make a draft first.")
    return row


def store(experiment_id: str, **values: object) -> None:
    with transaction() as db:
        db.execute(update(recruitments).filter_by(experiment_id=experiment_id).values(values))


def people_short(db: Connection, experiment_id: str) -> int:
    return int(db.scalar(_PEOPLE_SHORT, {"experiment": experiment_id}))


def look(prolific: Prolific, experiment_id: str) -> Look:
    """Read both sides, and withdraw those who have returned. It changes nothing at Prolific."""
    with transaction() as db:
        row = stored(db, experiment_id)
    # In this order, whoever finishes meanwhile makes us add too few places, and never too many.
    submissions = prolific.submissions(row.study_id)
    withdraw_returned(experiment_id, submissions)
    study, paid = prolific.study(row.study_id), prolific.cost_of_bonuses(row.study_id)
    sent = select(func.sum(bonus_payments.c.total)).filter_by(experiment_id=experiment_id)
    with transaction() as db:
        phase, short = db.scalar(select(func.phase(experiment_id))), people_short(db, experiment_id)
        bonuses = max(db.scalar(sent) or 0, paid)
    return Look(prolific, row, study, submissions, str(phase), short, bonuses)


def keep_in_step(experiment_id: str, wait_ms: int = WAIT_MS) -> None:
    """A failure is stored for the researcher to see, and it is tried again soon."""
    try:
        with turn(experiment_id, wait_ms) as prolific:
            _halt_unless_wanted(prolific, experiment_id)
            _steer(look(prolific, experiment_id))
    except Busy:
        raise
    except Exception as error:
        said = str(error) if isinstance(error, Conflict | Unavailable) else headline(error)
        store(experiment_id, error=said, due_at=func.now() + SOON, phase=func.phase(experiment_id))
        raise


def _halt_unless_wanted(prolific: Prolific, experiment_id: str) -> None:
    """Before anything else is asked of Prolific, so that no other failure keeps money flowing."""
    with transaction() as db:
        row, phase = stored(db, experiment_id), db.scalar(select(func.phase(experiment_id)))
    store(experiment_id, phase=phase, due_at=func.now())
    if phase != "open":
        study = prolific.study(row.study_id)
        if phase != "closed":
            # Stopping may be final, and a return or an exclusion can yet leave a lineup short.
            _pause(prolific, experiment_id, study)
        elif study.status in ("ACTIVE", "PAUSED"):
            prolific.move(study.id, "STOP")


def _pause(prolific: Prolific, experiment_id: str, study: ProlificStudy) -> ProlificStudy:
    if study.status != "ACTIVE":
        return study
    store(experiment_id, may_resume=True)
    return prolific.move(study.id, "PAUSE")


def _steer(now: Look) -> None:
    experiment_id = now.row.experiment_id
    store(experiment_id, status=now.study.status, freed=now.freed, may_resume=now.may_resume)
    study, note = _adjust(now)
    is_moving = study.status in RECRUITING or (now.phase == "open" and now.row.budget > 0)
    is_done = now.phase == "closed" and study.status in ("COMPLETED", "UNPUBLISHED")
    store(
        experiment_id,
        **{field: getattr(study, field) for field in ("status", "reward", "places")},
        **{"may_resume": False} if study.status == "ACTIVE" else {},
        taken=now.taken,
        committed=now.committed(study),
        note=note,
        error=None,
        checked_at=func.now(),
        due_at=None if is_done else func.now() + (SOON if is_moving else LATER),
    )


def _adjust(now: Look) -> tuple[ProlificStudy, str | None]:
    """The study as it then stands, and what the researcher should know of it."""
    study = now.study
    if study.status == "UNPUBLISHED" or now.phase == "closed":
        return study, None
    if now.committed(study) > now.row.budget:
        study = _pause(now.prolific, now.row.experiment_id, study)
        return study, "Recruiting is halted, because the places cost more than the budget."
    if now.phase == "complete" and now.taken < study.places:
        return study, "Every lineup is final. Close the study to get back the unspent money."
    if now.phase == "open" and (study.status == "ACTIVE" or now.may_resume):
        return _recruit(now)
    if now.phase == "open" and study.status not in RECRUITING:
        return study, "Lineups are short, but it was halted on Prolific's site. Resume it there."
    return study, None


def _recruit(now: Look) -> tuple[ProlificStudy, str | None]:
    """Those still at work are expected to make up for some of what is short."""
    study = now.study
    wanted = sum(one.is_handed_in for one in now.submissions) + now.short
    if study.is_stopped:
        wanted = max(wanted, study.places + 1)
    places = _affordable(now, wanted) if wanted > study.places else study.places
    if places > study.places:
        study = now.prolific.raise_places(study.id, places)
    if study.status == "PAUSED" and now.taken < study.places:
        study = now.prolific.move(study.id, "START")
    if places < wanted:
        return study, f"The budget is too small: the lineups need {wanted:,} places or more."
    return study, None


def _affordable(now: Look, wanted: int) -> int:
    """The most places, up to those wanted, that the budget covers by Prolific's own figure."""
    room = now.row.budget - now.bonuses
    places = min(wanted, math.ceil(wanted * room / (now.cost(wanted) - now.bonuses)))
    while places > now.study.places and now.cost(places) > now.row.budget:
        places -= 1
    return max(places, now.study.places)
