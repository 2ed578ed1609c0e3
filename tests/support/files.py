"""Where the tests' data is."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
TABLES = EXAMPLES / "data"


def public_data(relative):
    """A file of other researchers' data, which lies beside the checkout and may be absent."""
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        pytest.skip(f"the public data set {relative} is not beside this checkout")
    return path
