"""R's model formulas. They are parsed and interpreted here; no text is ever given to `eval`."""

from oddplot.nulls.formula.model import Formula, Model, formula_columns

__all__ = ["Formula", "Model", "formula_columns"]
