"""From a formula's terms to the columns of a design matrix."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oddplot.errors import InputError, LimitError
from oddplot.nulls.base import LARGEST
from oddplot.nulls.formula.curves import CURVES
from oddplot.nulls.formula.syntax import Call, Node, written
from oddplot.nulls.formula.terms import INTERCEPT, Term
from oddplot.nulls.formula.values import Columns, evaluate, numbers
from oddplot.panels import Column, Floats

MAX_COEFFICIENTS = 500
MAX_DESIGN_VALUES = 30_000_000
# A column is aliased if less than this share of it is new.
_RANK_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Variables:
    columns: Columns
    rows: int

    def finite(self, node: Node) -> Column:
        column = evaluate(node, self.columns)
        if faulty := int((~(np.abs(column.values) < LARGEST)).sum()):
            raise InputError(
                f"{written(node)} is undefined, infinite or too large in {faulty} of the rows, as a"
                " logarithm is at 0 and below; change the formula or remove those rows"
            )
        return Column(np.broadcast_to(column.values, (1, self.rows)), column.levels)

    def basis(self, terms: list[Term]) -> Floats:
        blocks = [np.empty((self.rows, 0))]
        for term in terms:
            blocks.append(self.product(term))
            self._require_room(sum(block.shape[1] for block in blocks))
        design = np.hstack(blocks)
        if INTERCEPT in terms:
            # Shifted, so that a column far from zero is not mistaken for the intercept.
            design[:, 1:] -= design[0, 1:].copy()
        design = design[:, design.any(axis=0)]
        if not design.size:
            return design
        design /= np.abs(design).max(axis=0)
        return np.linalg.qr(design[:, _independent(design)]).Q

    def product(self, term: Term) -> Floats:
        """The term's columns. Factors get one for each cell; `basis` drops those it can spare."""
        product, factors = np.ones((self.rows, 1)), []
        # In a fixed order, since a set's varies between runs and rounding errors would follow it.
        for node in sorted(term, key=repr):
            if _is_matrix(node):
                product = self._times(product, CURVES[node.function](node, self.numbers))
            elif (column := self.finite(node)).levels is None:
                product = self._times(product, column.values.T)
            else:
                factors.append(node)
        cells = self.cells(factors)
        self._require_room(int(cells.max()) + 1)
        return self._times(product, (cells[:, None] == np.arange(cells.max() + 1)).astype(float))

    def cells(self, factors: Iterable[Node]) -> NDArray[np.intp]:
        """Each row's combination of levels, numbered from 0."""
        cells = np.zeros(self.rows, np.intp)
        for column in map(self.finite, factors):
            cells = pd.factorize(cells * len(column.levels or ()) + column.values[0], sort=True)[0]
        return cells

    def labels(self, nodes: Sequence[Node], count: int) -> list[str]:
        """R's names for the `count` columns of the product of these, such as x:groupB."""
        plain = {node: self.finite(node) for node in nodes if not _is_matrix(node)}
        factors = {node: column for node, column in plain.items() if column.levels}
        rows = np.unique(self.cells(sorted(factors, key=repr)), return_index=True)[1]

        def label(node: Node, row: int) -> str:
            levels = plain[node].levels if node in plain else None
            return written(node) + (levels[int(plain[node].values[0, row])] if levels else "")

        names = [":".join(label(node, row) for node in nodes) for row in rows.tolist()]
        if count == len(names):
            return names
        return [f"{name}{k + 1}" for k in range(count // len(names)) for name in names]

    def numbers(self, node: Node, width: int = 1) -> Floats:
        """Its values, of which `width` columns are to be made."""
        self._require_room(width)
        numbers(node, self.columns)
        return np.asarray(self.finite(node).values[0])

    def _times(self, left: Floats, right: Floats) -> Floats:
        self._require_room(left.shape[1] * right.shape[1])
        product = (left[:, :, None] * right[:, None, :]).reshape(self.rows, -1)
        if np.abs(product).max() > LARGEST**2:
            raise InputError("a product of columns is too large to compute with; rescale them")
        return product

    def _require_room(self, width: int) -> None:
        most = min(MAX_COEFFICIENTS, math.floor(MAX_DESIGN_VALUES / self.rows))
        if width > most:
            raise LimitError(
                f"makes more than {most} columns, the limit for {self.rows:,} rows; a text column"
                " takes one for each of its values"
            )


def _independent(design: Floats) -> list[int]:
    """Columns that span all the others, each in turn the one that adds the most.

    These are the pivots of LAPACK's QR. scipy has that, but takes longer to import than a lineup.
    """
    left, chosen = np.linalg.qr(design, "r"), list[int]()
    waiting = list(range(design.shape[1]))
    least = _RANK_TOLERANCE * np.linalg.norm(left, axis=0).max()
    while waiting and (sizes := np.sqrt(np.vecdot(left.T, left.T))[waiting]).max() > least:
        # Rounding errors must not break ties, as a seed's draws depend on the order.
        place = int(np.argmax(sizes > sizes.max() * (1 - 1e-9)))
        chosen.append(waiting[place])
        waiting[place] = waiting[0]
        del waiting[0]
        unit = left[:, chosen[-1]] / sizes[place]
        left -= np.outer(unit, unit @ left)
    return chosen


def _is_matrix(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.function in CURVES
