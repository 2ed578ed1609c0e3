"""Remake the gallery's images, and print their answers: `python examples/draw_gallery.py`."""

import io
from pathlib import Path

from PIL import Image

from oddplot.definition.files import load

EXAMPLES = Path(__file__).parent
IMAGES = EXAMPLES.parent / "docs" / "images" / "gallery"
SEED = 1

if __name__ == "__main__":
    IMAGES.mkdir(parents=True, exist_ok=True)
    print("| lineup | data panel |\n|---|--:|")
    for path in sorted(EXAMPLES.glob("*.yaml")):
        example = load(path)
        for checked in example.lineups:
            lineup = checked.spec.draw(example.inputs, SEED)
            with Image.open(io.BytesIO(lineup.png)) as image:
                image.save(IMAGES / f"{checked.spec.name}.png", optimize=True)
            print(f"| {checked.spec.name} | {lineup.data_panels[0]} |")
