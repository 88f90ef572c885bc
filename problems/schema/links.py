"""Finding the axes of some samples: which lists, counts and references belong together.

Numbers may fit by chance. So a link that neither a name nor a pattern vouches for is broken in a
copy of the first sample, and it holds only if the class or the methods then object.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import Any

from problems.schema.axes import Axis
from problems.schema.columns import Column, Tree, copied

_COUNT = re.compile(r"[nm]|(n|nb|no|num|number)_\w+|num\w+|\w+_count")
_PLURAL = re.compile(r"\w+s|k")
_LABEL = re.compile(r"key|(\w+_)?id|name|label")
_RELATION = re.compile(r"edge|arc|link|pair|conflict|preced|pred|succ|neighbo|adjacen|depend")
_THING = re.compile(r"(depot|source|sink|target|root|origin|destination|parent|terminal)s?")
_END = re.compile(r".|(from|src|source|tail|origin|node|vertex|city|first|before|left).*")
_MOST_LISTS_TO_PART = 6


def axes_of(root: Column, trees: Sequence[Tree], accepts: Callable[[Tree], bool]) -> list[Axis]:
    return _Links(root, trees, accepts).axes()


class _Links:
    def __init__(
        self, root: Column, trees: Sequence[Tree], accepts: Callable[[Tree], bool]
    ) -> None:
        self._trees, self._accepts = trees, accepts
        self._weighted: set[Column] = set()  # lists of references along which others run
        self._columns = list(root.everything())
        self._values = {c: [c.values(tree) for tree in trees] for c in self._columns}
        atoms = {c: list(chain(*self._values[c])) for c in self._columns if c.kind == "atom"}
        self._atoms = [c for c, values in atoms.items() if values and all(map(_is_simple, values))]

    def axes(self) -> list[Axis]:
        by_length = self._lists_by_length()
        alone = {lists[0] for lists in by_length if len(lists) == 1}
        evident = [c for c in self._atoms if self._evidently_refers(c, c.nearest_list in alone)]
        # A list of references, such as edges, has no things of its own, unless others run along it.
        relations = {c.nearest_list: c for c in evident if self._fills_its_list(c)}
        self._weighted = {
            column
            for lists in by_length
            for column in lists
            if column in relations
            and self._runs_along(relations[column], set(lists) - {*relations})
        }
        bare = relations.keys() - self._weighted
        groups = ([c for c in lists if c not in bare] for lists in by_length)
        axes = [Axis(part) for lists in groups if lists for part in self._parted(lists)]
        for column in filter(self._is_lone_integer, self._atoms):
            self._link_count(column, axes, evident)
        self._link_keys(axes)
        taken = {column for axis in axes for column in (*axis.counts, axis.key)}
        for column in (each for each in self._atoms if each not in taken):
            self._link_reference(column, axes, column in evident)
        shared = {c: axis for axis in axes if axis.is_linked for c in axis.lists}
        for axis in axes:
            self._weighted |= _lists_of_ends(axis, shared)
            holders = {c: c.nearest_list for c in axis.references if c.nearest_list}
            axis.along = {
                c: shared[h] for c, h in holders.items() if h in shared and h in self._weighted
            }
            axis.dependent = [c for c, h in holders.items() if h not in shared or c in axis.along]
        return [axis for axis in axes if axis.lists or axis.references]

    def _runs_along(self, reference: Column, others: set[Column]) -> bool:
        """Whether other lists of its length are about its members, such as edges, and not about
        the things that it refers to."""
        holder = reference.nearest_list
        if not (others and holder) or holder.nearest_list:
            return False
        length = len(self._values[holder][0][0])
        if length and not all(map(self._accepts, self._resized(Axis([holder])))):
            return True
        labels = {v for end in self._ends(reference) or [reference] for v in self._values[end][0]}
        are_numbers = all(type(label) is int for label in labels)
        things = max(labels) + (0 in labels) if are_numbers else len(labels)
        if things == length:
            return False
        if not are_numbers:
            return not self._atoms_hold(labels, others)
        is_explained = self._has_things_for(reference, others) or things > length
        return is_explained or not self._breaks(reference, length + 1)

    def _atoms_hold(self, labels: set[Any], lists: set[Column]) -> bool:
        return any(labels <= {*self._values[c][0]} for c in self._atoms if c.nearest_list in lists)

    def _lists_by_length(self) -> list[list[Column]]:
        groups: dict[tuple[int, ...], list[Column]] = {}
        for column in self._columns:
            if column.kind == "list" and not column.is_keyed:
                lengths = [set(map(len, lists)) for lists in self._values[column]]
                if all(len(each) == 1 for each in lengths):
                    groups.setdefault(tuple(map(min, lengths)), []).append(column)
        return list(groups.values())

    def _parted(self, lists: list[Column]) -> list[list[Column]]:
        """A table may be square by chance. Then its rows and its columns are two axes."""
        inner = next((column for column in lists if column.nearest_list in lists), None)
        if inner is None or len(lists) > _MOST_LISTS_TO_PART or self._has_diagonal(inner):
            return [lists]
        others = [column for column in lists if column not in (inner, inner.nearest_list)]
        for company in (c for size in range(len(others) + 1) for c in combinations(others, size)):
            part = [column for column in lists if column is inner or column in company]
            if all(map(self._accepts, self._resized(Axis(part)))):
                return [[column for column in lists if column not in part], part]
        return [lists]

    def _has_diagonal(self, rows: Column) -> bool:
        table = self._values[rows][0]
        diagonal = [row[i % len(row)] for i, row in enumerate(table) if row]
        return len(diagonal) < 2 or diagonal.count(diagonal[0]) == len(diagonal)

    def _resized(self, axis: Axis) -> Iterator[Tree]:
        axis.add(longer := copied(self._trees[0]), 0)
        yield longer
        axis.remove(shorter := copied(self._trees[0]), [0])
        yield shorter

    def _link_count(self, column: Column, axes: list[Axis], evident: list[Column]) -> None:
        numbers = [values[0] for values in self._values[column]]
        is_named = bool(_COUNT.fullmatch(column.step.lower()))
        for axis in (each for each in axes if each.lists):
            is_equal = numbers == list(map(axis.length, self._trees))
            if is_equal and self._weighted.intersection(axis.lists):  # it may count the nodes
                is_equal = not all(map(self._accepts, self._resized(axis)))
            if is_equal and (is_named or self._breaks(column, numbers[0] + 1)):
                axis.counts.append(column)
                return
        axis = Axis(counts=[column])
        fitting = [each for each in evident if each is not column and self._fits(each, axis)]
        used = {label for each in fitting for label in self._values[each][0]}
        if _is_countable(column) or {0, numbers[0] - 1} <= used:
            axes.append(axis)

    def _link_keys(self, axes: list[Axis]) -> None:
        """Distinct labels make things, unless they are those of another axis."""
        keys = [column for column in self._atoms if self._is_key(column)]
        for column in sorted(keys, key=lambda column: -len(self._values[column][0])):
            own = next((axis for axis in axes if column.nearest_list in axis.lists), None)
            if any(self._fits(column, axis) for axis in axes if axis is not own):
                if own and not own.is_linked:
                    axes.remove(own)
            elif own is None and column.nearest_list:
                axes.append(Axis([column.nearest_list], key=column))
            elif own and own.key is None:
                own.key = column

    def _link_reference(self, column: Column, axes: list[Axis], is_evident: bool) -> None:
        values = {value for each in self._values[column] for value in each}
        is_text = not any(isinstance(value, int | float) for value in values)
        fitting = [axis for axis in axes if self._fits(column, axis)]
        axis = min(fitting, key=lambda axis: axis.length(self._trees[0]), default=None)
        # A job's operation may name a machine, which fits the jobs by chance.
        is_inside = axis and column.step != "*" and set(axis.lists) & set(column.lineage)
        if axis and is_inside and is_evident and len(values) < axis.length(self._trees[0]):
            axis = axis if is_text or _RELATION.search(column.word) else None
        is_named = column.step == "key" or _THING.fullmatch(column.word)
        is_sure = is_text or is_named or (is_evident and not is_inside)
        if axis and (is_sure or self._is_bounded(column, axis)):
            axis.references.append(column)
            axis.first = self._first(axis, axis.references)
        elif is_evident or (column.nearest_list and all(type(v) is str for v in values)):
            twins = (c for c in self._ends(column) if c is not column)
            known = [axis for twin in twins for axis in axes if twin in axis.references]
            axis = known[0] if known and not (known[0].lists or known[0].counts) else Axis()
            axis.references.append(column)
            axis.first = int(all(0 not in v for c in axis.references for v in self._values[c]))
            axes += [axis] if axis not in axes else []

    def _fits(self, column: Column, axis: Axis) -> bool:
        """Whether its values are labels of the axis, if need be with the numbers from 1."""
        if not (axis.lists or axis.counts) or column is axis.key:
            return False
        if column.nearest_list in self._weighted.intersection(axis.lists):
            return False
        if {type(v) for each in self._values[column] for v in each} & {bool, float}:
            return False
        trial = Axis(axis.lists, axis.counts, axis.key)
        columns = [*axis.references, column]
        trial.first = self._first(axis, columns)
        return all(
            set(trial.labels(tree)).issuperset(self._values[each][i])
            for each in columns
            for i, tree in enumerate(self._trees)
        )

    def _first(self, axis: Axis, references: list[Column]) -> int:
        """1 if some reference is as large as the number of things."""
        lengths = list(map(axis.length, self._trees))
        pairs = (pair for c in references for pair in zip(lengths, self._values[c], strict=True))
        return int(any(length in values for length, values in pairs))

    def _evidently_refers(self, column: Column, list_is_alone: bool) -> bool:
        values = [value for each in self._values[column] for value in each]
        if column.nearest_list is None or not all(_is_label(value) for value in values):
            return False
        if (ends := self._ends(column)) or column.step == "*":
            if _RELATION.search(column.word) and len(set(values)) > 1 - bool(ends):
                return column.step != "*" or not set(values) <= {0, 1} or not list_is_alone
            if column.nearest_list.is_keyed and ends:
                return True
        is_in_table = column.nearest_list.nearest_list and column.step == "*"
        is_ragged = len({len(each) for each in self._values[column.nearest_list][0]}) > 1
        if is_in_table and not is_ragged:
            return False
        if ends:
            pairs = list(zip(*(self._values[end][0] for end in ends), strict=False))
            return any(0 in pair for pair in pairs) and all(u != v for u, v in pairs)
        spread = 2 * len(set(values))
        is_dense = all(type(v) is not int or v < spread for v in values)
        if not ((column.nearest_list.nearest_list and is_dense) or self._has_things_for(column)):
            return False
        is_free = list_is_alone or is_ragged or column.nearest_list.is_keyed
        return is_free and 0 in values and self._is_distinct(column) and not self._is_key(column)

    def _has_things_for(self, column: Column, but: Collection[Column] = ()) -> bool:
        """Whether another list or a count is large enough for all its values."""
        others = (
            c for c in self._columns if c.kind == "list" and c not in (column.nearest_list, *but)
        )
        lengths = [len(each) for c in others for each in self._values[c][0][:1]]
        counts = filter(self._is_lone_integer, self._atoms)
        lengths += [self._values[c][0][0] for c in counts if _is_countable(c)]
        return all(type(v) is int and v < max(lengths, default=0) for v in self._values[column][0])

    def _ends(self, column: Column) -> list[Column]:
        """The first two fields of a record, if this is one of them and they look like an edge."""
        siblings = column.parent.children[:2] if column.parent else []
        if len(siblings) < 2 or column not in siblings or column.step in ("key", "value"):
            return []
        if column.parent and column.parent.step == "data":  # two attributes of a graph's edge
            return []
        u, v = (
            {value for each in self._values[c] for value in each if _is_label(value)}
            for c in siblings
        )
        if not (u and v) or set(map(type, u)) != set(map(type, v)):
            return []
        is_numbered = all(type(value) is int for value in u | v)
        is_named = any(_RELATION.search(each.step.lower()) for each in column.lineage)
        may_be_end = bool(_END.fullmatch(siblings[0].step.lower()))  # unlike a release date
        in_one_range = not is_numbered or (may_be_end and max(u | v) < 2 * len(u | v))
        return siblings if is_named or (in_one_range and not self._is_distinct(siblings[0])) else []

    def _fills_its_list(self, column: Column) -> bool:
        return bool(self._ends(column)) or self._is_distinct(column)

    def _is_key(self, column: Column) -> bool:
        values = self._values[column][0]
        is_outermost = column.nearest_list and not column.nearest_list.nearest_list
        if not (is_outermost and values and all(map(_is_label, values))):
            return False
        if column.nearest_list and len(values) < len(self._values[column.nearest_list][0][0]):
            return False
        if column.step == "key" and self._are_amounts(column):
            return False
        is_label = isinstance(values[0], str) or _LABEL.fullmatch(column.step.lower())
        return bool(is_label) and self._is_distinct(column) and not self._ends(column)

    def _are_amounts(self, keys: Column) -> bool:
        """Whether a dict's keys are scattered numbers that nothing refers to, such as widths."""
        values = set(self._values[keys][0])
        if any(type(v) is not int for v in values) or max(values) - min(values) < len(values):
            return False
        return not any(values >= {*self._values[c][0]} for c in self._atoms if c is not keys)

    def _is_distinct(self, column: Column) -> bool:
        return all(map(column.is_distinct, self._trees))

    def _is_lone_integer(self, column: Column) -> bool:
        values = self._values[column]
        return not column.nearest_list and all(each and type(each[0]) is int for each in values)

    def _is_bounded(self, column: Column, axis: Axis) -> bool:
        are_flags = {value for each in self._values[column] for value in each} <= {0, 1}
        return not are_flags and self._breaks(column, axis.length(self._trees[0]) + 1)

    def _breaks(self, column: Column, value: Any) -> bool:
        """Whether the first sample is refused with this in each of a few places. One may be
        special, as a depot is, or may happen to show a method's mistake."""
        number = len(self._values[column][0])
        for position in dict.fromkeys([number // 2, number // 4, number - 1]) if number else ():
            column.places(tree := copied(self._trees[0]))[position].put(value)
            if self._accepts(tree):
                return False
        return number > 0


def _lists_of_ends(axis: Axis, shared: Mapping[Column, Axis]) -> set[Column]:
    """Two lists of references along another axis, such as the tails and the heads of arcs."""
    lists = [c.lineage[0] for c in axis.references if len(c.lineage) == 2 and c.parent in shared]
    pairs = [{a, b} for a, b in combinations(lists, 2) if shared[a] is shared[b] is not axis]
    return pairs[0] if len(pairs) == 1 else set()


def _is_countable(column: Column) -> bool:
    return any(words.fullmatch(column.step.lower()) for words in (_COUNT, _PLURAL))


def _is_simple(value: Any) -> bool:
    is_tuple = isinstance(value, tuple) and all(map(_is_simple, value))
    return is_tuple or isinstance(value, str | int | float)


def _is_label(value: Any) -> bool:
    return (
        value >= 0
        if type(value) is int
        else _is_simple(value) and not isinstance(value, int | float)
    )
