"""A formula applied to a table: its response, its weights, and the space that its terms span."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import AfterValidator

from oddplot.errors import InputError, within
from oddplot.nulls.formula.arguments import SETTING_NAMES
from oddplot.nulls.formula.design import Variables
from oddplot.nulls.formula.random import RandomEffects, is_random, random_effects
from oddplot.nulls.formula.syntax import (
    Call,
    Name,
    Node,
    names_in,
    parse_expression,
    parse_formula,
    written,
)
from oddplot.nulls.formula.terms import Term, expand
from oddplot.nulls.formula.values import CONSTANTS, Columns, numbers, solve
from oddplot.nulls.rounding import Rounding
from oddplot.panels import Column, Floats, Panels, resolve_column
from oddplot.spec import Text
from oddplot.tables import find_column

MIN_RESIDUAL_DF = 2
_WEIGHTS = (1e-30, 1e30)


def _well_formed(formula: str) -> str:
    parse_formula(formula)
    return formula


Formula = Annotated[Text, AfterValidator(_well_formed)]


def formula_columns(formula: str, frame: pd.DataFrame, weights: str | None = None) -> list[str]:
    """The columns that the formula and the weights read, the response's first."""
    with within("formula"):
        found = list(_spellings(parse_formula(formula), frame).values())
    if weights:
        with within("weights"):
            found += _spellings([_weights_node(weights, frame)], frame).values()
    return list(dict.fromkeys(found))


@dataclass(frozen=True)
class Model:
    response: Column
    """Shaped (1, rows). Of `cbind(successes, failures)`, it is the share of successes."""
    offset: Floats
    basis: Floats
    """Orthonormal columns. Residuals depend on nothing else, so contrasts do not matter."""
    weights: Floats | None
    random: list[RandomEffects]
    _node: Node
    _columns: Columns
    _spellings: dict[str, str]

    @classmethod
    def of(
        cls,
        formula: str,
        frame: pd.DataFrame,
        weights: str | None = None,
        *,
        trials: bool = False,
        mixed: bool = False,
    ) -> Self:
        """With `trials`, the weights count trials, and `cbind` may give them."""
        with within("formula"):
            left, right = parse_formula(formula)
            spellings, variables = _variables([left, right], frame)
            sources = [spellings[name] for name in names_in(left) if name in spellings]
            if not sources:
                raise InputError("the response, left of the tilde, must name a column")
            terms = expand(right, [str(name) for name in frame.columns if name not in sources])
            bars = [term for term in terms if any(map(is_random, term))]
            if bars and not mixed:
                raise InputError(
                    "has random effects, which take the type lmer if the errors are normal. For"
                    " other mixed models, simulate the nulls yourself and use draws or panel_data"
                )
            if mixed and not bars:
                raise InputError("has no random effects; add (1 | group), or use the type lm")
            random, terms = random_effects(bars, variables), [t for t in terms if t not in bars]
            offset = np.zeros(len(frame))
            for term in filter(_is_offset, terms):
                offset += variables.product(term)[:, 0]
            basis = variables.basis([term for term in terms if not _is_offset(term)])
            if len(frame) < basis.shape[1] + MIN_RESIDUAL_DF:
                raise InputError(
                    f"{len(frame)} complete rows are too few for {basis.shape[1]} coefficients;"
                    f" it takes {basis.shape[1] + MIN_RESIDUAL_DF}"
                )
            if not (counts := _counts(left)):
                response, weighing = variables.finite(left), None
            elif trials and not weights:
                weighing = _positive(Call("+", counts), variables)
                response = Column(variables.finite(counts[0]).values / weighing)
            else:
                raise InputError("cbind goes with the type glm, the family binomial and no weights")
        if weights:
            with within("weights"):
                node = _weights_node(weights, frame)
                read, given = _variables([node], frame)
                if sources[0] in read.values() and not trials:
                    raise InputError(f"must not depend on {sources[0]!r}, which the nulls replace")
                weighing = _positive(node, given)
        return cls(response, offset, basis, weighing, random, left, variables.columns, spellings)

    @property
    def name(self) -> str:
        return f"the response {written(self._node)}"

    @property
    def sources(self) -> list[str]:
        """The table's columns that the response is computed from."""
        return list(dict.fromkeys(self._spellings[name] for name in self._names(self._node)))

    @property
    def source(self) -> Floats:
        """The data's values of the first of them."""
        return np.asarray(self._columns[self._source].values[0])

    @cached_property
    def root_weights(self) -> Floats:
        return np.ones(len(self.offset)) if self.weights is None else np.sqrt(self.weights)

    @cached_property
    def weighted_basis(self) -> Floats:
        if self.weights is None:
            return self.basis
        return np.linalg.qr(self.basis * self.root_weights[:, None]).Q

    def weighted(self, response: Floats) -> Floats:
        """Less the offset, and scaled so that the errors have equal variances."""
        return (response - self.offset) * self.root_weights

    def residuals(self, weighted: Floats) -> Floats:
        """Of a least-squares fit to each row."""
        return np.asarray(weighted - (weighted @ self.weighted_basis) @ self.weighted_basis.T)

    @cached_property
    def is_invertible(self) -> bool:
        """Whether a response tells the value of its first source column."""
        if _counts(self._node):
            return False
        found = solve(self._node, self._source, self.response.values, self._columns)
        return found is not None and np.allclose(found, self.source, atol=np.ptp(self.source) / 1e8)

    @cached_property
    def rounding(self) -> Rounding:
        return Rounding.of(self.source) if np.ptp(self.source) else Rounding()

    def written_source(self, response: Floats) -> Floats:
        """The first source column that gives this response, rounded as the data's is."""
        source = self.rounding(np.array(solve(self._node, self._source, response, self._columns)))
        # A value that the response's transformation cannot take, such as 0 for a logarithm.
        source[~(np.isfinite(source) & np.isfinite(self.response_at(source)))] = self.source.min()
        return source

    def response_at(self, source: Floats) -> Floats:
        return numbers(self._node, {**self._columns, self._source: Column(source)})

    def recorded(self, response: Floats) -> Floats:
        """The response once its column is written down, where that can be told."""
        if not self.is_invertible:
            return response
        return self.response_at(self.written_source(response)).reshape(response.shape)

    def source_columns(self, response: Floats) -> dict[str, Floats]:
        """The table's columns that change to give this response; none if it cannot be undone."""
        if not (counts := _counts(self._node)):
            if not self.is_invertible:
                return {}
            source = np.asarray(solve(self._node, self._source, response, self._columns))
            # Counts may fall between the data's values, but rounding errors are to go.
            rounded = self.rounding(source)
            return {
                self.sources[0]: np.where(np.isclose(rounded, source, 1e-9, 0), rounded, source)
            }
        assert self.weights is not None
        sides = zip(
            counts, np.rint([response * self.weights, (1 - response) * self.weights]), strict=True
        )
        # The simpler side first: in cbind(n - dead, dead), it is not n that changes.
        ordered = sorted(sides, key=lambda side: len(self._names(side[0])))
        changed: dict[str, Column] = {}
        for node, values in ordered:
            columns = {**self._columns, **changed}
            free = [name for name in self._names(node) if name not in changed]
            if free and not np.allclose(numbers(node, columns), values, rtol=0):
                if (solved := solve(node, free[0], values, columns)) is None:
                    return {}
                changed[free[0]] = Column(solved)
        columns = {**self._columns, **changed}
        if not all(np.allclose(numbers(node, columns), values) for node, values in ordered):
            return {}
        return {self._spellings[name]: column.values for name, column in changed.items()}

    def panels(self, frame: pd.DataFrame, count: int, values: dict[str, Floats]) -> Panels:
        """A response that the nulls did not replace is left out: it is the data's."""
        lost = [] if values.keys() & self.sources else self.sources
        kept = {str(name): Column.of(cells) for name, cells in frame.items() if name not in lost}
        return Panels(count, kept).with_values(values)

    @property
    def _source(self) -> str:
        return self._names(self._node)[0]

    def _names(self, node: Node) -> list[str]:
        return [name for name in names_in(node) if name in self._columns]


def _spellings(nodes: Iterable[Node], frame: pd.DataFrame) -> dict[str, str]:
    """From the names in the expressions to the table's."""
    names = [name for node in nodes for name in names_in(node)]
    found = {
        name: resolve_column(frame, name, "")
        for name in names
        if name in frame.columns or name not in (".", *SETTING_NAMES, *CONSTANTS)
    }
    return found | {name: resolve_column(frame, name, "") for name in frame.columns if "." in names}


def _variables(nodes: Iterable[Node], frame: pd.DataFrame) -> tuple[dict[str, str], Variables]:
    spellings = _spellings(nodes, frame)
    columns = {name: Column.of(frame[actual]) for name, actual in spellings.items()}
    return spellings, Variables(columns, len(frame))


def _weights_node(text: str, frame: pd.DataFrame) -> Node:
    return Name(text) if find_column(frame.columns, text) else parse_expression(text)


def _positive(node: Node, variables: Variables) -> Floats:
    values, (low, high) = variables.numbers(node), _WEIGHTS
    if faulty := int((values <= 0).sum()):
        raise InputError(f"{written(node)} is 0 or less in {faulty} of the rows; remove those rows")
    if values.min() < low or values.max() > high:
        raise InputError(f"{written(node)} is too large or too small to compute with; rescale it")
    return np.array(values)


def _counts(response: Node) -> tuple[Node, ...]:
    """The successes and the failures, where the response gives them."""
    match response:
        case Call("cbind", (_, _) as counts):
            return counts
    return ()


def _is_offset(term: Term) -> bool:
    return any(isinstance(node, Call) and node.function == "offset" for node in term)
