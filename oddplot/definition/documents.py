"""YAML or JSON text, read as its author meant it.

Plain values follow YAML 1.2, of which JSON is a part: `no`, `on` and dates stay text, and `1e-3`
is a number. PyYAML's own loaders follow YAML 1.1 and recurse without bound, so only its parser is
used.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, Self

import webencodings
import yaml

from oddplot.errors import InputError, LimitError
from oddplot.spec import MAX_VALUES

MAX_DEFINITION_BYTES = 32 * 2**20
MAX_DEPTH = 32

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
# A leading zero marks an identifier, such as 007.
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]{0,99})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
# What JSON allows and libyaml does not.
_JSON_ONLY = re.compile(r"\\\\|\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|\t")
_SLIPS = {
    r"^ *\t": "is indented with a tab; YAML needs spaces",
    r"^ *\xa0|:\xa0": "has a no-break space, as web pages do; type a plain one",
    r"^```": "is a Markdown fence; remove it",
    r"^\s*/[/*]": "is a comment, which JSON does not have; remove it",
}


class _Decimal(float):
    """A number that keeps its spelling where text is wanted: `name: 1.10` is not "1.1"."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling)
        return number

    def __str__(self) -> str:
        return self.spelling


def read_document(data: bytes) -> Any:
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8; save the file in that encoding") from None
    if text.lstrip().startswith("{"):
        text = _JSON_ONLY.sub(_as_yaml, text)
    try:
        return _Builder(yaml.parse(text, yaml.CSafeLoader)).document()
    except yaml.MarkedYAMLError as error:
        raise InputError(_explain(error, text)) from None
    except yaml.YAMLError:
        raise InputError("is not YAML or JSON: it holds control characters") from None


def _as_yaml(match: re.Match[str]) -> str:
    return {"\\\\": "\\\\", "\t": " "}.get(match[0]) or str(json.loads(f'"{match[0]}"'))


def _explain(error: yaml.MarkedYAMLError, text: str) -> str:
    lines = text.splitlines() or [""]
    line = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    # The parser may notice a slip only a line or two later.
    for near in range(max(line - 2, 0), line + 1):
        for pattern, slip in _SLIPS.items():
            if re.search(pattern, lines[near]):
                return f"line {near + 1} {slip}"
    begun = error.context_mark
    context = f" {error.context} from line {begun.line + 1}" if begun else ""
    return (
        f"line {line + 1}: {error.problem}{context}; check the indentation, commas and brackets,"
        " and put single quotes round text that holds a colon or a backslash"
    )


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = 0
        self._deepest = 0

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if found is not None:
                    raise _at(event, "a second document begins; remove the --- above it")
                found = self._value(event, depth=0)
        return found

    def _value(self, event: Any, depth: int) -> Any:
        """An alias counts for all that it repeats, in number and in depth."""
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _at(event, f"no complete &{event.anchor} comes before *{event.anchor}")
            value, size, height = self._anchors[event.anchor]
            self._count(size, depth + height)
            return value

        values_before, deepest_before, self._deepest = self._values, self._deepest, depth
        self._count(1, depth)
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise _at(event, "tags are not read; put quotes round text that begins with !")
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else _plain(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._members()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            size, height = self._values - values_before, self._deepest - depth
            self._anchors[event.anchor] = (value, size, height)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        lines: dict[str, int] = {}
        for key in self._members():
            if not isinstance(key, yaml.ScalarEvent):
                raise _at(key, "a field's name should be text")
            if key.value in lines:
                raise _at(key, f"{key.value!r} is already set on line {lines[key.value]}; keep one")
            lines[key.value] = _line(key)
            value = self._value(next(self._events), depth)
            if key.value != "<<" or key.style:
                fields[key.value] = value
                continue
            for merged in value if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise _at(key, "<< takes the alias of an object with named fields")
                fields = merged | fields
        return fields

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise LimitError(f"is nested more than {MAX_DEPTH} levels deep")
        if self._values > MAX_VALUES:
            raise LimitError(f"holds over {MAX_VALUES:,} values, counting what its aliases repeat")


def _plain(text: str) -> Any:
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return _Decimal(text)
    return _WORDS.get(text.lower(), text)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _at(event: Any, message: str) -> InputError:
    return InputError(f"line {_line(event)}: {message}")
