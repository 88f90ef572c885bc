"""Generators and `map` objects do their work when they are read, and can be read only once."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

_CONTAINERS = {list, tuple, set, frozenset}


def evaluated(witness: Any) -> Any:
    """The witness with each iterator in it, at any depth, read into a list or a tuple."""
    if isinstance(witness, Iterator):
        return evaluated(list(witness))
    if type(witness) is dict:
        return dict(zip(witness, evaluated(list(witness.values())), strict=True))
    if type(witness) in _CONTAINERS and _may_hold_iterator(witness):
        items = (tuple(item) if isinstance(item, Iterator) else item for item in witness)
        return type(witness)(map(evaluated, items))
    return witness


def _may_hold_iterator(level: Any) -> bool:
    """A level at a time, since this is on the clock and most witnesses have none."""
    while (kinds := set(map(type, level))) and kinds <= _CONTAINERS:
        level = list(chain.from_iterable(level))
    return any(kind in _CONTAINERS or issubclass(kind, Iterator | dict) for kind in kinds)
