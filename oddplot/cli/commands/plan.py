import click

from oddplot.cli.read_options import read_options
from oddplot.stats.plan_request import PlanRequest


@click.command()
@click.option("--format", "output", type=click.Choice(["table", "json"]), default="table")
@read_options(PlanRequest)
def plan(output: str, options: PlanRequest) -> None:
    """Work out the evaluations, observers and money that a study needs. It needs no server."""
    from oddplot.stats.planning import make_plan, plan_text

    made = make_plan(options)
    click.echo(made.model_dump_json() if output == "json" else plan_text(options, made))
