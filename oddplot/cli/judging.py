"""Has the machine observer judge a definition file's lineups, with no server."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel

from oddplot.cli.batches import each_lineup, filling
from oddplot.definition.files import DefinitionFile
from oddplot.errors import InputError
from oddplot.lineups.base import Inputs, LineupSpec
from oddplot.machine.power import CAUTION, Curve, chart, power_curves
from oddplot.machine.verdict import Verdict, check_count, judge_panels
from oddplot.stats.lineup import Factors, Role
from oddplot.stats.result_text import aligned, printable

CHART = "power.svg"


class Judged(Verdict):
    name: str
    role: Role
    factors: Factors


class Findings(BaseModel):
    lineups: list[Judged]
    level: float
    power_curves: list[Curve]
    seed: int


def judge(file: DefinitionFile, count: int, out: Path | None) -> Findings:
    check_count(count)
    seed = file.definition.seed_or_secret()
    level = file.definition.study.analysis.level_in_force
    with filling(out, file) if out else nullcontext() as folder:
        judged = each_lineup(file, partial(_judge, file.inputs, seed, count, folder))
        curves = power_curves(
            (lineup.spec, one.p_value <= level)
            for lineup, one in zip(file.lineups, judged, strict=True)
            if one.p_value is not None
        )
        if folder and curves:
            (folder / CHART).write_bytes(chart(curves, level))
    return Findings(lineups=judged, level=level, power_curves=curves, seed=seed)


def _judge(inputs: Inputs, seed: int, count: int, folder: Path | None, spec: LineupSpec) -> Judged:
    verdict, picture = judge_panels(partial(spec.loose_panels, inputs, seed), count)
    if folder and picture:
        (folder / f"{spec.name}.png").write_bytes(picture.png())
    return Judged(name=spec.name, role=spec.role, factors=spec.factors, **verdict.model_dump())


def failures(findings: Findings, level: float) -> list[str]:
    """The names of the test lineups that are rejected. A check that cannot fail is refused."""
    if not (tests := [one for one in findings.lineups if one.role == "test"]):
        raise InputError("no lineup has the role test", "--fail-at")
    for one in tests:
        if one.p_value is None:
            raise InputError(f"{one.name!r} was not judged. {one.sentence}", "--fail-at")
        if one.p_value > level and level * (one.nulls + 1) < 1:
            cause = f"{one.name!r} has {one.nulls} nulls, too few for a p-value of {level:g}"
            raise InputError(cause, "--fail-at")
    return [one.name for one in tests if one.p_value is not None and one.p_value <= level]


def paragraphs(file: DefinitionFile, findings: Findings) -> Iterator[str]:
    """A sentence for each lineup, except that a grid's many lineups give a table instead."""
    grids = {curve.grid for curve in findings.power_curves}
    if sentences := [
        printable(f"{one.name}: {one.sentence}")
        for lineup, one in zip(file.lineups, findings.lineups, strict=True)
        if getattr(lineup.spec, "grid", None) not in grids
    ]:
        yield "\n".join(sentences)
    for setting, curves in groupby(findings.power_curves, lambda curve: curve.setting):
        rows = [
            [curve.design, f"{point.effect:g}", f"{point.lineups:,}", f"{point.power:.2f}", ends]
            for curve in curves
            for point in curve.points
            for ends in ["{:.2f} to {:.2f}".format(*point.interval)]
        ]
        heads = ["design", "effect", "lineups", f"power at {findings.level:g}", "95% interval"]
        yield f"{printable(setting)}\n{aligned(heads, *rows)}"
    if grids:
        yield CAUTION
