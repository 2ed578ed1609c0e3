from pathlib import Path

import click

from oddplot.cli import options, progress
lazy from oddplot.client.studies import connect


@click.command()
@click.argument("experiment_id")
@click.argument("file", type=click.Path(path_type=Path))
@options.url
@options.key
def add(experiment_id: str, file: Path, url: str, key: str) -> None:
    """Add the lineups of FILE to a study that is running.

    FILE is as for `create`, but only its lineups are taken.
    """
    before = connect(url, key).study(experiment_id)
    after = before.add(file, progress.counting("Pictures"))
    had, has = (study.experiment["progress"]["lineups"] for study in (before, after))
    click.echo(f"Added {has - had:,}; the study has {has:,} lineups.")
