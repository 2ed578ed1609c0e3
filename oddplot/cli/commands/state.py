import click

from oddplot.cli import options
lazy from oddplot.client.studies import Study


@click.command()
@options.study
@click.argument("wanted", type=click.Choice(["open", "paused", "closed"]))
def state(study: Study, wanted: str) -> None:
    """Pause, resume or close the study with this id. Closing cannot be undone."""
    study.call("PATCH", json={"state": wanted})
    click.echo(f"The study is {wanted}.")
