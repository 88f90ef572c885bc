"""Two models side by side, each with the remainder that is left when equal constraints cancel."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from formulations.analysis.cpsat.parts import Copy, Part, uncancelled
from formulations.analysis.difference.objective import Objective
from formulations.analysis.difference.rejected import Judge


@dataclass(frozen=True)
class Side:
    """A solution of the other model is one of this model if the `remainder` accepts it."""

    whole: Part
    objective: Objective
    shared: set[int]  # ids
    rows: list[int]  # the constraints that the other lacks
    changed: list[int]  # the shared variables whose domain is another there
    involved: set[int]  # the shared ids that either remainder needs

    def remainder(self, more: Iterable[int] = ()) -> Part:
        """With the variables of `more` ids."""
        index_of = self.whole.index_of
        own = [index_of[number] for number in index_of.keys() - self.shared]
        others = [index_of[number] for number in index_of.keys() & {*self.involved, *more}]
        return self.whole.remainder(self.rows, [*self.changed, *own], others)

    def pieces(self) -> list["Side"]:
        """They share no helper, so it accepts a solution if each of them does. The constraints of
        one line stay together, and so do all those that have no helper."""
        if self.shared.issuperset(self.whole.ids):
            return [self]
        from networkx.utils import UnionFind

        whole, linked = self.whole, UnionFind()
        lines = (each for each in whole.traced.groups.items() if each[0].kind == "constraint")
        line_of = {row: line for line, rows in lines for row in rows}
        ties = {}
        for row in self.rows:
            helpers = [index for index in whole.reads(row) if whole.ids[index] not in self.shared]
            ties[row] = line_of.get(row) if helpers else None
            linked.union(ties[row], *helpers)
        pieces: dict[object, list[int]] = {linked[None]: []}
        for row in self.rows:
            pieces.setdefault(linked[ties[row]], []).append(row)
        return [replace(self, rows=rows) for rows in pieces.values()]

    def judge(self, rest: Part, rival: Part, copy: Copy) -> Judge:
        """From both remainders, and a solution of the other model."""
        links = {i: copy[n] for i, n in enumerate(rest.ids) if n in self.shared}
        return Judge(rest, links, rival, {i: copy[n] for i, n in enumerate(rival.ids)})


def sides(old: Part, new: Part) -> list[Side]:
    shared = old.index_of.keys() & new.index_of.keys()
    left = [(part, *each) for part, each in zip((old, new), uncancelled(old, new), strict=True)]
    involved = shared & {
        part.ids[index]
        for part, rows, changed in left
        for index in set(changed).union(*map(part.reads, rows))
    }
    return [Side(p, Objective.of(p), shared, rows, changed, involved) for p, rows, changed in left]
