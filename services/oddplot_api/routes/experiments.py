"""Creating, watching, changing and deleting experiments."""

from typing import Annotated

from flask import Response
from pydantic import BaseModel, Field

from oddplot.definition.experiment import Definition
from oddplot.definition.study import Evaluations
from oddplot.spec import Label, Spec
from oddplot.store import creation, experiments, image_cache, pictures
from oddplot.store.database import snapshot, transaction
from oddplot.store.experiments import Experiment
from oddplot.store.paging import Page, Paging
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.paths import ExperimentPath

api = blueprint("experiments", security="key")


class Idempotency(BaseModel):
    key: Annotated[Label | None, Field(alias="Idempotency-Key")] = None


class ExperimentChange(Spec):
    state: experiments.SettableState | None = None
    """Pausing turns newcomers away. Closing makes every lineup final, and cannot be undone."""
    evaluations_per_lineup: Evaluations | None = None
    """A higher K. Results that already had evaluations are marked as amended."""


@api.post("/v1/experiments", responses={202: Experiment})
def create_experiment(body: Definition, header: Idempotency) -> Response:
    """Create an experiment. It opens by itself once its lineups are drawn."""
    with transaction() as db:
        return reply(experiments.describe(db, creation.create(db, body, header.key)), 202)


@api.get("/v1/experiments", responses={200: Page[Experiment]})
def list_experiments(query: Paging) -> Response:
    """List experiments, newest first."""
    with snapshot() as db:
        return reply(experiments.list_experiments(db, query))


@api.get("/v1/experiments/<id>", responses={200: Experiment})
def get_experiment(path: ExperimentPath) -> Response:
    """An experiment's state and progress."""
    with snapshot() as db:
        return reply(experiments.describe(db, path.id))


@api.get("/v1/experiments/<id>/definition", responses={200: Definition})
def get_definition(path: ExperimentPath) -> Response:
    """The definition as it stands. Its seed reveals the data panels."""
    with snapshot() as db:
        return reply(creation.stored_definition(db, path.id))


@api.patch("/v1/experiments/<id>", responses={200: Experiment})
def change_experiment(path: ExperimentPath, body: ExperimentChange) -> Response:
    """Pause, resume or close an experiment, or raise its K."""
    with transaction() as db:
        if body.evaluations_per_lineup:
            creation.raise_evaluations(db, path.id, body.evaluations_per_lineup)
        if body.state:
            experiments.set_state(db, path.id, body.state)
        return reply(experiments.describe(db, path.id))


@api.delete("/v1/experiments/<id>", responses={204: None})
def delete_experiment(path: ExperimentPath) -> Response:
    """Delete an experiment with its images and responses."""
    with transaction() as db:
        uploaded = pictures.used_by(db, path.id)
        addresses = experiments.remove(db, path.id)
    image_cache.forget(addresses)
    # Apart, because a render job may hold the pictures while it waits for the experiment's lock.
    with transaction() as db:
        pictures.remove_unused(db, uploaded)
    return Response(status=204)
