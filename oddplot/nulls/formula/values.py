"""The values of the expressions in a formula: arithmetic and a short list of functions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from oddplot.errors import InputError
from oddplot.nulls.formula.syntax import (
    QUOTING_HINT,
    Call,
    Constant,
    Name,
    Node,
    names_in,
    written,
)
from oddplot.panels import Column, Floats

MAX_DEGREE = 20

Function = Callable[..., Any]

# Each with its inverse, where it has one.
_FUNCTIONS: dict[str, tuple[Function, Function | None]] = {
    "-": (np.negative, np.negative),
    "abs": (np.abs, None),
    "cos": (np.cos, None),
    "exp": (np.exp, np.log),
    "log": (np.log, np.exp),
    "log10": (np.log10, lambda x: 10**x),
    "log1p": (np.log1p, np.expm1),
    "log2": (np.log2, np.exp2),
    "scale": (
        lambda x: (x - x.mean()) / np.sqrt(np.square(x - x.mean()).sum() / (x.size - 1)),
        None,
    ),
    "sin": (np.sin, None),
    "sqrt": (np.sqrt, lambda x: np.square(x.clip(0))),
}
# Each with the left and the right operand, as functions of the result and the other operand.
_OPERATORS: dict[str, tuple[Function, Function | None, Function | None]] = {
    "+": (np.add, np.subtract, np.subtract),
    "-": (np.subtract, np.add, lambda result, left: left - result),
    "*": (np.multiply, np.divide, np.divide),
    "/": (np.divide, np.multiply, lambda result, left: left / result),
    "^": (np.power, lambda result, right: result ** (1 / right), None),
    "log": (lambda x, base: np.log(x) / np.log(base), lambda result, base: base**result, None),
    "==": (np.equal, None, None),
    "!=": (np.not_equal, None, None),
    "<": (np.less, None, None),
    "<=": (np.less_equal, None, None),
    ">": (np.greater, None, None),
    ">=": (np.greater_equal, None, None),
}
_WRAPPERS = ("I", "offset")
_FACTORS = ("factor", "as.factor")
CONSTANTS = {"pi": np.pi}

Columns = Mapping[str, Column]


def evaluate(node: Node, columns: Columns) -> Column:
    """The expression's values, in the shape of the columns. They need not be finite."""
    match node:
        case Name(name) if name in columns:
            return columns[name]
        case Name(name) if name in CONSTANTS:
            return Column(np.full((1, 1), CONSTANTS[name]))
        case Constant(float(value)):
            return Column(np.full((1, 1), value))
        case Call(function, (argument,)) if function in _WRAPPERS:
            return evaluate(argument, columns)
        case Call(function, (argument,)) if function in _FACTORS:
            return _factor(evaluate(argument, columns))
        case Call("==" | "!=" as operator, (argument, Constant(str(level)))):
            return _compared(operator, argument, level, columns)
        case Call("log", (argument, Call("=", (Name("base"), base)))):
            return evaluate(Call("log", (argument, base)), columns)
        case Call(function, (_,) as arguments) if function in _FUNCTIONS:
            compute = _FUNCTIONS[function][0]
        case Call(function, (_, _) as arguments) if function in _OPERATORS:
            compute = _OPERATORS[function][0]
        case _:
            known = sorted({*_FUNCTIONS, *_WRAPPERS, *_FACTORS, "poly"} - {"-"}, key=str.lower)
            raise InputError(
                f"cannot compute {written(node)}. The functions are {', '.join(known)};"
                f" {QUOTING_HINT}"
            )
    operands = [numbers(argument, columns) for argument in arguments]
    with np.errstate(all="ignore"):
        return Column(np.asarray(compute(*operands), np.float64))


def numbers(node: Node, columns: Columns) -> Floats:
    column = evaluate(node, columns)
    if column.levels is not None:
        raise InputError(f"{written(node)} holds text or categories, where numbers are needed")
    return column.values


def solve(node: Node, name: str, result: Floats, columns: Columns) -> Floats | None:
    """The values of the named column at which the expression has this result, if we can tell."""
    if not isinstance(node, Call):
        return result
    arguments = [a.arguments[1] if _is_named(a) else a for a in node.arguments]  # type: ignore[union-attr]
    holding = [place for place, a in enumerate(arguments) if name in names_in(a)]
    if len(holding) != 1:
        return None
    unknown = arguments.pop(holding[0])
    if node.function in _WRAPPERS:
        inverse: Function | None = np.positive
    elif arguments:
        inverse = _OPERATORS[node.function][1 + holding[0]]
    else:
        inverse = _FUNCTIONS.get(node.function, (None, None))[1]
    if inverse is None:
        return None
    with np.errstate(all="ignore"):
        inner = inverse(result, *(numbers(other, columns) for other in arguments))
    return solve(unknown, name, inner, columns)


def polynomial_of(call: Call) -> tuple[Node, int, bool]:
    """The variable, the degree and `raw` of `poly(x, 2)` or `poly(x, degree = 2, raw = TRUE)`."""
    variable, *options = call.arguments
    degree, raw = 1.0, False
    for place, option in enumerate(options):
        match option:
            case Call("=", (Name("degree"), Constant(float(value)))):
                degree = value
            case Constant(float(value)) if place == 0:
                degree = value
            case Call("=", (Name("raw"), (Constant(1.0) | Name("T")))):
                raw = True
            case Call("=", (Name("raw"), (Constant(0.0) | Name("F")))):
                raw = False
            case _:
                degree = 0
                break
    if degree not in range(1, MAX_DEGREE + 1):
        raise InputError(f"write poly(x, 2), with one variable and a degree up to {MAX_DEGREE}")
    return variable, int(degree), raw


def _is_named(argument: Node) -> bool:
    return isinstance(argument, Call) and argument.function == "="


def _factor(column: Column) -> Column:
    if column.levels is not None:
        return column
    levels, codes = np.unique(column.values, return_inverse=True)
    return Column(codes.astype(np.float64), tuple(f"{level:g}" for level in levels))


def _compared(operator: str, node: Node, level: str, columns: Columns) -> Column:
    column = _factor(evaluate(node, columns))
    if not column.levels or level not in column.levels:
        raise InputError(f"{written(node)} is never {level!r}")
    equal = column.values == column.levels.index(level)
    return Column((equal == (operator == "==")).astype(np.float64))
