"""Importing finished images, from the files to an open study: `python -m benchmarks.importing`.

The baseline only decodes each file and encodes it as PNG, on one core, and stores nothing.
"""

import argparse
import io
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import resvg_py
from PIL import Image, ImageDraw

from benchmarks.timing import timed, wall_and_cpu
from oddplot.client.http import Client
from oddplot.pictures.svg_process import LONGER_SIDE
from oddplot.stack.throwaway import Stack, throwaway_stack

POINTS_A_PANEL = 100
BASELINE_SAMPLE = 20
_POINT = "stroke-width: 0.71; fill: #000000; fill-opacity: 0.60; stroke-opacity: 0.60;"


def lineup_svg(rng: np.random.Generator) -> str:
    """Twenty scatter plots, written out point by point as R's svglite does."""
    parts = []
    for panel in range(20):
        top, left = (144 * step + 4 for step in divmod(panel, 5))
        parts += [
            f'<rect x="{left}" y="{top}" width="136" height="136" fill="#ebebeb"/>',
            f'<text x="{left + 62}" y="{top + 12}" font-size="9">{panel + 1}</text>',
            *(
                f'<circle cx="{left + x:.2f}" cy="{top + y:.2f}" r="1.95" style="{_POINT}"/>'
                for x, y in rng.normal(72, 20, (POINTS_A_PANEL, 2))
            ),
        ]
    root = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 576" stroke="black">'
    return f"{root}{''.join(parts)}</svg>"


def decoded(file: Path) -> Image.Image:
    if file.suffix == ".svg":
        png = resvg_py.svg_to_bytes(file.read_text(), width=LONGER_SIDE, background="white")
        return Image.open(io.BytesIO(png)).convert("RGB")
    return Image.open(file).convert("RGB")


def write_study(folder: Path, suffix: str, count: int) -> list[Path]:
    folder.mkdir()
    rng = np.random.default_rng(1)
    (folder.parent / "model.svg").write_text(lineup_svg(rng))
    model = decoded(folder.parent / "model.svg")
    files = [folder / f"{number}.{suffix}" for number in range(count)]
    for file in files:
        if suffix == "svg":
            file.write_text(lineup_svg(rng))
        else:
            image = model.copy()
            ImageDraw.Draw(image).text((20, 20), file.stem, "black")
            image.save(file, compress_level=1)
    rows = (f"{file.stem},{file.name},{rng.integers(1, 21)}\n" for file in files)
    (folder / "manifest.csv").write_text("pic_id,pic_name,obs_plot_location\n" + "".join(rows))
    return files


def by_command(stack: Stack, folder: Path) -> None:
    server = ["--url", stack.url, "--key", stack.key]
    command = [sys.executable, "-m", "oddplot", "create", str(folder), *server]
    subprocess.run(command, check=True, capture_output=True)


def by_api(client: Client, archive: Path) -> None:
    client.wait_until_drawn(client.call("POST", "/v1/imports", content=archive.read_bytes())["id"])


def baseline(files: list[Path]) -> None:
    for file in files:
        decoded(file).save(io.BytesIO(), "PNG")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    # A zip of 1,000 would be larger than the API takes.
    parser.add_argument("--png", type=int, default=400, help="how many PNG files; 0 for none")
    parser.add_argument("--svg", type=int, default=40, help="how many SVG files; 0 for none")
    counts = {suffix: count for suffix, count in vars(parser.parse_args()).items() if count}
    print(
        "| images | kB each | by | s | CPU s | baseline, s | ratio |\n|---|--:|---|--:|--:|--:|--:|"
    )
    with (
        tempfile.TemporaryDirectory() as scratch,
        throwaway_stack() as stack,
        Client(stack.url, stack.key) as client,
    ):
        for suffix, count in counts.items():
            folder = Path(scratch, suffix)
            files = write_study(folder, suffix, count)
            archive = Path(shutil.make_archive(str(folder), "zip", folder))
            sample = files[:BASELINE_SAMPLE]
            plain = timed(partial(baseline, sample)) * count / len(sample)
            for name, way in {
                "`create`": partial(by_command, stack, folder),
                "API": partial(by_api, client, archive),
            }.items():
                seconds, cpu = wall_and_cpu(way)
                [experiment] = client.call("GET", "/v1/experiments")["items"]
                assert (experiment["state"], experiment["progress"]["rendered"]) == ("open", count)
                client.call("DELETE", f"/v1/experiments/{experiment['id']}")
                print(
                    f"| {count:,} {suffix.upper()} | {files[0].stat().st_size // 1000} | {name} "
                    f"| {seconds:.1f} | {cpu:.1f} | {plain:.1f} | {seconds / plain:.2f}× |"
                )
    print(f"\nThe baseline is scaled up from the first {BASELINE_SAMPLE} files.")


if __name__ == "__main__":
    main()
