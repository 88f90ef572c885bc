"""That a model rejects some values, if its helpers are chosen by a rule.

A model accepts values of the shared variables if any values of its helpers go with them. So any
rule for choosing those is sound in a proof that it does, and a better rule only finds more proofs.
Here each helper in turn is as near to a preferred value as the constraints on earlier ones allow.
A helper that is defined by other variables thus gets its one value.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ortools.sat.python.cp_model import Domain, FlatIntExpr

from formulations.analysis.cpsat.logic import Logic
from formulations.analysis.cpsat.parts import Part
from formulations.analysis.cpsat.terms import Terms, Value


def require_rejection(
    terms: Terms, part: Part, shared: Mapping[int, Value], preferred: Mapping[int, int]
) -> None:
    """Both maps are by the index of a variable in `part`."""
    proto, values = part.traced.model.proto, dict(shared)
    logic = Logic(terms, proto, values)
    domains = [Domain.from_flat_intervals(list(each.domain)) for each in proto.variables]
    truths = [terms.within(value, domains[index]) for index, value in shared.items()]
    for index, value in shared.items():  # or a literal might be neither 0 nor 1
        if domains[index].is_included_in(Domain(0, 1)):
            values[index] = _nearest(terms, value, [0], [1])
    literals = {index for each in proto.constraints for index in each.enforcement_literal}
    for helper, rows in _in_order(part, set(range(len(domains))) - shared.keys()):
        low, high = domains[helper].min(), domains[helper].max()
        liked = preferred.get(helper, high if helper in literals else low)
        if high - low <= 1:
            values[helper] = liked
            is_allowed = terms.all(map(logic.holds, rows))
            values[helper] = liked * is_allowed + (low + high - liked) * (1 - is_allowed)
        else:
            values[helper] = unknown = terms.new(low, high)
            values[helper] = _solved_for(unknown, liked, terms, logic, rows)
        truths.append(terms.within(terms.affine(values[helper]), domains[helper]))
    truths += map(logic.holds, range(len(part.constraints)))
    terms.model.add(sum(truths) < len(truths))


def _solved_for(unknown: Value, liked: int, terms: Terms, logic: Logic, rows: list[int]) -> Value:
    lows, highs = [], []
    for row in rows:
        expression, domain = logic.equation(row) or (0, None)
        flat = FlatIntExpr(expression + 0 * unknown)
        weights = dict(zip((each.index for each in flat.vars), flat.coeffs, strict=True))
        if domain is None or not (weight := weights.get(unknown.index)):
            continue
        if weight < 0:
            expression, domain, weight = -expression, domain.negation(), -weight
        rest, is_enforced = expression - weight * unknown, logic.enforced(row)
        if domain.size() == 1 and terms.bounds(is_enforced) == (1, 1):
            return terms.floor(domain.min() - rest, weight)
        least, most = terms.bounds(expression)
        if domain.min() > least and liked < unknown.domain.max():
            bound = -terms.floor(rest - domain.min(), weight)
            lows.append(terms.choose(is_enforced, bound, unknown.domain.min()))
        if domain.max() < most and liked > unknown.domain.min():
            bound = terms.floor(domain.max() - rest, weight)
            highs.append(terms.choose(is_enforced, bound, unknown.domain.max()))
    return _nearest(terms, liked, lows, highs)


def _nearest(terms: Terms, value: Value, lows: list[Value], highs: list[Value]) -> Value:
    return terms.min([terms.max([value, *lows]), *highs])


def _in_order(part: Part, helpers: set[int]) -> Iterator[tuple[int, list[int]]]:
    """Each helper, with the constraints in which it is the last. Those that an equation defines
    come first, then those with a conditional constraint, and then the first that was made."""
    constraints = part.traced.model.proto.constraints
    waiting = [part.reads(row) & helpers for row in range(len(part.constraints))]
    rows_of, queue = defaultdict(list), [(2, helper) for helper in sorted(helpers)]

    def offer(row: int) -> None:
        if len(waiting[row]) == 1:
            each = constraints[row]
            is_equation = each.has_linear() and len(set(each.linear.domain)) == 1
            is_equation |= "target {" in part.constraints[row] or each.has_interval()
            rank = 1 if len(each.enforcement_literal) else 0 if is_equation else 2
            heapq.heappush(queue, (rank, min(waiting[row])))

    for row, its_helpers in enumerate(waiting):
        offer(row)
        for helper in its_helpers:
            rows_of[helper].append(row)
    while queue:
        if (helper := heapq.heappop(queue)[1]) in helpers:
            helpers.remove(helper)
            yield helper, [row for row in rows_of[helper] if len(waiting[row]) == 1]
            for row in rows_of[helper]:
                waiting[row].remove(helper)
                offer(row)
