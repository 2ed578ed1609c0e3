"""Making an experiment of a zip archive, in one call."""

from flask import Response

from oddplot.definition.files import DefinitionSummary, load
from oddplot.definition.places import Place
from oddplot.spec import Spec
from oddplot.store import archives, experiments
from oddplot.store.database import transaction
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot.web.uploads import upload_body, uploaded_file

api = blueprint("imports", security="key")


class ArchiveOptions(Spec):
    dry_run: bool = False
    """Check everything and store nothing."""
    again: bool = False
    """Make another experiment from files that were sent before."""


class ImportedExperiment(experiments.Experiment):
    notes: list[str]
    """What was left out in reading."""


@api.post(
    "/v1/imports",
    request_body=upload_body("A zip archive with manifest.csv or study.yaml, and what that names"),
    responses={200: DefinitionSummary, 202: ImportedExperiment},
)
def import_archive(query: ArchiveOptions) -> Response:
    """Create an experiment from a zip archive.

    A refusal lists every bad row and stores nothing. The same files give the same experiment.
    """
    if query.dry_run:
        return reply(load(Place.in_archive(uploaded_file())).summary)
    with transaction() as db:
        experiment_id, notes = archives.import_archive(db, uploaded_file(), again=query.again)
        experiment = experiments.describe(db, experiment_id)
        return reply(ImportedExperiment(**dict(experiment), notes=notes), 202)
