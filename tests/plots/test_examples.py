"""The examples in the gallery work as written."""

import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from PIL import Image

from oddplot.cli import main
from tests.support.files import EXAMPLES, ROOT


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.yaml")), ids=lambda path: path.stem)
def test_an_example_renders_and_is_in_the_gallery(path, tmp_path):
    result = CliRunner().invoke(main, ["render", str(path), "--out", str(tmp_path)])
    assert result.exit_code == 0, result.output

    lineups = yaml.safe_load(path.read_text())["lineups"]
    answers = pd.read_csv(tmp_path / "answers.csv", index_col="lineup")["data_panel"]
    gallery = (ROOT / "docs" / "gallery.md").read_text()
    assert f"(../examples/{path.name})" in gallery
    for lineup in lineups:
        image = f"images/gallery/{lineup['name']}.png"
        assert 1 <= answers[lineup["name"]] <= lineup.get("panels", 20)
        assert f"({image})" in gallery
        with (
            Image.open(tmp_path / f"{lineup['name']}.png") as made,
            Image.open(ROOT / "docs" / image) as shown,
        ):
            assert made.size == shown.size
