"""`oddplot analyze`, as a user runs it."""

import json

from click.testing import CliRunner

from oddplot.cli import main


def run_analyze(content, *options):
    return CliRunner().invoke(main, ["analyze", "-", *options], content, catch_exceptions=False)


def analyzed(content, *options):
    """The file's results, by lineup name."""
    run = run_analyze(content, "--format", "json", *options)
    assert run.exit_code == 0, run.output
    return {result["name"]: result for result in json.loads(run.stdout)["lineups"]}
