"""The regularities of lists and references: lengths, distinct labels, no loop and no cycle."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import Any

from problems.schema.axes import Axis
from problems.schema.columns import Column, Tree
from problems.schema.regularities.evidence import BY_CHANCE, Choice, Evidence, Pair, Regularity


def candidates(samples: Evidence) -> Iterator[Regularity]:
    for column in samples.columns:
        yield from _lengths(samples, column)
        yield from _completeness(samples, column)
    for axis in samples.axes:
        yield from _labels(samples, axis)
        lone = [column for column in axis.references if not column.nearest_list]
        yield from (_different(*two) for two in combinations(lone, 2))
    holders = dict.fromkeys(c.nearest_list for axis in samples.axes for c in axis.dependent)
    tables = [c for c in holders if c and not c.nearest_list and len(_keys(samples, c)) > 1]
    yield from (_same_keys(samples, *two) for two in combinations(tables, 2))


def _lengths(samples: Evidence, column: Column) -> Iterator[Regularity]:
    if column.kind != "list":
        return
    is_inner = column.nearest_list is not None
    yield Regularity(
        f"{column.name} never being empty",
        lambda tree: all(column.values(tree)),
        sure=is_inner or (column in samples.axis_of and column not in samples.weighted),
        repair=_dropping_groups(samples, column, lambda lengths: 1),
        is_plain=True,
    )
    if is_inner and len(samples.values(column)) > len(samples.trees):
        text = f"every {column.name} having one length"
        is_sure = column in samples.axis_of or len(samples.values(column)) > 3
        yield Regularity(
            text,
            lambda t: len(set(map(len, column.values(t)))) < 2,
            is_sure,
            repair=_dropping_groups(samples, column, max),
            is_plain=column in samples.axis_of,
        )


def _dropping_groups(
    samples: Evidence, column: Column, least: Callable[[list[int]], int]
) -> Callable[[Tree, Choice], None] | None:
    """A group of references, such as a clique, goes if too few of its things are left."""
    axis = samples.axis_of.get(column.nearest_list) if column.nearest_list else None
    are_groups = any(column.children[0] in each.dependent for each in samples.axes)
    if not (axis and are_groups) or [c.kind for c in column.lineage].count("list") > 2:
        return None

    def repair(tree: Tree, _: Choice) -> None:
        lengths = list(map(len, column.values(tree)))
        fewest = least(lengths)
        if len(gone := {i for i, length in enumerate(lengths) if length < fewest}) < len(lengths):
            axis.remove(tree, gone)

    return repair


def _keys(samples: Evidence, column: Column) -> list[tuple[Axis, Column]]:
    """The references that say what a member of this list is about."""
    inside = [(a, c) for a in samples.axes for c in a.dependent if c.nearest_list is column]
    depth = len(column.lineage)
    return [(a, c) for a, c in inside if all(e.step != "value" for e in c.lineage[depth:])]


def _completeness(samples: Evidence, column: Column) -> Iterator[Regularity]:
    """A dict or a list that has an entry for each thing, or for each pair of things."""
    keys = _keys(samples, column)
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
            if column not in axis.dependent:  # a thing for each position, as in a permutation
                yield _distinct(samples, axis, column)
                yield _one_root(axis, column)
        elif column.nearest_list:
            yield _distinct(samples, axis, column)
            if column is not axis.key:
                yield _covering(axis, column)
            if column in axis.dependent and column.step == "*" and column.nearest_list.nearest_list:
                yield _partition(samples, axis, column)


def _relation(samples: Evidence, column: Column) -> Iterator[Regularity]:
    """Pairs of things, such as edges or precedences. A repair drops those that offend."""
    holder = column.nearest_list
    assert holder is not None

    def pairs_in(tree: Tree) -> list[Pair]:
        return [pair for pair, _ in samples.pairs(column, tree)]

    def each(words: str, test: Callable[[list[Pair]], bool], sure: bool = True) -> Regularity:
        def repair(tree: Tree, _: Choice) -> None:
            if column in samples.axis_of[column].dependent:
                _drop(samples, column, tree, lambda pair, kept: not test([*kept, pair]))

        return Regularity(f"{holder.name} {words}", lambda t: test(pairs_in(t)), sure, repair)

    def drop_one_way(tree: Tree, _: Choice) -> None:
        everything = set(pairs_in(tree))
        _drop(samples, column, tree, lambda pair, _: pair[::-1] not in everything)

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
    if column in samples.axis_of[column].dependent and _has_dummies(samples, column):
        yield _between_dummies(samples, column)


def _drop(
    samples: Evidence, column: Column, tree: Tree, offends: Callable[[Pair, list[Pair]], bool]
) -> None:
    """The pairs that offend, given those before them that are kept."""
    assert column.nearest_list is not None
    kept: list[Pair] = []
    gone, depth = defaultdict(set), len(column.nearest_list.lineage) + 1
    for pair, place in samples.pairs(column, tree):
        if offends(pair, kept):
            gone[place.path[:depth]].add(place.path[depth])
        else:
            kept.append(pair)
    for place in column.nearest_list.places(tree):
        samples.axis_of[column].drop_members(tree, column, place, gone[place.path])


def _same_keys(samples: Evidence, first: Column, second: Column) -> Regularity:
    """As a list of edges and a dict of their weights have."""

    def keys(holder: Column, tree: Tree) -> list[tuple[Any, ...]]:
        return list(zip(*(c.values(tree) for _, c in _keys(samples, holder)), strict=False))

    def holds(tree: Tree) -> bool:
        return set(keys(first, tree)) == set(keys(second, tree))

    def repair(tree: Tree, _: Choice) -> None:
        common = set(keys(first, tree)) & set(keys(second, tree))
        for holder in (first, second):
            axis, reference = _keys(samples, holder)[0]
            gone = {i for i, key in enumerate(keys(holder, tree)) if key not in common}
            for place in holder.places(tree):
                axis.drop_members(tree, reference, place, gone)

    return Regularity(f"{first.name} and {second.name} having the same keys", holds, repair=repair)


def _has_dummies(samples: Evidence, column: Column) -> bool:
    """Whether its first and last things have a 0 of their own, as a project's start and end do."""
    lists, atoms = samples.axis_of[column].lists, (c for c in samples.columns if c.kind == "atom")
    columns = (c.values(samples.trees[0]) for c in atoms if c.nearest_list in lists)
    return any(len(each) > 3 and each[0] == each[-1] == 0 not in each[1:-1] for each in columns)


def _between_dummies(samples: Evidence, column: Column) -> Regularity:
    axis, (start, _), holder = samples.axis_of[column], samples.ends[column], column.nearest_list
    assert holder is not None

    def missing(tree: Tree) -> list[Pair]:
        pairs, labels = [pair for pair, _ in samples.pairs(column, tree)], axis.labels(tree)
        tails, heads = {u for u, _ in pairs}, {v for _, v in pairs}
        first, last = (labels[0], labels[-1]) if is_forward else (labels[-1], labels[0])
        lacking = [(first, v) for v in labels if v != first and v not in heads]
        return [*{*lacking, *((u, last) for u in labels if u != last and u not in tails)}]

    def repair(tree: Tree, _: Choice) -> None:
        for u, v in sorted(missing(tree)) if column.step == "*" or column.values(tree) else ():
            if column.step == "*" and start.kind == "list":
                holder.values(tree)[axis.labels(tree).index(u)].append(v)
            elif start.nearest_list is holder:
                axis.repeat_member(tree, column, holder.values(tree)[0], 0)
                start.places(tree)[-1].put(u)
                column.places(tree)[-1].put(v)

    sample = samples.trees[0]
    is_forward = any(u == axis.labels(sample)[0] for (u, _), _ in samples.pairs(column, sample))
    text = f"{holder.name} joining everything to the first and the last"
    return Regularity(text, lambda tree: not missing(tree), repair=repair)


def _different(first: Column, second: Column) -> Regularity:
    text = f"{first.name} and {second.name} being different"
    return Regularity(text, lambda tree: first.values(tree) != second.values(tree))


def _one_root(axis: Axis, column: Column) -> Regularity:
    text = f"{column.name} having one root"
    return Regularity(text, lambda tree: len(column.values(tree)) == axis.length(tree) - 1)


def _partition(samples: Evidence, axis: Axis, column: Column) -> Regularity:
    """Its groups hold each thing once; in order, if the first sample's do."""
    sample, groups = samples.trees[0], column.lineage[-2]
    arranged = list if column.values(sample) == axis.labels(sample) else Counter

    def repair(tree: Tree, _: Choice) -> None:
        left = dict.fromkeys(axis.labels(tree))
        for members in groups.values(tree):
            members[:] = [label for label in members if left.pop(label, 1) is None]
        for members in groups.values(tree)[-1:]:
            members += left
        for place, label in zip(column.places(tree), axis.labels(tree), strict=False):
            place.put(label if arranged is list else place.value)

    def holds(tree: Tree) -> bool:
        return arranged(column.values(tree)) == arranged(axis.labels(tree))

    return Regularity(f"{column.name} being a partition", holds, repair=repair)


def _distinct(samples: Evidence, axis: Axis, column: Column) -> Regularity:
    """As names are, and the machines of one job."""

    def repair(tree: Tree, _: Choice) -> None:
        for places in column.by_list(tree):
            firsts = {place.value: place for place in reversed(places)}
            repeats = (place for place in places if firsts[place.value] is not place)
            unused = (label for label in axis.labels(tree) if label not in firsts)
            for place, label in zip(repeats, unused, strict=False):
                place.put(label)

    things = axis.length(samples.trees[0])
    chance = math.prod(
        1 - i / things for each in column.by_list(samples.trees[0]) for i in range(len(each))
    )
    is_sure = column is axis.key or column in axis.dependent or chance < BY_CHANCE
    return Regularity(
        f"no value of {column.name} being repeated in its list",
        column.is_distinct,
        is_sure,
        repair,
        is_plain=column.step == "key",
    )


def _covering(axis: Axis, column: Column) -> Regularity:
    def holds(tree: Tree) -> bool:
        return set(column.values(tree)).issuperset(axis.labels(tree))

    return Regularity(f"nothing being left out of {column.name}", holds, sure=False)


def _is_acyclic(pairs: list[Pair]) -> bool:
    order: TopologicalSorter[Any] = TopologicalSorter()
    for before, after in pairs:
        order.add(after, before)
    try:
        order.prepare()
    except CycleError:
        return False
    return True
