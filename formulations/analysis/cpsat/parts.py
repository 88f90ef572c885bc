"""CP-SAT models, and parts of them, as text: it shows all kinds of constraint alike, and is
several times as quick to read as the objects are."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ortools.sat.python.cp_model import CpModel

from formulations.analysis.traced import TracedModel
from formulations.engines.cpsat.session import new_model

Copy = Mapping[int, int]  # of a model within a larger one: from the id of a variable to its index
_VARIABLE = re.compile(r"((?:vars|literals?|f_direct|f_inverse): )(-?\d+)")
_INTERVAL = re.compile(r"(intervals: )(\d+)")
_NAME = re.compile(r"\n  name: .*")
_UNORDERED = re.compile(r"\n  (linear|bool_\w+|at_most_one|exactly_one|no_overlap) {")


@dataclass(frozen=True)
class Part:
    """`ids` has a number for each variable. It is the same in two models that share it."""

    traced: TracedModel
    variables: Sequence[str]
    constraints: Sequence[str]
    ids: Sequence[int]

    @classmethod
    def of(cls, traced: TracedModel) -> Part:
        text = _NAME.sub("", str(traced.model.proto))
        blocks = text.replace("\n}\n", "\n}\0").split("\0")
        variables, constraints = traced.engine.size(traced.model)
        return cls(traced, blocks[:variables], blocks[variables:][:constraints], range(variables))

    @cached_property
    def index_of(self) -> dict[int, int]:
        return {number: index for index, number in enumerate(self.ids)}

    def intervals(self, constraint: int) -> list[int]:
        return [int(index) for _, index in _INTERVAL.findall(self.constraints[constraint])]

    def reads(self, constraint: int) -> set[int]:
        """Its variables, with those of its intervals."""
        text = "".join(self.constraints[i] for i in [constraint, *self.intervals(constraint)])
        return {max(int(index), ~int(index)) for _, index in _VARIABLE.findall(text)}

    def remainder(self, constraints: list[int], domains: list[int], others: list[int]) -> Part:
        """A small model of these constraints and variables, and of what they refer to. It keeps
        the lines of `constraints` and of `domains`."""
        rows = sorted({i for row in constraints for i in [row, *self.intervals(row)]})
        columns = sorted({*domains, *others}.union(*map(self.reads, rows)))
        row_of, column_of = ({old: new for new, old in enumerate(each)} for each in (rows, columns))
        declared = [self.variables[index] for index in columns]
        texts = [
            _renumbered(self.constraints[i], column_of.__getitem__, row_of.__getitem__)
            for i in rows
        ]
        _append(model := new_model(), [*declared, *texts])
        ends = {i: self.traced.engine.domain(model, column_of[i]) for i in domains}
        ranges = {i: column_of[i] for i, (low, high) in ends.items() if high - low > 1}
        own_rows, groups = {i: row_of[i] for i in constraints}, {}
        for group, members in self.traced.groups.items():
            place = own_rows if group.kind == "constraint" else ranges  # a literal has no bounds
            if kept := {place[index]: members[index] for index in members.keys() & place.keys()}:
                groups[group] = kept
        traced = TracedModel(self.traced.engine, model, groups)
        return Part(traced, declared, texts, [self.ids[index] for index in columns])

    def add_to(self, model: CpModel, known: Copy) -> dict[int, int]:
        """Add a copy, whose variables equal those that are `known`."""
        columns, rows = self.traced.engine.size(model)
        texts = (_renumbered(text, columns.__add__, rows.__add__) for text in self.constraints)
        _append(model, [*self.variables, *texts])
        added = {number: columns + index for number, index in self.index_of.items()}
        variable = model.get_int_var_from_proto_index
        for number in sorted(added.keys() & known.keys()):
            model.add(variable(added[number]) == variable(known[number]))
        return added


def uncancelled(old: Part, new: Part) -> list[tuple[list[int], list[int]]]:
    """For each: the constraints that the other lacks, and the variables with another domain."""
    intervals: dict[Hashable, int] = {}
    texts = [_common_texts(part, intervals) for part in (old, new)]
    equal = set(texts[0]) & set(texts[1])
    forms = [{i: _sorted(t) for i, t in enumerate(each) if t not in equal} for each in texts]
    alike = set(forms[0].values()) & set(forms[1].values())
    shared = old.index_of.keys() & new.index_of.keys()
    changed = [
        n for n in shared if old.variables[old.index_of[n]] != new.variables[new.index_of[n]]
    ]
    return [
        ([i for i in each if each[i] not in alike], [part.index_of[n] for n in changed])
        for part, each in zip((old, new), forms, strict=True)
    ]


def _common_texts(part: Part, intervals: dict[Hashable, int]) -> list[str]:
    """In the numbers that both models use. Equal intervals have one number."""
    texts = list(part.constraints)
    if any(index != number for index, number in enumerate(part.ids)):
        texts = [_renumbered(text, part.ids.__getitem__, int) for text in texts]

    def interval(index: int) -> int:
        return intervals.setdefault(texts[index], len(intervals))

    return [_renumbered(text, int, interval) if "intervals" in text else text for text in texts]


def _sorted(text: str) -> Hashable:
    """Without the order of terms or literals, where that means nothing."""
    if not _UNORDERED.search(text):
        return text
    lines = text.split("\n")
    terms = ([line for line in lines if field in line] for field in ("vars:", "coeffs:"))
    return *sorted(lines), *sorted(zip(*terms, strict=True))


def _renumbered(text: str, variable: Callable[[int], int], interval: Callable[[int], int]) -> str:
    def literal(found: re.Match[str]) -> str:
        index = int(found[2])
        return f"{found[1]}{variable(index) if index >= 0 else ~variable(~index)}"

    text = _INTERVAL.sub(lambda found: f"{found[1]}{interval(int(found[2]))}", text)
    return _VARIABLE.sub(literal, text)


def _append(model: CpModel, blocks: Iterable[str]) -> None:
    addition = new_model().proto
    if not addition.parse_text_format("\n".join(blocks)):
        raise RuntimeError("CP-SAT cannot read its own text form")
    model.proto.merge_from(addition)
