import json

import click

from oddplot.cli import options
lazy from oddplot.client.studies import Study
lazy from oddplot.stats.result_text import SIMULATED, result_text
lazy from oddplot.stats.results import LineupResult


@click.command()
@options.study
@options.output("csv")
def results(study: Study, output: str) -> None:
    """Print the p-values and verdicts of the study with this id."""
    current = study.analysed()
    if output == "json":
        click.echo(json.dumps(current))
    elif output == "csv":
        click.echo(study.download("results.csv"), nl=False)
    else:
        click.echo(result_text(list(map(LineupResult.model_validate, current["lineups"]))))
        if current["simulated"]:
            click.echo(SIMULATED)
