"""Whether a constraint holds, as a truth in another model, so that it can be negated.

For a circuit, and for a kind that is not known here, the solver may also pretend that it fails.
That can cost a proof, and never gives a false one.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product
from typing import Any

from ortools.sat.python.cp_model import INT_MAX, Domain, LinearExpr

from formulations.analysis.cpsat.terms import Terms, Value

_ZERO = Domain(0, 0)
_FUNCTIONS = ("lin_max", "int_prod", "int_div", "int_mod")


class Logic:
    """The constraints of `proto`, with `values` in the place of its variables."""

    def __init__(self, terms: Terms, proto: Any, values: Mapping[int, Value]) -> None:
        self._terms, self._constraints, self._values = terms, proto.constraints, values

    def holds(self, index: int) -> Value:
        constraint = self._constraints[index]
        if equation := self.equation(index):
            is_met = self._terms.within(self._terms.affine(equation[0]), equation[1])
            conditions: Iterable[Value] = [is_met, *self._sides(constraint)]
        else:
            conditions = self._conditions(constraint)
        return self._terms.any([1 - self.enforced(index), self._terms.all(conditions)])

    def restate(self, indices: Iterable[int]) -> None:
        """Require these constraints in plain terms, which those of another model can share."""
        for index in indices:
            self._terms.model.add(self.holds(index) == 1)

    def enforced(self, index: int) -> Value:
        return self._terms.all(self._literals(self._constraints[index].enforcement_literal))

    def equation(self, index: int) -> tuple[Value, Domain] | None:
        """An expression and the values that it may take, for a constraint that has this form."""
        constraint, terms = self._constraints[index], self._terms
        if constraint.has_linear():
            domain = Domain.from_flat_intervals(list(constraint.linear.domain))
            return self._sum(constraint.linear), domain
        if constraint.has_interval():
            _, start, size, end = self._interval(index)
            return start + size - end, _ZERO
        if constraint.has_element() and len(constraint.element.exprs):
            options = self._all(constraint.element.exprs)
            position = self._one(constraint.element.linear_index)
            position = terms.affine(terms.min([terms.max([position, 0]), len(options) - 1]))
            result = terms.new(*(end for option in options for end in terms.bounds(option)))
            terms.model.add_element(position, list(map(terms.affine, options)), result)
            return self._one(constraint.element.linear_target) - result, _ZERO
        for kind in (kind for kind in _FUNCTIONS if getattr(constraint, f"has_{kind}")()):
            if arguments := self._all((body := getattr(constraint, kind)).exprs):
                return self._one(body.target) - self._function(kind, arguments), _ZERO
        return None

    def _function(self, kind: str, arguments: list[Value]) -> Value:
        terms = self._terms
        if kind == "lin_max":
            return terms.max(arguments)
        sizes = [max(map(abs, terms.bounds(each))) for each in arguments]
        most = math.prod(sizes) if kind == "int_prod" else sizes[0]
        result, arguments = terms.new(-most, most), list(map(terms.affine, arguments))
        operation = {"int_prod": "multiplication", "int_div": "division", "int_mod": "modulo"}[kind]
        getattr(terms.model, f"add_{operation}_equality")(result, *arguments)
        return result

    def _sides(self, constraint: Any) -> Iterator[Value]:
        """What it asks for beside its equation."""
        if constraint.has_interval():
            yield self._terms.at_most(0, self._one(constraint.interval.size))
        elif constraint.has_element():
            positions = Domain(0, len(constraint.element.exprs) - 1)
            yield self._terms.within(self._one(constraint.element.linear_index), positions)

    def _conditions(self, constraint: Any) -> Iterable[Value]:
        for kind in ("bool_or", "bool_and", "bool_xor", "at_most_one", "exactly_one"):
            if getattr(constraint, f"has_{kind}")():
                truths = self._literals(getattr(constraint, kind).literals)
                counts = {
                    "bool_or": Domain(1, INT_MAX),
                    "bool_and": Domain(len(truths), INT_MAX),
                    "bool_xor": Domain.from_values(range(1, len(truths) + 1, 2)),
                    "at_most_one": Domain(0, 1),
                    "exactly_one": Domain(1, 1),
                }
                return [self._terms.within(sum(truths), counts[kind])]
        for kind, conditions in _GLOBAL.items():
            if getattr(constraint, f"has_{kind}")():
                return conditions(self, self._terms, getattr(constraint, kind))
        return [self._terms.new(0, 1)]

    def _all_diff(self, terms: Terms, body: Any) -> Iterator[Value]:
        return (1 - terms.equal(*pair) for pair in combinations(self._all(body.exprs), 2))

    def _table(self, terms: Terms, body: Any) -> Iterator[Value]:
        values, cells = self._all(body.exprs), list(body.values)
        rows = (cells[i : i + len(values)] for i in range(0, len(cells), len(values)))
        is_listed = terms.any(terms.all(map(terms.equal, values, row)) for row in rows)
        yield 1 - is_listed if body.negated else is_listed

    def _automaton(self, terms: Terms, body: Any) -> Iterator[Value]:
        moves = list(
            zip(body.transition_tail, body.transition_label, body.transition_head, strict=True)
        )
        reached = {body.starting_state: 1}
        for value in self._all(body.exprs):
            ways = defaultdict(list)
            for tail, label, head in moves:
                ways[head].append(terms.all([reached.get(tail, 0), terms.equal(value, label)]))
            reached = {state: terms.any(each) for state, each in ways.items()}
        yield terms.any(reached.get(state, 0) for state in body.final_states)

    def _inverse(self, terms: Terms, body: Any) -> Iterator[Value]:
        direct, inverse = ([self._values[i] for i in f] for f in (body.f_direct, body.f_inverse))
        for i, value in enumerate(direct):
            pairs = ([terms.equal(value, j), terms.equal(b, i)] for j, b in enumerate(inverse))
            yield terms.any(map(terms.all, pairs))

    def _no_overlap(self, terms: Terms, body: Any) -> Iterator[Value]:
        return (terms.any(self._apart(*pair)) for pair in combinations(body.intervals, 2))

    def _no_overlap_2d(self, terms: Terms, body: Any) -> Iterator[Value]:
        boxes = zip(body.x_intervals, body.y_intervals, strict=True)
        for (x, y), (other_x, other_y) in combinations(boxes, 2):
            yield terms.any([*self._apart(x, other_x), *self._apart(y, other_y)])

    def _cumulative(self, terms: Terms, body: Any) -> Iterator[Value]:
        tasks = list(zip(map(self._interval, body.intervals), self._all(body.demands), strict=True))
        yield terms.at_most(0, capacity := self._one(body.capacity))
        for (_, time, _, _), demand in tasks:
            load = 0
            for (is_present, start, _, end), other in tasks:
                runs = [is_present, terms.at_most(start, time), terms.at_most(time + 1, end)]
                load += terms.choose(terms.all(runs), other, 0)
            yield from (terms.at_most(0, demand), terms.at_most(load, capacity))

    def _reservoir(self, terms: Terms, body: Any) -> Iterator[Value]:
        times = self._all(body.time_exprs)
        active = self._literals(body.active_literals) or [1] * len(times)
        events = list(zip(times, self._all(body.level_changes), active, strict=True))
        for now in times:
            past = ((terms.all([on, terms.at_most(t, now)]), change) for t, change, on in events)
            level = sum(terms.choose(*event, 0) for event in past)
            yield terms.within(level, Domain(body.min_level, body.max_level))

    def _circuit(self, terms: Terms, body: Any) -> Iterator[Value]:
        """One arc in and one out at each node. No set of nodes that is `inside` has a subtour."""
        arcs = list(zip(body.tails, body.heads, self._literals(body.literals), strict=True))
        inside = {node: terms.new(0, 1) for node in {*body.tails, *body.heads}}
        for node, end in product(inside, (0, 1)):
            yield terms.equal(sum(arc[2] for arc in arcs if arc[end] == node), 1)
        steps = [(inside[tail], inside[head], used) for tail, head, used in arcs if tail != head]
        within = terms.any(terms.all([tail, used]) for tail, _, used in steps)
        without = terms.any(terms.all([1 - tail, used]) for tail, _, used in steps)
        leaves = terms.any(terms.all([tail, 1 - head, used]) for tail, head, used in steps)
        yield terms.any([1 - within, 1 - without, leaves])

    def _apart(self, first: int, second: int) -> list[Value]:
        (a, a_start, _, a_end), (b, b_start, _, b_end) = map(self._interval, (first, second))
        before = self._terms.at_most
        return [1 - a, 1 - b, before(a_end, b_start), before(b_end, a_start)]

    def _interval(self, index: int) -> list[Value]:
        body = self._constraints[index].interval
        return [self.enforced(index), *self._all([body.start, body.size, body.end])]

    def _literals(self, indices: Iterable[int]) -> list[Value]:
        return [self._values[i] if i >= 0 else 1 - self._values[~i] for i in indices]

    def _sum(self, linear: Any) -> Value:
        return LinearExpr.weighted_sum([self._values[i] for i in linear.vars], list(linear.coeffs))

    def _one(self, expression: Any) -> Value:
        return self._sum(expression) + expression.offset

    def _all(self, expressions: Iterable[Any]) -> list[Value]:
        return list(map(self._one, expressions))


_GLOBAL = {
    "all_diff": Logic._all_diff,
    "table": Logic._table,
    "automaton": Logic._automaton,
    "inverse": Logic._inverse,
    "no_overlap": Logic._no_overlap,
    "no_overlap_2d": Logic._no_overlap_2d,
    "cumulative": Logic._cumulative,
    "reservoir": Logic._reservoir,
    "circuit": Logic._circuit,
}
