"""Instances as trees of plain lists, which are easy to change, and the columns of such trees.

A *column* is a path into an instance with the positions left out, such as `jobs.*.due`. It holds
atoms, records of fixed fields, or lists of any length. A set is a list here, a dict is a list of
records with a key and a value, and a graph is a record of nodes and edges.
"""

import dataclasses
import functools
import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from problems.schema.annotations import choices, has_fixed_length, hints_of, key_hint, member_hint
from problems.schema.fields import data_of
from problems.schema.json_values import plain
from problems.schema.scales import scales_of
from problems.schema.values import fields_of, form_of, is_graph, is_record, leaves

Tree = list[Any]

_WIDEST_RECORD = 3  # rows up to this wide are records, such as edges, unless they look like a table
_MOST_LETTERS, _FEWEST_CHARACTERS = 4, 6  # text in so few letters is a sequence, and not a name


class Place(NamedTuple):
    """Where one value of a column stands in a tree."""

    holder: list[Any]
    path: tuple[int, ...]

    @property
    def value(self) -> Any:
        return self.holder[self.path[-1]]

    def put(self, value: Any) -> None:
        self.holder[self.path[-1]] = value


@dataclass(eq=False)
class Column:
    """`split` takes a value apart into a list, and `join` makes a value of such a list."""

    step: str  # a field's name, a position in a record, or * for the members of a list
    parent: "Column | None" = field(default=None, repr=False)
    kind: Literal["atom", "record", "list"] = "atom"
    children: list["Column"] = field(default_factory=list, repr=False)
    split: Callable[[Any], Sequence[Any]] = field(default=list, repr=False)
    join: Callable[[list[Any]], Any] = field(default=list, repr=False)
    is_keyed: bool = False  # a set, a dict or a graph's part, whose positions mean nothing
    is_undirected: bool = False  # the edges of such a graph
    # For atoms that a tree holds in another form: dates as numbers, and -1 as None.
    encode: Callable[[Any], Any] | None = field(default=None, repr=False)
    decode: Callable[[Any], Any] | None = field(default=None, repr=False)

    @functools.cached_property
    def lineage(self) -> list["Column"]:
        """From a field of the instance down to this column: one for each step of a path."""
        return [*self.parent.lineage, self] if self.parent else []

    @functools.cached_property
    def position(self) -> int:
        return self.parent.children.index(self) if self.parent else 0

    @functools.cached_property
    def nearest_list(self) -> "Column | None":
        return next((each for each in self.lineage[-2::-1] if each.kind == "list"), None)

    @property
    def name(self) -> str:
        """As in `jobs[*].due` and `edges[*][0]`; without the brackets at its end, if it can."""
        steps = (c.step for c in self.lineage if c.step not in ("value", "data"))
        text = "".join(f".{step}" if step.isidentifier() else f"[{step}]" for step in steps)
        while self.kind == "atom" and text.endswith("[*]"):
            text = text.removesuffix("[*]")
        return text.removeprefix(".")

    @functools.cached_property
    def word(self) -> str:
        """The user's nearest name for it, in lower case."""
        names = (c.step for c in reversed(self.lineage) if c.step not in ("key", "value", "data"))
        return next((name.lower() for name in names if name.isidentifier()), "")

    def everything(self) -> Iterator["Column"]:
        for child in self.children:
            yield child
            yield from child.everything()

    def places(self, tree: Tree) -> list[Place]:
        """Those that hold None are left out, and so is all below them."""
        found = [Place([tree], (0,))]
        for column in self.lineage:
            found = [
                Place(holder, (*place.path, i))
                for place in found
                for holder in [place.value]
                for i in (range(len(holder)) if column.step == "*" else [column.position])
                if holder[i] is not None
            ]
        return found

    def by_list(self, tree: Tree) -> list[list[Place]]:
        """Its places in each of the nearest lists that has any."""
        depth = len(self.nearest_list.lineage) + 1 if self.nearest_list else 0
        return [list(each) for _, each in groupby(self.places(tree), lambda p: p.path[:depth])]

    def is_distinct(self, tree: Tree) -> bool:
        """Whether no list has one of its values twice."""
        return all(len({place.value for place in each}) == len(each) for each in self.by_list(tree))

    def values(self, tree: Tree) -> list[Any]:
        found = [tree]
        for column in self.lineage:
            members = (
                chain.from_iterable(found)
                if column.step == "*"
                else (each[column.position] for each in found)
            )
            found = [each for each in members if each is not None]
        return found

    def beside(self, tree: Tree, path: Sequence[int]) -> Any:
        """Its value in the same member of its list as this path, which may be another column's."""
        value: Any = tree
        for depth, column in enumerate(self.lineage, start=1):
            if value is not None:
                value = value[path[depth] if column.step == "*" else column.position]
        return value

    def tree(self, value: Any) -> Any:
        if value is None or self.kind == "atom":
            atom = value.item() if isinstance(value, np.generic) else value
            return self.encode(atom) if self.encode and atom is not None else atom
        return [self._child(i).tree(member) for i, member in enumerate(self.split(value))]

    def value(self, tree: Any) -> Any:
        if tree is None or self.kind == "atom":
            return self.decode(tree) if self.decode else tree
        return self.join([self._child(i).value(member) for i, member in enumerate(tree)])

    def _child(self, position: int) -> "Column":
        return self.children[0 if self.kind == "list" else position]


def copied(tree: Any) -> Any:
    return [copied(member) for member in tree] if type(tree) is list else tree


def columns_of(samples: Sequence[Any], is_of_json: bool = False) -> Column:
    """The root, whose children are the fields. The first sample lends it the rules."""
    first, read = samples[0], operator.methodcaller("to_json") if is_of_json else data_of
    names = [name for name in read(first) if not (is_of_json and name == "rules")]

    def join(values: list[Any]) -> Any:
        data = dict(zip(names, values, strict=True))
        if is_of_json:
            return first.from_json(data).with_rules(first.rules)
        return dataclasses.replace(first, **data)

    root = Column("", kind="record", join=join)
    root.split = lambda instance: list(map(read(instance).get, names))
    hints = [None if is_of_json else hints_of(type(first)).get(name) for name in names]
    _Inference(list(map(read, samples))).fill_record(root, samples, names, hints)
    return root


class _Inference:
    def __init__(self, data: Sequence[Mapping[str, Any]]) -> None:
        fields = [value for each in data for value in each.values()]
        self._lengths = {len(value) for value in fields if _is_sequence(value)}
        self._graphs = [value for value in fields if is_graph(type(value))]
        found = list(leaves(fields))
        self._scales = scales_of([atom for _, atom in found])
        self._names = {atom for _, atom in found if isinstance(atom, str)}
        self._names |= {key for value in fields if isinstance(value, Mapping) for key in value}

    def column(self, step: str, parent: Column, values: list[Any], hint: Any) -> Column:
        column = Column(step, parent)
        if any(each.step == "*" for each in column.lineage) and _has_blanks(values):
            column.encode = lambda number: None if number == -1 else number
            column.decode = lambda number: -1 if number is None else number
        values = [value for value in values if value is not None]
        if not values or hint is Hashable or all(any(v in g for g in self._graphs) for v in values):
            return column
        first, hint = values[0], (choices(hint) or [None])[0]
        kind = type(first)
        if not all(_is_sequence(v) if kind in _SEQUENCES else isinstance(v, kind) for v in values):
            return column
        if kind in self._scales:
            column.encode, column.decode = self._scales[kind].number, self._scales[kind].value
        elif is_graph(kind):
            self._fill_graph(column, values)
        elif is_record(kind):
            names = list(fields_of(first))
            column.split = lambda value: list(fields_of(value).values())
            column.join = lambda members: kind(**dict(zip(names, members, strict=True)))
            self.fill_record(column, values, names, [member_hint(kind, name) for name in names])
        elif (form := form_of(kind)) and isinstance(first, Mapping):
            self._fill_mapping(column, values, hint, lambda d: form.make(d, *form.details(first)))
        elif form and isinstance(first, (*_SEQUENCES, Set)):
            column.split = _in_order if isinstance(first, Set) else form.content
            column.join = lambda members: form.make(members, *form.details(first))
            column.is_keyed = isinstance(first, Set)
            self._fill_sequence(column, values, hint)
        elif kind is str and _is_sequence_of_letters(values):
            column.join = "".join
            self._fill_list(column, values, Hashable)
        return column

    def fill_record(
        self, column: Column, values: Sequence[Any], steps: Sequence[Any], hints: Sequence[Any]
    ) -> None:
        column.kind, rows = "record", list(map(column.split, values))
        column.children = [
            self.column(str(step), column, [row[i] for row in rows], hint)
            for i, (step, hint) in enumerate(zip(steps, hints, strict=True))
        ]

    def _fill_list(self, column: Column, values: list[Any], hint: Any) -> None:
        members = [member for value in values for member in column.split(value)]
        column.kind, column.children = "list", [self.column("*", column, members, hint)]

    def _fill_sequence(self, column: Column, values: list[Any], hint: Any) -> None:
        width = len(values[0])
        if column.is_keyed or any(len(value) != width for value in values):
            has_fields = False
        elif has_fixed_length(hint) or ... in getattr(hint, "__args__", ()):
            has_fields = has_fixed_length(hint)
        else:
            is_mixed = len({isinstance(member, str) for member in values[0]}) > 1
            is_pair = width == 2 and isinstance(values[0], tuple)
            is_narrow = 1 < width <= _WIDEST_RECORD and (is_pair or width not in self._lengths)
            is_narrow &= is_pair or not all(map(_has_members, values[0]))
            has_fields = is_mixed or (is_narrow and column.parent in column.lineage)
        if has_fields:
            hints = [member_hint(hint, i) for i in range(width)]
            self.fill_record(column, values, range(width), hints)
        else:
            self._fill_list(column, values, member_hint(hint, 0))

    def _fill_mapping(
        self, column: Column, values: list[Any], hint: Any, make: Callable[[Any], Any]
    ) -> None:
        """Dicts with the same words for keys are records, unless the words name things."""
        keys = list(values[0])
        are_words = all(isinstance(key, str) for key in keys) and self._names.isdisjoint(keys)
        is_mixed = len({isinstance(member, Sized) for member in values[0].values()}) > 1
        if (are_words or is_mixed) and all(value.keys() == set(keys) for value in values):
            column.split = lambda value: [value[key] for key in keys]
            column.join = lambda members: make(dict(zip(keys, members, strict=True)))
            self.fill_record(column, values, keys, [member_hint(hint, key) for key in keys])
            return
        column.split = lambda value: list(value.items())
        column.join = lambda entries: make(dict(entries))
        has_names = any(isinstance(key, str) for key in keys)
        hints = [Hashable if has_names else key_hint(hint), member_hint(hint, None)]
        self._fill_entries(column, values, ["key", "value"], hints)

    def _fill_graph(self, column: Column, graphs: list[Any]) -> None:
        def join(parts: list[Any]) -> Any:
            graph = type(graphs[0])(**graphs[0].graph)
            graph.add_nodes_from(parts[0])
            graph.add_edges_from(parts[1])
            return graph

        column.split = lambda graph: [list(graph.nodes(data=True)), list(graph.edges(data=True))]
        column.kind, column.join = "record", join
        for i, (step, ends) in enumerate([("nodes", ["key"]), ("edges", ["0", "1"])]):
            column.children.append(
                part := Column(step, column, is_undirected=not graphs[0].is_directed())
            )
            lists = [column.split(graph)[i] for graph in graphs]
            self._fill_entries(part, lists, [*ends, "data"], [*[Hashable] * len(ends), None])

    def _fill_entries(
        self, column: Column, values: list[Any], steps: list[str], hints: list[Any]
    ) -> None:
        entry = Column("*", column, join=tuple)
        column.kind, column.children, column.is_keyed = "list", [entry], True
        self.fill_record(entry, [e for value in values for e in column.split(value)], steps, hints)


_SEQUENCES = (list, tuple, np.ndarray)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, _SEQUENCES) and getattr(value, "ndim", 1) > 0


def _has_members(value: Any) -> bool:
    return _is_sequence(value) or isinstance(value, Mapping) or is_record(type(value))


def _has_blanks(values: list[Any]) -> bool:
    """Whether -1 seems to mean none, as for a root's parent or a missing road."""
    are_whole = all(isinstance(value, int | np.integer) for value in values)
    return are_whole and min(values, default=0) == -1 and max(values) > 1


def _in_order(members: Set[Any]) -> list[Any]:
    """The same in every process, whatever its hash seed."""
    try:
        return sorted(members, key=plain)
    except TypeError:
        return sorted(members, key=lambda member: str(plain(member)))


def _is_sequence_of_letters(texts: list[str]) -> bool:
    """Such as a strand of DNA, or the rows of a map."""
    letters = Counter("".join(set(texts)))
    return len(letters) <= _MOST_LETTERS and letters.total() >= _FEWEST_CHARACTERS
