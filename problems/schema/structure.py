"""Shrinking any dataclass of numbers, strings, tuples and sets, by its structure alone.

The candidates need not be valid. One that the class, its checker or a method cannot take fails to
show the same mistake, and is passed over.
"""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice, product
from numbers import Real
from typing import Any

_GROUPS = (tuple, list, set, frozenset)
_WIDEST_RECORD = 3  # rows up to this wide are taken for records, such as an edge or an item
_MOST_READINGS = 24  # of which fields belong to the things of one kind


def simpler(instance: Any) -> Iterator[Any]:
    """Copies with fewer things, then with shorter fields, and then with smaller numbers."""
    fields = {name: value for name, value in fields_of(instance).items() if name != "rules"}
    changes = [
        _without_things(fields),
        ({name: less} for name in fields for less in _shorter(fields[name])),
        _with_smaller_numbers(fields),
    ]
    for change in (each for kind in changes for each in kind):
        try:
            hash(candidate := dataclasses.replace(instance, **change))
        except Exception:  # the class refuses it
            continue
        yield candidate


def magnitude(value: Any) -> int:
    """Smaller when any number in it is."""
    return sum(math.ceil(abs(number)) for number in _numbers(value) if abs(number) < math.inf)


def fields_of(instance: Any) -> dict[str, Any]:
    if not dataclasses.is_dataclass(instance) or isinstance(instance, type):
        return {}
    return {f.name: getattr(instance, f.name) for f in dataclasses.fields(instance) if f.init}


def _without_things(fields: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A thing, such as an item, may have a place in several fields and be numbered in others."""
    lengths = {len(value) for value in fields.values() if _is_sequence(value)}
    counts = {
        value for value in fields.values() if type(value) is int and _is_counted(fields, value)
    }
    for count in sorted(lengths | counts, reverse=True):
        for gone in _runs(count):
            ways = [_ways_to_lose(value, count, gone) for value in fields.values()]
            for reading in islice(product(*ways), _MOST_READINGS):
                yield dict(zip(fields, reading, strict=True))


def _ways_to_lose(value: Any, count: int, gone: range) -> list[Any]:
    """What a field may become when some of `count` things go; the likeliest first."""
    if type(value) is int and value == count:
        return [count - len(gone), value]
    if not _is_group(value) or _is_record(value):
        return [value]
    refers = _refers(value, count)
    if not (_is_sequence(value) and len(value) == count):
        return [_renumbered(value, gone), value] if refers else [value]
    ways = [fewer := _without(value, gone)]
    if all(_is_sequence(row) and len(row) == count for row in value):
        ways.append(_like(value, (_without(row, gone) for row in fewer)))
    if refers:
        ways.append(_renumbered(value, gone))
    if refers and all(map(_is_group, value)):  # for each thing, a list of others
        ways.append(_like(value, (_renumbered(row, gone) for row in fewer)))
    return ways


def _renumbered(group: Any, gone: range) -> Any:
    """Without the members that name a thing that has gone, and with the gap closed."""

    def shifted(part: Any) -> Any:
        if _is_group(part):
            return _like(part, map(shifted, part))
        return part - len(gone) if part >= gone.stop else part

    kept = (each for each in group if not any(leaf in gone for leaf in _leaves(each)))
    return _like(group, map(shifted, kept))


def _shorter(value: Any) -> Iterator[Any]:
    if isinstance(value, str) or (_is_group(value) and not _is_record(value)):
        yield from (_without(value, gone) for gone in _runs(len(value)))
    members = _members(value)
    rows = [row for row in members if _is_sequence(row)]
    if len(rows) == len(members) > 0 and len(set(map(len, rows))) == 1:  # a table keeps its shape
        for gone in _runs(len(rows[0])) if len(rows[0]) > _WIDEST_RECORD else ():
            yield _like(value, (_without(row, gone) for row in rows))
        for (i, row), j in product(enumerate(rows), range(len(rows[0]))):
            for less in _shorter(row[j]):
                yield _with_member(value, i, _with_member(row, j, less))
        return
    for i, member in enumerate(members):
        yield from (_with_member(value, i, less) for less in _shorter(member))


def _with_smaller_numbers(fields: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A field whose numbers are all positive may need them to be, so it keeps that."""
    counts = [len(value) for value in fields.values() if _is_sequence(value)]
    for name, value in fields.items():
        if not _links(value) or not any(_refers(value, count) for count in counts):
            least = int(all(number > 0 for number in _numbers(value)))
            yield from ({name: less} for less in _lowered(value, least))


def _lowered(value: Any, least: int) -> Iterator[Any]:
    if isinstance(value, bool):
        yield from [False] * value
    elif isinstance(value, int | Fraction) or (isinstance(value, float) and math.isfinite(value)):
        whole = int(value)
        steps = (abs(whole - least) >> halvings for halvings in range(whole.bit_length() + 1))
        targets = (whole - step if whole > 0 else whole + step for step in steps)
        yield from map(type(value), dict.fromkeys([*targets, whole]))
    for i, member in enumerate(_members(value)):
        yield from (_with_member(value, i, less) for less in _lowered(member, least))


def _runs(count: int) -> Iterator[range]:
    """Halves, quarters and so on, down to single places."""
    length = max(1, count // 2)
    while length:
        yield from (range(i, min(i + length, count)) for i in range(0, count, length))
        length //= 2


def _is_group(value: Any) -> bool:
    return isinstance(value, _GROUPS)


def _is_record(value: Any) -> bool:
    return hasattr(value, "_fields") or bool(fields_of(value))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, tuple | list) and not _is_record(value)


def _refers(value: Any, count: int) -> bool:
    """Whether all that is in it could be the numbers of so many things."""
    leaves = list(_leaves(value))
    is_plain = bool(leaves) and not any(map(fields_of, _members(value)))
    return is_plain and all(type(leaf) is int and 0 <= leaf < count for leaf in leaves)


def _links(value: Any) -> bool:
    """Whether it could be a list of edges."""
    members = _members(value)
    return bool(members) and all(_is_group(m) and len(set(m)) == len(m) for m in members)


def _is_counted(fields: Mapping[str, Any], count: int) -> bool:
    """Whether this could be the number of nodes of some list of edges."""
    edges = (value for value in fields.values() if _links(value) and _refers(value, count))
    return any(count <= 4 * len(value) + 4 for value in edges)


def _members(value: Any) -> list[Any]:
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return list(value) if _is_group(value) else list(fields_of(value).values())


def _leaves(value: Any) -> Iterator[Any]:
    if _is_group(value) or _is_record(value):
        for member in _members(value):
            yield from _leaves(member)
    else:
        yield value


def _numbers(value: Any) -> list[Any]:
    return [leaf for leaf in _leaves(value) if isinstance(leaf, Real)]


def _like(value: Any, members: Iterable[Any]) -> Any:
    if isinstance(value, str):
        return "".join(members)
    if names := fields_of(value):
        return dataclasses.replace(value, **dict(zip(names, members, strict=True)))
    return type(value)(*members) if _is_record(value) else type(value)(members)


def _without(value: Any, gone: range) -> Any:
    members = list(value) if isinstance(value, str) else _members(value)
    return _like(value, (each for i, each in enumerate(members) if i not in gone))


def _with_member(value: Any, position: int, member: Any) -> Any:
    try:
        return _like(value, (member if i == position else m for i, m in enumerate(_members(value))))
    except Exception:  # an inner class refuses it
        return value
