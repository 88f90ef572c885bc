"""What all the samples have in common, and a model of them may therefore rely on."""

from collections.abc import Sequence
from itertools import chain

from problems.schema.axes import Axis
from problems.schema.columns import Column, Tree
from problems.schema.regularities import relations, shapes
from problems.schema.regularities.evidence import Evidence
from problems.schema.regularities.numbers import Numbers


class Regularities:
    def __init__(
        self, root: Column, axes: Sequence[Axis], trees: Sequence[Tree], accepts: shapes.Accepts
    ) -> None:
        samples = Evidence(root, axes, trees)
        numbers = Numbers(samples)
        self.numbers, self.free_places, self.pairs = (
            numbers.columns,
            numbers.free_places,
            samples.pairs,
        )
        candidates = chain(
            shapes.candidates(samples, numbers.columns, accepts),
            numbers.candidates(),
            relations.candidates(samples),
        )
        found = (each for each in candidates if all(map(each.holds, trees)))
        self.found = [each._replace(sure=each.sure or samples.are_many) for each in found]
