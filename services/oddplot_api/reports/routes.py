"""An experiment for people to read: its report, and all of it as a zip archive."""

from dataclasses import replace
from functools import partial
from typing import IO, Annotated
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Response
from pydantic import Field

from oddplot.report import paper
from oddplot.report.page import render
from oddplot.stats.comparison_request import ComparisonRequest
from oddplot.web.app import blueprint
from oddplot_api.context import IdPath, opened
from oddplot_api.downloads import download, file_reply
from oddplot_api.reports import deposit, gathering
from oddplot_api.results.comparison import ComparisonQuery, models_as_asked
from oddplot_api.results.models import current_models

# The live page reloads itself, so it need not wait long for the models. A download is kept.
PAGE_WAIT_SECONDS = 3
DOWNLOAD_WAIT_SECONDS = 60

api = blueprint("report", security="key")


class LiveQuery(ComparisonQuery):
    find: Annotated[str, Field(max_length=200)] = ""
    """List only the lineups with this in their name, or with a level such as `design=box`."""
    part: Annotated[int, Field(ge=1)] = 1
    """Which 120 of the lineups to list."""


@api.get("/v1/experiments/<id>/report", responses=file_reply("text/html", "A live page"))
def get_report(path: IdPath, query: LiveQuery) -> Response:
    """The report as a live page. A browser is asked to sign in."""
    request = ComparisonRequest(**query.model_dump(exclude={"find", "part"}))
    fitted = models_as_asked(path, PAGE_WAIT_SECONDS, request, abridged=True)
    with opened(path) as experiment:
        report = replace(
            gathering.live(experiment, fitted, query.find, query.part), request=request
        )
    return Response(render(report), headers={"X-Frame-Options": "DENY"})


@api.get("/v1/experiments/<id>/report.html", responses=file_reply("text/html", "One whole file"))
def download_report(path: IdPath, query: ComparisonQuery) -> Response:
    """Download the report as one file, which needs no server."""
    fitted = models_as_asked(path, DOWNLOAD_WAIT_SECONDS, query)
    with opened(path) as experiment:
        page = render(gathering.self_contained(experiment, fitted)).encode()
    return download(f"report-{path.id}.html", "text/html", lambda file: file.write(page))


@api.get("/v1/experiments/<id>/analysis.zip", responses=file_reply("application/zip", "An archive"))
def download_analysis(path: IdPath, query: ComparisonQuery) -> Response:
    """Download the models' tables as CSV, and their figures as SVG and PDF."""
    fitted = models_as_asked(path, DOWNLOAD_WAIT_SECONDS, query)

    def write(sink: IO[bytes]) -> None:
        with ZipFile(sink, "w", ZIP_DEFLATED) as archive:
            notices = ["The observers are simulated."] * fitted.simulated
            if notices := [*notices, *gathering.model_notices(fitted)]:
                archive.writestr("NOTICE.txt", "\n".join(notices))
            for name, content in paper.files(fitted.models) if fitted.models else ():
                archive.writestr(name, content)

    return download(f"analysis-{path.id}.zip", "application/zip", write)


@api.get("/v1/experiments/<id>/deposit.zip", responses=file_reply("application/zip", "An archive"))
def download_deposit(path: IdPath, query: deposit.DepositOptions) -> Response:
    """Download the definition, seed, data, images, responses and report, to deposit."""
    fitted = current_models(path, DOWNLOAD_WAIT_SECONDS)
    with opened(path) as experiment:
        write = partial(deposit.write, experiment, fitted, query)
        return download(f"experiment-{path.id}.zip", "application/zip", write)
