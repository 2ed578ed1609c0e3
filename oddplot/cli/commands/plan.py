import click

from oddplot.cli import options
from oddplot.cli.read_options import WithModels
lazy from oddplot.stats.plan_request import PlanRequest
lazy from oddplot.stats.planning import make_plan, plan_text


@click.command(cls=WithModels, models=lambda: {"request": PlanRequest})
@options.output()
def plan(output: str, request: PlanRequest) -> None:
    """Work out the evaluations, observers and money that a study needs. It needs no server."""
    made = make_plan(request)
    click.echo(made.model_dump_json() if output == "json" else plan_text(request, made))
