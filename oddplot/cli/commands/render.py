import os
from pathlib import Path

import click

lazy from oddplot.cli import rendering
lazy from oddplot.cli.progress import counting
lazy from oddplot.definition.experiment import notes_on_rows
lazy from oddplot.definition.files import load


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the images and answers.csv.",
)
def render(file: Path, out: Path) -> None:
    """Draw the lineups of a definition file, with no server."""
    # As in the render worker: threads would compete for cores, and could round differently.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The checks use one core, so most of a large study is better drawn afterwards, on all.
    loaded = load(file, progress=counting("Pictures"), images=100)
    for note in [*loaded.notes, *notes_on_rows(loaded.lineups)]:
        click.echo(f"Note: {note}", err=True)
    rendering.render(loaded, out)
    count = len(loaded.lineups)
    click.echo(f"Wrote {count:,} lineup{'s' * (count > 1)} and {rendering.ANSWERS} to {out}")
    if loaded.definition.seed is None:
        seed = loaded.tryouts.seed
        click.echo(f"To draw the same again, add this line to the definition:\nseed: {seed}")
