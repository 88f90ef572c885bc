"""The regularities of lists and references: lengths, distinct labels, no loop and no cycle."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any

from problems.schema.axes import Axis
from problems.schema.columns import Column, Tree
from problems.schema.regularities.evidence import Choice, Evidence, Pair, Regularity


def candidates(samples: Evidence) -> Iterator[Regularity]:
    for column in samples.columns:
        yield from _lengths(samples, column)
        yield from _completeness(samples, column)
    for axis in samples.axes:
        yield from _labels(samples, axis)


def _lengths(samples: Evidence, column: Column) -> Iterator[Regularity]:
    if column.kind != "list":
        return
    is_inner = column.nearest_list is not None
    yield Regularity(
        f"{column.name} never being empty",
        lambda tree: all(column.values(tree)),
        sure=is_inner or column in samples.axis_of,
        is_plain=True,
    )
    if is_inner and len(samples.values(column)) > len(samples.trees):
        text = f"every {column.name} having one length"
        is_sure = column in samples.axis_of or len(samples.values(column)) > 3
        yield Regularity(
            text,
            lambda t: len(set(map(len, column.values(t)))) < 2,
            is_sure,
            is_plain=column in samples.axis_of,
        )


def _completeness(samples: Evidence, column: Column) -> Iterator[Regularity]:
    """A dict or a list that has an entry for each thing, or for each pair of things."""
    keys = [(axis, c) for axis in samples.axes for c in axis.dependent if c.nearest_list is column]
    keys = [
        (axis, c)
        for axis, c in keys
        if "value" not in (e.step for e in c.lineage[len(column.lineage) :])
    ]
    formulas: list[Callable[[list[int]], int]] = [math.prod]
    if len(keys) == 2 and keys[0][0] is keys[1][0]:
        formulas += [lambda n: math.perm(n[0], 2), lambda n: math.comb(n[0], 2)]

    def has_all(formula: Callable[[list[int]], int], tree: Tree) -> bool:
        wanted = formula([axis.length(tree) for axis, _ in keys])
        for place in column.places(tree):
            paths = [(*place.path, i) for i in range(len(place.value))]
            entries = {tuple(c.beside(tree, path) for _, c in keys) for path in paths}
            if not len(entries) == len(paths) == wanted:
                return False
        return True

    is_dict = any(c.step == "key" for _, key in keys for c in key.lineage[len(column.lineage) :])
    is_sure = is_dict or (len(keys) == 2 and len(samples.values(keys[0][1])) > 5)
    for formula in formulas if keys else ():
        yield Regularity(f"{column.name} being complete", partial(has_all, formula), is_sure)


def _labels(samples: Evidence, axis: Axis) -> Iterator[Regularity]:
    has_table = any(column.nearest_list in axis.lists for column in axis.lists)
    has_table |= (
        sum("key" in (e.step for e in c.lineage) for c in axis.dependent if c.step != "key") > 1
    )
    least = 3 if has_table else 2  # a tour of fewer cities is hardly one
    text = f"{axis.measure} being at least {least}"
    yield Regularity(text, lambda tree: axis.length(tree) >= least, has_table, is_plain=True)
    for column in filter(None, [axis.key, *axis.references]):
        if column in samples.ends:
            if samples.ends[column][-1] is column:  # once for the two ends of an edge
                yield from _relation(samples, column)
        elif column.nearest_list:
            is_sure = column is axis.key or column in axis.dependent
            yield _distinct(column, is_sure)


def _relation(samples: Evidence, column: Column) -> Iterator[Regularity]:
    """Pairs of things, such as edges or precedences. A repair drops those that offend."""
    holder = column.nearest_list
    assert holder is not None

    def pairs_in(tree: Tree) -> list[Pair]:
        return [pair for pair, _ in samples.pairs(column, tree)]

    def drop(tree: Tree, offends: Callable[[Pair, list[Pair]], bool]) -> None:
        kept: list[Pair] = []
        lists, gone = {place.path: place.value for place in holder.places(tree)}, []
        for pair, place in samples.pairs(column, tree):
            if offends(pair, kept):
                gone.append(place.path[: len(holder.lineage) + 2])
            else:
                kept.append(pair)
        for path in reversed(gone):
            del lists[path[:-1]][path[-1]]

    def each(words: str, test: Callable[[list[Pair]], bool], sure: bool = True) -> Regularity:
        def repair(tree: Tree, _: Choice) -> None:
            if column in samples.axis_of[column].dependent:
                drop(tree, lambda pair, kept: not test([*kept, pair]))

        return Regularity(f"{holder.name} {words}", lambda t: test(pairs_in(t)), sure, repair)

    def drop_one_way(tree: Tree, _: Choice) -> None:
        everything = set(pairs_in(tree))
        drop(tree, lambda pair, _: pair[::-1] not in everything)

    def is_connected(tree: Tree) -> bool:
        import networkx as nx

        graph = nx.Graph(pairs_in(tree))
        graph.add_nodes_from(samples.axis_of[column].labels(tree))
        return nx.number_connected_components(graph) < 2

    seen = [pair for tree in samples.trees for pair in pairs_in(tree)]
    yield each("having no loop", lambda pairs: all(u != v for u, v in pairs))
    yield each("having no pair twice", lambda pairs: len(set(pairs)) == len(pairs))
    yield Regularity(f"{holder.name} connecting everything", is_connected, sure=False)
    if holder.is_undirected:
        return
    mutual = each("having each pair both ways", lambda ps: set(ps) == {p[::-1] for p in ps})
    yield mutual._replace(repair=drop_one_way)
    yield each("having no pair both ways", lambda ps: not {p[::-1] for p in ps} & {*ps})
    if all(type(u) is int for u, _ in seen):
        is_sure = len(seen) > 3
        yield each("leading to higher numbers", lambda ps: all(u <= v for u, v in ps), is_sure)
        yield each("leading to lower numbers", lambda ps: all(u >= v for u, v in ps), is_sure)
    yield each("having no directed cycle", _is_acyclic)


def _distinct(column: Column, sure: bool) -> Regularity:
    assert column.nearest_list is not None
    depth = len(column.nearest_list.lineage) + 1

    def holds(tree: Tree) -> bool:
        held = [(place.path[:depth], place.value) for place in column.places(tree)]
        return len(set(held)) == len(held)

    return Regularity(f"no value of {column.name} being repeated in its list", holds, sure)


def _is_acyclic(pairs: list[Pair]) -> bool:
    order: TopologicalSorter[Any] = TopologicalSorter()
    for before, after in pairs:
        order.add(after, before)
    try:
        order.prepare()
    except CycleError:
        return False
    return True
