import sys
from pathlib import Path

import click

from oddplot.cli import options


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--dry-run", is_flag=True, help="List every fault and store nothing; needs no server."
)
@click.option("--again", is_flag=True, help="Make another experiment from files sent before.")
@options.url
@click.option("--key", envvar="ODDPLOT_API_KEY", show_envvar=True, help="Your API key.")
def create(file: Path, dry_run: bool, again: bool, url: str, key: str | None) -> None:
    """Create an experiment, and print the link for observers.

    FILE is a YAML or JSON definition, a manifest of finished images, or a folder or zip archive
    that holds either. Sending the same files again gives the same experiment.
    """
    if not key and not dry_run:
        raise click.UsageError("Set --key or ODDPLOT_API_KEY to your API key.")
    from oddplot.cli.client import Client
    from oddplot.cli.progress import shown
    from oddplot.cli.uploading import uploaded
    from oddplot.definition.files import fingerprint, load

    loaded = load(file, lambda pictures: shown("Checking", pictures, len(pictures)))
    for note in loaded.notes:
        click.echo(f"Note: {note}", err=True)
    roles = loaded.summary.lineups
    facts = {
        "Lineups": ", ".join(f"{count:,} {role}" for role, count in roles.items()),
        "Observers needed": f"{loaded.design.observers_needed:,}",
    }
    if dry_run:
        _print(facts)
        click.echo("No faults found. Nothing was stored.")
        return

    with Client(url, key or "") as client:
        with uploaded(client, loaded) as definition:
            headers = {} if again else {"Idempotency-Key": fingerprint(definition)}
            experiment = client.create(definition, headers=headers)
        if experiment["state"] != "rendering":
            click.echo(
                f"These files were sent before, and their experiment's state is"
                f" {experiment['state']}. For another, add --again.",
                err=True,
            )
        with click.progressbar(
            length=len(loaded.lineups), label="Drawing  ", show_pos=True, file=sys.stderr
        ) as bar:
            experiment = client.wait_until_drawn(
                experiment["id"], lambda progress: bar.update(progress["rendered"] - bar.pos)
            )
    links = {"Study link": experiment["study_url"], "Preview link": experiment["preview_url"]}
    _print({**links, "Experiment": experiment["id"], **facts})


def _print(facts: dict[str, str]) -> None:
    for label, value in facts.items():
        click.echo(f"{label + ':':<18}{value}")
