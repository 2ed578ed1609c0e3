import os
from pathlib import Path

import click

from oddplot.cli import options
lazy from oddplot.cli import judging
lazy from oddplot.cli.progress import counting
lazy from oddplot.definition.experiment import notes_on_rows
lazy from oddplot.definition.files import load

# 1 is for bad input, and 2 for a wrong use of the command.
REJECTED = 3


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--count", default=199, help="How many nulls to make for each lineup.")
@options.output()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for a picture of each verdict, and a chart of any power curves.",
)
@click.option(
    "--fail-at",
    metavar="LEVEL",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help=f"Exit with status {REJECTED} if a test lineup's p-value is this or less.",
)
def judge(file: Path, count: int, output: str, out: Path | None, fail_at: float | None) -> None:
    """Test the lineups of a definition file by machine, with no crowd.

    Lineups that you supply are judged among their own panels. A simulated grid gives a power curve
    for each plot design.
    """
    # As in the workers: threads would compete for cores, and could round differently.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    loaded = load(file, progress=counting("Pictures"))
    for note in [*loaded.notes, *notes_on_rows(loaded.lineups)]:
        click.echo(f"Note: {note}", err=True)
    findings = judging.judge(loaded, count, out)
    if output == "json":
        click.echo(findings.model_dump_json())
    else:
        click.echo("\n\n".join(judging.paragraphs(loaded, findings)))
    if loaded.definition.seed is None:
        click.echo(f"To get the same again, add `seed: {findings.seed}` to the file.", err=True)
    if fail_at is not None and (names := judging.failures(findings, fail_at)):
        click.echo(f"Rejected at {fail_at:g}: {', '.join(map(repr, names))}", err=True)
        raise SystemExit(REJECTED)
