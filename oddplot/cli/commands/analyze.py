from pathlib import Path
from typing import BinaryIO

import click
lazy from pydantic_core import to_json

from oddplot.cli import options as shared
from oddplot.cli.read_options import WithModels
lazy from oddplot.read_options import ResponseOptions
lazy from oddplot.report import paper
lazy from oddplot.report.contents import Report
lazy from oddplot.report.page import render
lazy from oddplot.report.terminal import comparison_text, models_text
lazy from oddplot.stats.accounting import RowAccount
lazy from oddplot.stats.comparison_request import ComparisonRequest
lazy from oddplot.stats.export_columns import result_table
lazy from oddplot.stats.models.base import flagged
lazy from oddplot.stats.models.comparison import fitted
lazy from oddplot.stats.models.summary import fit_models
lazy from oddplot.stats.response_table import analyze_table
lazy from oddplot.stats.result_text import SIMULATED, result_text
lazy from oddplot.stats.settings import AnalysisSettings
lazy from oddplot.tables.responses import read_responses
lazy from oddplot.tables.writers import write_csv


@click.command(
    cls=WithModels,
    models=lambda: {
        "request": ComparisonRequest,
        "settings": AnalysisSettings,
        "options": ResponseOptions,
    },
)
@click.argument("file", type=click.File("rb"))
@shared.lineups
@shared.output("csv")
@click.option(
    "--evaluations",
    type=click.IntRange(1),
    help="K: count only the first K answers to a lineup, and give no verdict on fewer.",
)
@click.option(
    "--models",
    "show_models",
    is_flag=True,
    help="Add detection rates, the comparison, the skill model and exclusions.",
)
@click.option(
    "--rates-by",
    metavar="COLUMN",
    multiple=True,
    help="As --models, with detection rates by this column, or by several at once, as in"
    " design,effect. Repeatable.",
)
@click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write the report to this HTML file.",
)
@click.option(
    "--export",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Also write the models' tables (CSV) and figures (SVG and PDF) to this folder.",
)
def analyze(
    file: BinaryIO,
    lineups: BinaryIO | None,
    output: str,
    evaluations: int | None,
    show_models: bool,
    rates_by: tuple[str, ...],
    report: Path | None,
    export: Path | None,
    request: ComparisonRequest,
    options: ResponseOptions,
    settings: AnalysisSettings,
) -> None:
    """Compute p-values from a table of responses. It needs no server.

    FILE has the columns observer, lineup, panels, data_panel and choice, with several panels
    joined by `;`. A study's responses.csv gives that study's results, unless these
    options override its settings.
    """
    show_models = show_models or bool(rates_by)
    if show_models and output == "csv":
        raise click.UsageError("The models are not one table; use --format json, or --export.")
    frame = read_responses(file.read(), options, lineups=lineups.read() if lineups else None)
    results = analyze_table(frame, settings, evaluations)
    rows = RowAccount.of(frame, results)
    simulated = bool(flagged(frame, "simulated").any())
    for note in [*frame.attrs["notes"], str(rows), *[SIMULATED] * simulated]:
        click.echo(note, err=True)
    document: dict[str, object] = {"lineups": results, "rows": rows}
    comparing = not request.is_default
    paragraphs = [result_text(results)] if output == "table" and not comparing else []
    if show_models or comparing or report or export:
        models = fit_models(frame, results, rates_by, request)
        if comparing:
            document["comparison"] = models.comparison
        if show_models:
            document["models"] = models
            paragraphs.append(models_text(models, rates_by))
        elif comparing:
            paragraphs.append(comparison_text(models.comparison))
        if export:
            click.echo(f"Wrote {', '.join(paper.save(models, export))} to {export}.", err=True)
        if report:
            title = Path(getattr(file, "name", "Lineup study")).stem
            report.write_text(render(Report.of_file(title, results, models, simulated)), "utf-8")

    if output == "json":
        click.echo(to_json(document))
    elif output == "csv" and comparing:
        click.echo(paper.as_csv(paper.records(fitted(models.comparison), "contrasts")), nl=False)
        click.echo(paragraphs[-1], err=True)
    elif output == "csv":
        click.echo(b"".join(write_csv(result_table(results).to_reader())), nl=False)
    else:
        click.echo("\n\n".join(paragraphs))
