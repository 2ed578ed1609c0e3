"""Draws a definition file's lineups into a folder, with no server."""

import csv
import multiprocessing
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from oddplot.cli.progress import shown
from oddplot.definition.files import DefinitionFile
from oddplot.errors import InputError, within
from oddplot.tables.spreadsheet import guard

ANSWERS = "answers.csv"
# Below this, starting processes costs more than it saves.
_WORTH_SHARING = 8

# Forked processes find their work here, which spares sending them the tables.
_work: tuple[DefinitionFile, int, Path]


def render(file: DefinitionFile, seed: int, out: Path) -> None:
    """Nothing in `out` changes until every image is drawn."""
    global _work
    names = [lineup.spec.name for lineup in file.lineups]
    _check_targets(file, [*(f"{name}.png" for name in names), ANSWERS], out)
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out, prefix=".drawing-") as folder:
            _work = (file, seed, Path(folder))
            answers = list(shown("Lineups", _draw_all(len(names)), len(names)))
            with Path(folder, ANSWERS).open("w", encoding="utf-8", newline="") as table:
                rows = zip(map(guard, names), answers, strict=True)
                csv.writer(table, lineterminator="\n").writerows([("lineup", "data_panel"), *rows])
            for drawn in list(Path(folder).iterdir()):
                drawn.replace(out / drawn.name)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}", "--out") from None


def _check_targets(file: DefinitionFile, targets: list[str], out: Path) -> None:
    originals = {Path(place.path) for place in file.inputs.pictures.values()}
    folder, alike = out.resolve(), Counter(target.casefold() for target in targets)
    for target in targets:
        if len(target.encode()) > 255:
            raise InputError(f"{target!r} is too long for a file's name; shorten the lineup's")
        if alike[target.casefold()] > 1:
            raise InputError(f"{target!r} differs from another name only in case; rename one")
        if folder / target in originals:
            raise InputError(f"your own {target} would be replaced; choose another folder", "--out")


def _draw_all(count: int) -> Iterator[str]:
    cores = len(os.sched_getaffinity(0))
    if count < _WORTH_SHARING or cores == 1:
        yield from map(_draw, range(count))
        return
    # The first fills the caches that the processes then inherit.
    yield _draw(0)
    pool = ProcessPoolExecutor(min(cores, count), multiprocessing.get_context("fork"))
    try:
        yield from pool.map(_draw, range(1, count), chunksize=min(1 + count // (8 * cores), 10))
    finally:
        pool.shutdown(cancel_futures=True)


def _draw(index: int) -> str:
    file, seed, folder = _work
    spec = file.lineups[index].spec
    with within(f"lineup {spec.name!r}"):
        lineup = spec.draw(file.inputs, seed)
    (folder / f"{spec.name}.png").write_bytes(lineup.png)
    return ";".join(map(str, lineup.data_panels))
