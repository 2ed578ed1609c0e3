"""From a formula's text to its tree, with R's precedence of operators."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from oddplot.errors import InputError

MAX_LENGTH = 2_000
# A sum of terms is as deep as it is long.
MAX_DEPTH = 120

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BY_PRECEDENCE = [
    ("|", "||"),
    ("&",),
    COMPARISONS,
    ("+", "-"),
    ("*", "/"),
    ("%in%",),
    (":",),
    (),
    ("^",),
]
_BINDING = {sign: level for level, signs in enumerate(_BY_PRECEDENCE, 1) for sign in signs}
_SIGN_BINDING = _BINDING["^"] - 1

_RESERVED = r"""-+*/^:~(),=<>!%`"'|&$@\[\]{};\\"""
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?=\s*(?:[{_RESERVED}]|$))
      | `(?P<quoted>[^`]+)`
      | (?P<string>"[^"]*"|'[^']*')
      | (?P<name>[^{_RESERVED}\s][^{_RESERVED}]*)
      | (?P<symbol>%in%|\*\*|\|\||::|[=!<>]=|\S)
    )""",
    re.VERBOSE,
)
# numpy's names, as patsy's formulas use them, where R's are not the same less the prefix.
_IN_R = {
    "absolute": "abs",
    "maximum": "pmax",
    "minimum": "pmin",
    "where": "ifelse",
}
QUOTING_HINT = "a column's name with brackets or signs in it goes between `backticks`"


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Constant:
    value: float | str


@dataclass(frozen=True)
class Call:
    """A function or an operator. A named argument is a call of `=`."""

    function: str
    arguments: tuple[Node, ...]

    @cached_property
    def depth(self) -> int:
        return 1 + max((a.depth for a in self.arguments if isinstance(a, Call)), default=0)


Node = Name | Constant | Call


@lru_cache(maxsize=256)
def parse_formula(text: str) -> tuple[Node, Node]:
    """The two sides of `response ~ terms`."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula has {MAX_LENGTH:,} characters at most")
    parser = _Parser(text)
    if ("symbol", "~") not in parser.tokens[:-1]:
        raise InputError("needs a response, a tilde and terms, as in y ~ x")
    response = parser.expression()
    parser.expect("~")
    return response, parser.rest()


def parse_expression(text: str) -> Node:
    return _Parser(text).rest()


def names_in(node: Node) -> Iterator[str]:
    match node:
        case Name(text):
            yield text
        case Call("=", (_, value)):
            yield from names_in(value)
        case Call(_, arguments):
            for argument in arguments:
                yield from names_in(argument)


def written(node: Node) -> str:
    """The expression as text, for messages."""
    match node:
        case Name(text):
            return text
        case Constant(value):
            return repr(value).removesuffix(".0")
        case Call(function, arguments):
            parts = [written(argument) for argument in arguments]
            if len(parts) == 2 and (function in _BINDING or function == "="):
                return f" {function} ".join(parts)
            return f"{function}({', '.join(parts)})"


class _Parser:
    def __init__(self, text: str) -> None:
        found = [(str(m.lastgroup), m[str(m.lastgroup)]) for m in _TOKEN.finditer(text.strip())]
        self.tokens = [("symbol", "^") if t == ("symbol", "**") else t for t in reversed(found)]

    def expression(self, binding: int = 0, depth: int = 0) -> Node:
        """The longest expression whose operators bind more tightly than `binding`."""
        _require_shallow(depth)
        node = self._operand(depth + 1)
        while _BINDING.get(operator := self._next_symbol(), 0) > binding:
            self.tokens.pop()
            right = self.expression(_BINDING[operator] - (operator == "^"), depth + 1)
            node = Call(operator, (node, right))
            _require_shallow(node.depth + depth)
        return node

    def rest(self) -> Node:
        node = self.expression()
        if self.tokens:
            raise self.unexpected()
        return node

    def expect(self, symbol: str) -> None:
        if not self._accept(symbol):
            raise self.unexpected(f" where {symbol!r} should be")

    def unexpected(self, where: str = "") -> InputError:
        if not self.tokens:
            return InputError(f"ends too early{where}")
        return InputError(f"unexpected {self.tokens[-1][1].strip()!r}{where}; {QUOTING_HINT}")

    def _operand(self, depth: int) -> Node:
        if self._accept("("):
            node = self.expression(depth=depth)
            self.expect(")")
            return node
        if self._accept("+"):
            return self.expression(_SIGN_BINDING, depth)
        if self._accept("-"):
            return Call("-", (self.expression(_SIGN_BINDING, depth),))
        if self._accept("!"):
            return Call("!", (self.expression(_BINDING["&"], depth),))
        if not self.tokens or self._next_symbol():
            raise self.unexpected()
        kind, text = self.tokens.pop()
        if kind == "number":
            return Constant(float(text))
        if kind == "string":
            return Constant(text[1:-1])
        if kind == "quoted":
            return Name(text)
        text = text.strip()
        if self._accept("::"):
            _require_shallow(depth)
            return self._operand(depth + 1)
        if self._accept("("):
            return _in_r(text, () if self._accept(")") else tuple(self._arguments(depth + 1)))
        return Constant(float(text == "TRUE")) if text in ("TRUE", "FALSE") else Name(text)

    def _arguments(self, depth: int) -> Iterator[Node]:
        while True:
            node = self.expression(depth=depth)
            if isinstance(node, Name) and self._accept("="):
                node = Call("=", (node, self.expression(depth=depth)))
            yield node
            if not self._accept(","):
                return self.expect(")")

    def _next_symbol(self) -> str:
        return self.tokens[-1][1] if self.tokens and self.tokens[-1][0] == "symbol" else ""

    def _accept(self, symbol: str) -> bool:
        if found := self._next_symbol() == symbol:
            self.tokens.pop()
        return found


def _in_r(function: str, arguments: tuple[Node, ...]) -> Node:
    """A call, with patsy's spellings as R's."""
    match function.split(".", 1), arguments:
        case ["Q"], (Constant(str(name)),):
            return Name(name)
        case ["C"], (variable, *_):
            # The contrasts change no fit.
            return Call("factor", (variable,))
        case ["np" | "numpy", "power"], (_, _):
            return Call("I", (Call("^", arguments),))
        case ["np" | "numpy", name], _:
            return Call(_IN_R.get(name, name), arguments)
    return Call(function, arguments)


def _require_shallow(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"is nested, or strung out, more than {MAX_DEPTH} deep; simplify it")
