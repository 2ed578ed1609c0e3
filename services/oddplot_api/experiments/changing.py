"""Changing an experiment that is under way."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from sqlalchemy import ColumnElement, func, update

from oddplot.definition.page import Consent
from oddplot.definition.page_texts import PageTexts
from oddplot.definition.platform import Ending, Outcome
from oddplot.definition.study import Study
from oddplot.errors import InputError
from oddplot.spec import Label, Spec, Text, parse
from oddplot.stats.lineup import Evaluations
from oddplot.store import jobs
from oddplot.store.amendments import amend
from oddplot.store.errors import Conflict
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.experiments import coverage, lineups
from oddplot_api.experiments.design import replan
from oddplot_api.experiments.history import record
from oddplot_api.prolific.queries import has_study

SettableState = Literal["open", "paused", "closed"]

# What an observer reads of the task, and so may answer otherwise for.
_OF_THE_TASK = ("question", "page.instructions", "page.texts.", "arms.")
_COVERED = coverage.c.lineup_id == lineups.c.id


class PageChange(Spec):
    consent: Consent | None = None
    instructions: Text | None = None
    debrief: Text | None = None
    texts: PageTexts | None = None


class PlatformChange(Spec):
    outcomes: dict[Outcome, Ending]


class ArmChange(Spec):
    instructions: Text


class ExperimentChange(Spec):
    """What is left out stays as it is, at any depth. Each change is recorded."""

    state: SettableState | None = None
    """Pausing turns newcomers away. Closing makes every lineup final, and cannot be undone."""
    evaluations_per_lineup: Evaluations | None = None
    """A higher K. Results that already had evaluations are marked as amended."""
    machine_observer: bool | None = None
    """Whether the machine observer is to judge the lineups that it has not yet."""
    title: Label | None = None
    question: Text | None = None
    """A change to this or to the instructions amends the lineups that are half answered."""
    page: PageChange | None = None
    platform: PlatformChange | None = None
    arms: dict[Label, ArmChange] | None = None


def change(experiment: StoredExperiment, wanted: ExperimentChange) -> None:
    given = wanted.model_dump(mode="json", exclude_unset=True, exclude_none=True, exclude={"state"})
    if given:
        _change_study(experiment.locked(), given)
    if wanted.state:
        _set_state(experiment.locked(), wanted.state)


def growing(experiment: StoredExperiment) -> StoredExperiment:
    experiment = experiment.locked()
    if experiment.state in ("closed", "failed"):
        raise Conflict("study-closed", f"The study's state is {experiment.state}.")
    return experiment


def raise_k(experiment: StoredExperiment, old: int, new: int, which: ColumnElement[bool]) -> None:
    if new < old:
        raise InputError(
            f"can only be raised from {old}; to stop early, close the study or retire the lineup",
            "evaluations_per_lineup",
        )
    own = lineups.c.experiment_id == experiment.id
    short = _COVERED, own, which, coverage.c.wanted < new, coverage.c.retired_at.is_(None)
    amend(growing(experiment), "k_raised", *short, coverage.c.eligible > 0)
    raised = {"wanted": new, "revision": coverage.c.revision + 1}
    experiment.db.execute(update(coverage).where(*short).values(raised))


def _change_study(experiment: StoredExperiment, given: Mapping[str, Any]) -> None:
    old = experiment.study
    if unknown := given.get("arms", {}).keys() - old.arms.keys():
        raise InputError("the study has no such arm", f"arms.{min(unknown)}")
    document = old.model_dump(mode="json")
    changed = list(_overwrite(document, given))
    study = parse(Study, document)
    recoded = any(f.startswith("platform.") and f.endswith(".code") for f, *_ in changed)
    if recoded and has_study(experiment.db, experiment.id):
        raise InputError("the study on Prolific has these codes, so they must stay", "platform")
    for field, before, after in changed:
        record(experiment, field, before, after)

    if experiment.state != "closed" and any(f.startswith(_OF_THE_TASK) for f, *_ in changed):
        amend(experiment, "reworded", _COVERED, coverage.c.needy, coverage.c.held > 0)
    if "evaluations_per_lineup" in given:
        by_the_study = lineups.c.spec["evaluations_per_lineup"].astext.is_(None)
        raise_k(experiment, old.evaluations_per_lineup, study.evaluations_per_lineup, by_the_study)
        replan(experiment, study)
    else:
        experiment.change(study=study.model_dump(mode="json"))
    if given.get("machine_observer"):
        jobs.enqueue(experiment.db, experiment.id, "judge")


def _overwrite(
    document: dict[str, Any], given: Mapping[str, Any], at: str = ""
) -> Iterator[tuple[str, Any, Any]]:
    """Gives each field that it changes, with the value before and after."""
    for name, value in given.items():
        if isinstance(value, dict):
            document[name] = document.get(name) or {}
            yield from _overwrite(document[name], value, f"{at}{name}.")
        elif document.get(name) != value:
            yield at + name, document.get(name), value
            document[name] = value


def _set_state(experiment: StoredExperiment, state: SettableState) -> None:
    current = experiment.state
    if current == state:
        return
    if current == "closed":
        raise Conflict(
            "study-closed",
            "A closed study has final verdicts and cannot reopen. To stop a while, pause.",
        )
    if current not in ("open", "paused"):
        raise Conflict("study-not-open", f"The study is not open: its state is {current}.")
    closed_at = func.clock_timestamp() if state == "closed" else None
    experiment.change(state=state, closed_at=closed_at)
    record(experiment, "state", current, state)
    if state == "closed":
        jobs.enqueue(experiment.db, experiment.id, "analysis")
