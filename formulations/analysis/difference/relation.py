"""How NEW's solutions stand to OLD's, on the variables that the two share."""

import math
from collections.abc import Mapping
from dataclasses import replace

from formulations.analysis.cpsat.parts import Part
from formulations.analysis.difference.comparison import Comparison, LostOptimum, Rejection
from formulations.analysis.difference.matching import label, line_of, match
from formulations.analysis.difference.ranking import Ranking
from formulations.analysis.difference.rejected import Finding, is_proved_at_once, rejected
from formulations.analysis.difference.sides import Side, sides
from formulations.analysis.traced import Group, TracedModel, minimal, share
from problems import Budget, InputError

_EXPLAINING_SECONDS = 5.0
_FEWEST_TRIED = 20  # solutions, for a relation that is not proved
_TOO_SHORT = "the time was too short to tell whether"
_SAME_NAMES = "to compare solutions, use the same names in both"
_DIGITS = 12  # to which two optima with fractions must agree


class Pair:
    """Two models, with their variables matched and their equal constraints cancelled."""

    def __init__(self, old: Part, new: Part) -> None:
        old, new = (replace(part, traced=part.traced.confirming()) for part in (old, new))
        self._matching = matching = match(old, new)
        self.sides = sides(old, matching.numbered(old, new))
        self._renamed = None  # as if the helpers had only got other names
        if 0 < len(matching.helpers[0]) == len(matching.helpers[1]):
            self._renamed = sides(old, matching.numbered(old, new, with_helpers=True))

    def differing_lines(self) -> list[list[Group]]:
        """In each model, those that made something that the other lacks."""
        found = []
        for side, own in zip(self.sides, self._matching.helpers, strict=True):
            rows, groups = set(side.rows), side.whole.traced.groups.items()
            lines = [
                g for g, made in groups if g.kind == "constraint" and not rows.isdisjoint(made)
            ]
            variables: list[int | None] = [*side.changed, *own]
            if self.sides[0].objective != self.sides[1].objective:
                variables.append(None)
            found.append([line for each in variables for line in line_of(side.whole, each)] + lines)
        return found

    def differs_only_in_edited_lines(self) -> bool:
        texts = [{group.text for group in side.whole.traced.groups} for side in self.sides]
        pairs = zip(self.differing_lines(), reversed(texts), strict=True)
        return not any(line.text in others for lines, others in pairs for line in lines)

    def compare(self, budget: Budget, prunes: bool, explains: bool = True) -> Comparison:
        """Unless it `explains`, a difference comes without its values and lines."""
        matching = self._matching
        helpers = [
            [name or label(side.whole, index, name) for index, name in own.items()]
            for side, own in zip(self.sides, matching.helpers, strict=True)
        ]
        found = Comparison(prunes, list(matching.names.values()), matching.by_order, helpers)
        if matching.names:
            found = self._by_solutions(found, budget, explains)
        elif not matching.doubt:
            found = self._by_optima(found, budget)
        if prunes and found.relation == "subset":
            found = _pruned(found, self.sides[0], self.sides[1], budget)
        if matching.doubt and not found.fails:
            raise InputError(f"{matching.doubt}; give each variable a name of its own")
        return replace(found, proved=False) if matching.doubt else found

    def _by_optima(self, found: Comparison, budget: Budget) -> Comparison:
        optima: list[float | None] = []
        for side, parts in zip(self.sides, (2, 1), strict=True):
            response = side.objective.optimising(side.whole).solve(share(budget, parts))
            if response.status not in ("optimal", "infeasible"):
                return replace(found, undecided=f"{_TOO_SHORT} their optima are equal")
            value = (
                side.objective.value(side.whole.index_of, response) if response.is_solved else None
            )
            optima.append(float(f"{value:.{_DIGITS}g}") if isinstance(value, float) else value)
        if optima[0] == optima[1]:
            return replace(found, optima=optima, undecided=f"the optima are equal; {_SAME_NAMES}")
        return replace(found, optima=optima, proved=True)

    def _by_solutions(self, found: Comparison, budget: Budget, explains: bool) -> Comparison:
        old, new = self.sides
        renamed = [self._is_inside_if_renamed(i, budget) for i in (0, 1)]
        findings, rejections = {}, []
        for i, question in enumerate(["NEW loses solutions", "NEW gains solutions"]):
            source, other = self.sides[i], self.sides[1 - i]
            finding = Finding() if renamed[i] else _outside(source, other, share(budget, 3 - i))
            time = share(budget, 4).within(_EXPLAINING_SECONDS if explains else 0)
            rejections.append(_rejection(finding, source, other, self._matching.names, time))
            findings[question] = finding
        found = replace(found, lost=rejections[0], gained=rejections[1])
        ranked = self._renamed if self._renamed and all(renamed) else self.sides
        if not (all(rejections) or ranked[0].objective.is_multiple_of(ranked[1].objective)):
            pair, finding = Ranking(old, new, self._matching.names).misranked(share(budget, 2))
            findings["the objectives rank alike"] = finding
            found = replace(found, misranking=pair)
        tried = sum(each.tried for each in findings.values())
        open_ones = {question: each for question, each in findings.items() if not each.is_certain}
        doubts = [
            f"{_TOO_SHORT} {q}" for q, each in open_ones.items() if each.tried < _FEWEST_TRIED
        ]
        is_only_renamed = renamed[1] and (renamed[0] or found.prunes)
        if not (found.fails or is_only_renamed) and self._seems_renamed():
            doubts.append(f"most variables seem to be renamed; {_SAME_NAMES}")
        return replace(
            found,
            is_rescaled=ranked[0].objective[:3] != ranked[1].objective[:3],
            proved=found.relation == "different" or not (open_ones or doubts),
            tried=tried,
            undecided=next(iter(doubts), ""),
        )

    def _seems_renamed(self) -> bool:
        """Then the variables that matter are unmatched, and are no helpers."""
        names, fewest = self._matching.names, min(map(len, self._matching.helpers))
        is_objective = len(names) == 1 and names.keys() == self.sides[0].objective.weights.keys()
        return fewest > len(names) and (is_objective or self._renamed is not None)

    def _is_inside_if_renamed(self, i: int, budget: Budget) -> bool:
        both = self._renamed
        return both is not None and _is_plainly_inside(both[i], both[1 - i], budget)


def _is_plainly_inside(source: Side, other: Side, budget: Budget) -> bool:
    """By the remainders alone."""
    if not (other.rows or other.changed):
        return True
    own = source.remainder()
    judge = other.judge(other.remainder(), own, own.index_of)
    return is_proved_at_once(own.traced, judge, share(budget, 10))


def _outside(source: Side, other: Side, budget: Budget) -> Finding:
    """A solution of `source` that the other rejects."""
    is_little_left = 2 * len(source.rows) < len(source.whole.constraints)
    if (is_little_left or not other.rows) and _is_plainly_inside(source, other, budget):
        return Finding()
    # False alarms from one piece, whose helpers follow no rule, must not hide another's true one.
    rival, pieces, tried = source.remainder(), other.pieces(), []
    for done, piece in enumerate(pieces):
        judge = piece.judge(piece.remainder(), rival, source.whole.index_of)
        found = rejected(source.whole.traced, [judge], share(budget, min(3, len(pieces) - done)))
        if found.solution:
            return found
        if not found.is_certain:
            tried.append(found.tried)
    return Finding(None, not tried, min(tried, default=0))


def _rejection(
    finding: Finding, source: Side, other: Side, names: Mapping[int, str], budget: Budget
) -> Rejection | None:
    if finding.solution is None:
        return None
    whole, rest = other.whole, other.remainder()
    values = {n: finding.solution.at(source.whole.index_of[n]) for n in names if n in rest.index_of}
    for index in other.changed:
        number, variable = whole.ids[index], whole.traced.model.get_int_var_from_proto_index(index)
        if not variable.domain.contains(values[number]):
            return Rejection({names[number]: values[number]}, line_of(whole, index))

    def held(numbers: list[int], model: TracedModel) -> TracedModel:
        return model.given(fixed={rest.index_of[n]: values[n] for n in numbers})

    lines = held(list(values), rest.traced).core(share(budget, 2))
    needed = minimal(
        list(reversed(values)),  # the variables that were made first tell a reader the most
        lambda kept, time: held(kept, rest.traced.only(lines)).solve(time).status == "infeasible",
        budget,
    )
    return Rejection({names[n]: values[n] for n in reversed(needed)}, lines)


def _pruned(found: Comparison, old: Side, new: Side, budget: Budget) -> Comparison:
    """Whether one of OLD's best solutions is left."""
    objective = old.objective
    best = objective.optimising(old.whole).solve(share(budget, 2))
    unknown = replace(found, proved=False, undecided=f"{_TOO_SHORT} NEW keeps the optimum")
    if not best.is_solved:
        return unknown
    left, optimum = new.remainder(), objective.value(old.whole.index_of, best)
    model, copy = left.traced.model, old.whole.add_to(left.traced.model, left.index_of)
    ends = [left.traced.engine.domain(model, copy[n]) for n in objective.weights]
    rounding = 0 if objective.is_exact else int(sum(high - low for low, high in ends))
    least = sum(weight * best.solver.at(n) for n, weight in objective.weights.items())
    model.add((cost := objective.cost(model, copy)) <= least + rounding)
    model.minimize(cost)
    kept = left.traced.given(sense=1, optimises=not objective.is_exact).solve(share(budget, 2))
    if kept.status == "infeasible":
        lines = left.traced.core(budget.within(_EXPLAINING_SECONDS))
        return replace(found, lost_optimum=LostOptimum(optimum if ends else None, lines))
    if not (kept.is_solved and best.status == "optimal"):
        return unknown
    if objective.is_exact:
        return found
    if all(objective.weights.values()) and math.isclose(objective.value(copy, kept), optimum):
        return replace(found, proved=False)
    return replace(unknown, undecided="the objective's weights are too fine to compare the optima")
