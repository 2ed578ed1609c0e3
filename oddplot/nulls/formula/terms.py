"""The algebra of a formula's right-hand side (Wilkinson and Rogers's notation, as R reads it)."""

from collections.abc import Iterable, Sequence

from oddplot.errors import InputError
from oddplot.nulls.formula.syntax import Call, Constant, Name, Node, written

MAX_TERMS = 500

# The variables that are multiplied together. With none, it is the intercept.
Term = frozenset[Node]
INTERCEPT: Term = frozenset()


def expand(right_side: Node, others: Sequence[str]) -> list[Term]:
    """The model's terms. A dot stands for the columns in `others`."""
    intercept = True

    def terms(node: Node, adding: bool) -> list[Term]:
        nonlocal intercept
        match node:
            case Constant(0 | 1):
                intercept = adding == bool(node.value)
                return []
            case Constant():
                raise InputError(f"{written(node)} is no term; put arithmetic inside I(...)")
            case Name("."):
                return _distinct(frozenset([Name(name)]) for name in others)
            case Call("+", (left, right)):
                return _distinct([*terms(left, adding), *terms(right, adding)])
            case Call("-", (*left, right)):
                kept = terms(left[0], adding) if left else []
                removed = set(terms(right, not adding))
                return [term for term in kept if term not in removed]
            case Call("^", (base, power)):
                return _power(terms(base, adding), power)
            case Call(":" | "*" | "/" | "%in%" as operator, (left, right)):
                return _product(operator, terms(left, adding), terms(right, adding))
            case _:
                return [frozenset([node])]

    found = terms(right_side, adding=True)
    return [INTERCEPT] * intercept + found


def _product(operator: str, left: list[Term], right: list[Term]) -> list[Term]:
    if not left or not right:
        raise InputError(f"{operator} needs terms on both sides; put arithmetic inside I(...)")
    match operator:
        case ":":
            return _crossed(left, right)
        case "*":
            return _distinct([*left, *right, *_crossed(left, right)])
        case "/":
            return _distinct([*left, *_crossed([INTERCEPT.union(*left)], right)])
        case _:
            return _crossed(left, [INTERCEPT.union(*right)])


def _power(base: list[Term], power: Node) -> list[Term]:
    order = power.value if isinstance(power, Constant) else None
    if len(base) < 2 or not isinstance(order, float) or order < 1 or not order.is_integer():
        raise InputError("^ crosses terms, as in (a + b)^2; for a power, write I(x^2)")
    found = base
    for _ in range(int(order) - 1):
        found, before = _distinct([*found, *_crossed(found, base)]), found
        if len(found) == len(before):
            break
    return found


def _crossed(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(a | b for a in left for b in right)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Term, None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MAX_TERMS:
            raise InputError(f"expands to more than {MAX_TERMS} terms; simplify it")
    return list(found)
