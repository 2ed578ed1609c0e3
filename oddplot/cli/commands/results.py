import json

import click

from oddplot.cli import options
lazy from oddplot.client.studies import connect
lazy from oddplot.stats.result_text import result_text
lazy from oddplot.stats.results import LineupResult


@click.command()
@click.argument("experiment")
@click.option("--format", "output", type=click.Choice(["table", "json", "csv"]), default="table")
@options.url
@options.key
def results(experiment: str, output: str, url: str, key: str) -> None:
    """Print the p-values and verdicts of the study with this id."""
    study = connect(url, key).study(experiment)
    current = study.analysed()
    if output == "json":
        click.echo(json.dumps(current))
    elif output == "csv":
        click.echo(study.download("results.csv"), nl=False)
    else:
        click.echo(result_text(list(map(LineupResult.model_validate, current["lineups"]))))
        if current["simulated"]:
            click.echo("The observers were simulated, so these results say nothing about the data.")
