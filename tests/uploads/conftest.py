import pytest
from click.testing import CliRunner

from oddplot.cli import main


@pytest.fixture
def oddplot():
    """Runs a command. Any error but a clean refusal fails the test."""

    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture
def create(oddplot, stack):
    return lambda *arguments: oddplot("create", *arguments, "--url", stack.url, "--key", stack.key)
