import json
from pathlib import Path

import click

from oddplot.cli import options, progress
lazy from oddplot.client.studies import connect
lazy from oddplot.definition.files import DefinitionSummary, load
lazy from oddplot.stats.lineup import EVERYONE
lazy from oddplot.stats.result_text import printable

_LABELS = {"study_url": "Study link", "preview_url": "Preview link", "id": "Experiment"}


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="List every fault, with no server; store nothing.")
@click.option("--again", is_flag=True, help="Make another study from files sent before.")
@options.output()
@options.url
@click.option("--key", envvar="ODDPLOT_API_KEY", show_envvar=True, help="Your API key.")
def create(file: Path, dry_run: bool, again: bool, output: str, url: str, key: str | None) -> None:
    """Create a study, and print the link for observers.

    FILE is a YAML or JSON definition, a manifest of finished images, or a folder or zip archive
    that holds either. Sending the same files again gives the same study.
    """
    counting = progress.counting("Pictures")
    if dry_run:
        _print(load(file, progress=counting).summary, {}, output)
        click.echo("No faults found. Nothing was stored.", err=output == "json")
        return
    if not key:
        raise click.UsageError("Set --key or ODDPLOT_API_KEY to your API key.")

    study, summary = connect(url, key).send_file(file, again=again, progress=counting)
    summary.notes += study.notes_on_sending("--again")
    with progress.bar("Lineups", sum(summary.lineups.values())) as bar:
        study.once_drawn(lambda drawn: bar.update(drawn["rendered"] - bar.pos))
    _print(summary, {field: study.experiment[field] for field in _LABELS}, output)


def _print(summary: DefinitionSummary, experiment: dict[str, str], output: str) -> None:
    for note in summary.notes:
        click.echo(f"Note: {note}", err=True)
    if output == "json":
        click.echo(json.dumps(experiment | summary.model_dump()))
        return
    unlimited = summary.observers_needed >= EVERYONE
    facts = {
        **{_LABELS[field]: value for field, value in experiment.items()},
        "Lineups": ", ".join(f"{count:,} {role}" for role, count in summary.lineups.items()),
        "Observers needed": "any number" if unlimited else f"{summary.observers_needed:,}",
    }
    for number, row in enumerate(summary.sample if sum(summary.lineups.values()) > 1 else (), 1):
        arm = f"({row.arm}) " if row.arm else ""
        facts[f"Observer {number} gets"] = printable(arm + ", ".join(row.lineups))
    for label, value in facts.items():
        click.echo(f"{label + ':':<18}{value}")
