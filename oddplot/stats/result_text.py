"""Results as a table for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from oddplot.stats.lineup import EVERYONE
from oddplot.stats.results import METHODS, DataPanelResult, LineupResult

SIMULATED = "The observers were simulated, so these results say nothing about the data."


def result_text(results: Sequence[LineupResult]) -> str:
    """Aligned columns, with notes below on what the verdicts rest on."""
    if not results:
        return "There are no responses to test or Rorschach lineups."
    methods = [m for m in METHODS if any(r.p_values[m] is not None for r in results)]
    rows = [["lineup", "panels", "evaluations", "picks", *methods]]
    rows += [
        [
            result.name,
            str(result.panels),
            str(result.evaluations),
            f"{round(result.picks, 2):g}" if _has_data(result) else "-",
            *("-" if (p := result.p_values[m]) is None else f"{p:.3g}" for m in methods),
        ]
        for result in results
    ]
    verdicts = ["verdict", *map(_verdict, results)]
    lines = map("  ".join, zip(aligned(*rows).split("\n"), verdicts, strict=True))
    return "\n".join([*lines, "", *_explanations(results), *_notes(results)])


def aligned(*rows: Sequence[str]) -> str:
    """Labels to the left, and the other columns to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        printable("  ".join([label.ljust(first), *map(str.rjust, cells, widths, strict=True)]))
        for label, *cells in rows
    )


def printable(text: str) -> str:
    """A user's name for something must not be able to drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def data_panel_text(own: DataPanelResult) -> str:
    least = ", the least possible" if own.rank == own.least_rank else ""
    picks = f"{round(own.picks, 2):g} pick{'s' * (own.picks != 1)}"
    name = f" ({own.name})" if own.name else ""
    return f"Panel {own.panel}{name} alone: {picks}, rank p = {own.rank:.3g}{least}."


def _explanations(results: Sequence[LineupResult]) -> Iterator[str]:
    for result in results:
        sentences = [result.explanation, *map(data_panel_text, result.by_data_panel)]
        if said := " ".join(filter(None, sentences)):
            yield f"{printable(result.name)}: {said}"


def _has_data(result: LineupResult) -> bool:
    return bool(result.data_panel or result.fresh_nulls or not result.panel_picks)


def _verdict(result: LineupResult) -> str:
    if result.evaluations and not _has_data(result):
        verdict = "no data panel"
    elif not result.final:
        wanted = "all" if result.evaluations_wanted == EVERYONE else result.evaluations_wanted
        verdict = f"not final: {result.evaluations} of {wanted}"
    elif result.significant is None:
        verdict = f"no {result.method} p-value"
    elif result.significant:
        verdict = "significant"
    else:
        verdict = "found, not significant" if result.data_found else "not significant"
    marks = [f"amended: {reason.replace('_', ' ')}" for reason in result.amended]
    marks += ["stopped early"] * result.stopped_early
    marks += ["approximate nulls"] * result.approximate_nulls
    return f"{verdict} ({'; '.join(marks)})" if marks else verdict


def _notes(results: Sequence[LineupResult]) -> list[str]:
    judged = [result for result in results if result.significant is not None]
    rules = Counter((result.method, result.level, result.basis) for result in judged)
    hits = Counter((r.method, r.level, r.basis) for r in judged if r.significant)
    notes = [
        f"{hits[method, level, basis]:,} of {count:,} significant by {method} at level {level:.3g}"
        f" ({basis.replace('_', '-')})."
        for (method, level, basis), count in rules.items()
    ]
    if saved := sum(result.evaluations_saved for result in results):
        used = sum(result.evaluations for result in results)
        notes.append(f"Early stopping saved {saved:,} of {saved + used:,} evaluations.")
    if any(result.method != "majumder" for result in judged):
        notes.append("majumder takes observers to be independent, so it is often far too small.")
    return notes
