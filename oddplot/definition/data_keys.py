"""Lineups that could give away each other's data panel get one data key."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from oddplot.errors import InputError
from oddplot.lineups.base import Inputs, LineupSpec
from oddplot.lineups.likeness import Likeness

Keyed = tuple[LineupSpec, str]


def short(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def shared_keys(added: Sequence[Keyed], earlier: Sequence[Keyed], inputs: Inputs) -> list[str]:
    """A key for each added lineup. Earlier lineups keep theirs, which observers have used."""
    found: dict[str, Likeness] = {}
    hiding, showing = defaultdict(list), defaultdict(list)
    for spec, key in (*earlier, *added):
        if spec.data_key is None:
            if (settings := spec.settings()) not in found:
                found[settings] = spec.likeness(inputs)
            for outlook in found[settings].hidden:
                hiding[outlook].append(key)
            for outlook in found[settings].shown:
                showing[outlook].append(key)
    least = _least_tied(keys + showing[outlook] for outlook, keys in hiding.items())

    taken: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for spec, key in earlier:
        taken[least(key)].setdefault(key, spec.name)
    for spec, key in added:
        if spec.data_key is None and len(clashing := taken[least(key)]) > 1:
            listed = " and ".join(f"{name!r} ({key})" for key, name in list(clashing.items())[:2])
            raise InputError(
                f"{spec.name!r} shows the data of {listed}, whose data keys differ, so an observer"
                " could find its answer in one of them; give it other data, or a data_key",
                "lineups",
            )
    return [spec.data_key or next(iter(taken[least(key)]), least(key)) for spec, key in added]


def _least_tied(ties: Iterable[list[str]]) -> Callable[[str], str]:
    """Gives the least key that a chain of ties leads to. scipy's DisjointSet is slow to import."""
    lesser: dict[str, str] = {}

    def least(key: str) -> str:
        path = []
        while key in lesser:
            path.append(key)
            key = lesser[key]
        lesser.update(dict.fromkeys(path, key))
        return key

    for keys in ties:
        first, *others = sorted(set(map(least, keys)))
        lesser.update(dict.fromkeys(others, first))
    return least
