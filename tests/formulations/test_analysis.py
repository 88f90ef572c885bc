"""Traced models, and the lines that are blamed when a model is too tight."""

import random
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations, product

import pandas as pd
import pytest

from compare.methods.plugins.user_code import is_users_file
from formulations.analysis.blame import fixes
from formulations.analysis.checked import CheckedModel
from formulations.analysis.cpsat.calls import CallTracer
from formulations.analysis.encoding import Encoding
from solvetwice import Budget, Domination, InvalidWitness, Problem, cpsat, crosscheck, mip
from tests.compare import coins
from tests.formulations.knapsacks import MODELS, Knapsack, knapsack, profits

each_engine = pytest.mark.parametrize("name", ["cpsat", "mip", "maxsat", "ortools"])


def traced(method, instance):
    return CheckedModel(method, instance, is_users_file).traced


def blamed(method, instance, witness):
    found = fixes(method, instance, Budget(60), witness, is_users_file)
    return found if isinstance(found, str) else {group.text for fix in found for group in fix}


def slips(lines):
    """Whether just the marked lines are blamed."""
    return isinstance(lines, set) and all(line.endswith("# slip") for line in lines)


@each_engine
def test_dropping_a_line_and_holding_the_cost_agree_with_brute_force(name):
    for seed in range(4):
        sack = knapsack(seed, 5)
        whole = traced(MODELS[name], sack)
        conflicts = [
            group for group in whole.groups if "take[b]" in group.text or "-b" in group.text
        ]
        free = whole.without(conflicts)
        truth = profits(Knapsack(sack.items, sack.capacity))
        assert free.given(optimises=True).solve(Budget()).value == -truth[0]
        assert whole.given(optimises=True).solve(Budget()).value == -profits(sack)[0]
        for profit in range(truth[0] - 3, truth[0] + 2):
            held = free.given(cost_range=(-profit, -profit))
            assert held.solve(Budget()).is_solved == (profit in truth)


@each_engine
def test_a_slip_is_traced_to_its_line(name):
    sack = Knapsack(((1, 2), (1, 2), (1, 2)), 2, frozenset({(0, 1), (1, 2)}))
    (line,) = blamed(MODELS[name].configure(slip=True), sack, (2, 0))
    assert line.endswith("# the slip")


def test_a_core_among_a_thousand_constraints_has_its_loop_variables():
    from ortools.sat.python.cp_model import CpModel

    def script():
        model = tracer.model = CpModel()
        x = [model.NewIntVar(0, 9, "") for _ in range(500)]
        for i in range(499):
            model.Add(x[i] <= x[i + 1] + (i != 400))
            model.Add(x[i] + x[i + 1] >= 1)
        model.Add(x[400] > x[401])

    engine = cpsat(lambda instance, model: None)
    with CallTracer(engine, is_users_file, note=lambda frame: frame.f_locals.get("i")) as tracer:
        script()
    whole = tracer.traced()
    singles = whole.only(whole.core(Budget(60))).split()
    step, last = singles.core(Budget(60))
    assert "i != 400" in step.text and singles.groups[step] == {800: 400}
    assert last.text == "model.Add(x[400] > x[401])"


@dataclass(frozen=True)
class Loads(Problem):
    """Each job on a machine of its own."""

    jobs: int
    optimises = False

    def check(self, witness):
        machines = witness.values() if isinstance(witness, dict) else witness
        if sorted(machines) != list(range(self.jobs)):
            raise InvalidWitness("not one job on each machine")


DECODERS = {
    "flat": lambda s, x: [m for row in x for m in range(3) if s.value(row[m])],
    "first": lambda s, x: [next(m for m in range(3) if s.value(row[m])) for row in x],
    "argmax": lambda s, x: tuple(max(range(3), key=lambda m: s.value(row[m])) for row in x),
    "dict": lambda s, x: {j: m for j, m in product(range(3), range(3)) if s.value(x[j][m])},
    "sum": lambda s, x: [s.Value(row[1] + 2 * row[2]) for row in x],
    "boolean_values": lambda s, x: [s.boolean_values(pd.Series(row)).idxmax() for row in x],
    "Values": lambda s, x: [s.Values(pd.Series(row)).idxmax() for row in x],
    "proto": lambda s, x: [list(s.response_proto.solution)[r[0].index :].index(1) for r in x],
}


@pytest.mark.parametrize("form", DECODERS)
def test_the_line_is_found_whatever_the_decoder(form):
    @cpsat
    def one_hot(loads, model):
        x = [[model.new_bool_var("") for _ in range(3)] for _ in range(3)]
        for row in (*x, *zip(*x, strict=True)):
            model.add_exactly_one(row)
        model.add(x[0][0] == 1)  # valid, but it rejects the witness
        model.add(sum(x[j][2] for j in range(3)) == 0)  # slip
        return lambda solver: DECODERS[form](solver, x)

    witness = dict(enumerate([2, 1, 0])) if form == "dict" else [2, 1, 0]
    assert slips(blamed(one_hot, Loads(3), witness))


def test_a_domain_and_a_count_are_found():
    @mip
    def numbered(loads, model):
        on = [model.new_int_var(1, 2, "") for _ in range(3)]  # slip
        for a, b in pairwise(on):
            model.add(a + 1 <= b)
        return lambda solver: [solver.value(machine) - 1 for machine in on]

    @cpsat
    def tallies(change, model):
        decode = coins.integers(change, model)
        model.add(model.get_int_var_from_proto_index(1) <= 20)  # slip
        return decode

    assert any(line.endswith("# slip") for line in blamed(numbered, Loads(3), [0, 1, 2]))
    assert slips(blamed(tallies, coins.Change((1, 3), 64), [3] * 21 + [1]))
    change = coins.Change((1, 3), 64)
    checked = CheckedModel(tallies, change, is_users_file)
    assert Encoding(checked).of([3, 1, 3, 3])[:2] == (
        {0: 1, 1: 3},
        True,
    )


@dataclass(frozen=True)
class Machine(Problem):
    lengths: tuple[int, ...]

    def check(self, starts):
        spans = sorted((s, s + length) for s, length in zip(starts, self.lengths, strict=True))
        if spans[0][0] < 0 or any(a[1] > b[0] for a, b in pairwise(spans)):
            raise InvalidWitness("an overlap")
        return spans[-1][1]


def test_a_wrong_interval_length_is_found():
    @cpsat
    def padded(machine, model):
        starts = [model.new_int_var(0, 99, "") for _ in machine.lengths]
        end, spans = model.new_int_var(0, 99, ""), []
        for start, length in zip(starts, machine.lengths, strict=True):
            spans.append(model.new_fixed_size_interval_var(start, length + 1, ""))  # slip
            model.add(start + length <= end)
        model.add_no_overlap(spans)  # slip
        model.minimize(end)
        return lambda solver: [solver.value(start) for start in starts]

    lines = blamed(padded, Machine((3, 1, 4, 1, 5, 2)), [0, 3, 4, 8, 9, 14])
    assert slips(lines) and len(lines) == 2


@dataclass(frozen=True)
class Tour(Problem):
    distance: tuple[tuple[int, ...], ...]

    def check(self, order):
        if sorted(order) != list(range(len(self.distance))):
            raise InvalidWitness("not every city once")
        return sum(self.distance[order[k - 1]][city] for k, city in enumerate(order))


@cpsat
def circuit(tour: Tour, model, *, banned=(0, 1)):
    cities = range(len(tour.distance))
    arc = {pair: model.new_bool_var("") for pair in permutations(cities, 2)}
    model.add_circuit([(i, j, used) for (i, j), used in arc.items()])
    model.add(sum(j * (arc[0, j] - arc[j, 0]) for j in cities[1:]) <= 0)
    model.add(arc[banned] + arc[banned[::-1]] == 0)  # slip
    model.minimize(sum(tour.distance[i][j] * used for (i, j), used in arc.items()))

    def decode(solver):
        after = dict.fromkeys(cities, 1) | {i: j for (i, j), x in arc.items() if solver.value(x)}
        order = [0]
        while after[order[-1]]:  # for ever, on much that is no tour
            order.append(after[order[-1]])
        return order

    return decode


def ring(seed):
    """Distances with just one best tour, and that tour."""
    order = [0, *random.Random(seed).sample(range(1, 6), 5)]
    short = {frozenset(pair) for pair in pairwise([*order, 0])}
    table = [[1 if frozenset((i, j)) in short else 5 for j in range(6)] for i in range(6)]
    return Tour(tuple(map(tuple, table))), order


def test_a_tour_gets_its_line_and_its_direction_does_not():
    tour, order = ring(0)
    for witness in (order, order[::-1]):
        assert slips(blamed(circuit.configure(banned=(order[2], order[3])), tour, witness))


def test_where_no_line_is_at_fault_the_reason_is_given():
    @cpsat
    def lacking(sack, model):
        first = model.new_bool_var("")
        model.add(first <= 1)
        model.maximize(first)
        return lambda solver: [0] if solver.value(first) else []

    @cpsat
    def blind(sack, model):
        take = [model.new_bool_var("") for _ in sack.items]
        model.add_at_most_one(take)
        model.maximize(take[0])
        return lambda solver: [i for i, x in enumerate(take) if solver.value(x)]

    sack = Knapsack(((1, 1), (1, 2)), 1)
    assert (blamed(lacking, sack, [1]), blamed(blind, sack, [1])) == ("none", "objective")


def test_indicator_constraints_are_given_as_the_reason():
    @mip
    def enforced(sack: Knapsack, model):
        take = model.new_bool_var("")
        model.add_enforced(take <= 0, take, True)
        model.add(take <= 1)
        model.maximize(take)
        return lambda solver: [0] if solver.value(take) else []

    (found,) = crosscheck(Knapsack(((1, 1),), 1), enforced, shrink_time=0).counterexamples
    assert found.diagnosis.endswith("no line can be named: indicator constraints cannot be traced")


def test_of_two_lines_that_are_each_right_alone_other_boards_tell_the_wrong_one():
    @cpsat
    def cornerless(board: Domination, model):
        (rows, columns), x = board.shape, {v: model.new_bool_var("") for v in board.allowed}
        for v in board.nodes:
            model.add_bool_or(x[u] for u in (v, *board.neighbors(v)) if u in x)
        if columns > 1 and not board.blocked:
            model.add(sum((2 * c - columns + 1) * x[r, c] for r, c in x) <= 0)
            model.add(x[0, 0] + x[rows - 1, 0] == 0)  # slip
        model.minimize(sum(x.values()))
        return lambda solver: [v for v in x if solver.value(x[v])]

    (found,) = crosscheck(Domination.from_grid(1, 2), cornerless).counterexamples
    assert found.diagnosis.endswith("# slip") and "2 * c" not in found.diagnosis


def test_a_line_of_a_helper_is_named_with_its_own_file(write):
    write("rules.py", "\n\ndef apart(model, xs):\n    model.add_at_most_one(x for x in xs)\n")
    model = write(
        "apart.py",
        """
from rules import apart
from solvetwice import Domination, cpsat

@cpsat
def cover(board: Domination, model):
    x = {v: model.new_bool_var("") for v in board.allowed}
    for v in board.nodes:
        model.add_bool_or(x[u] for u in (v, *board.neighbors(v)) if u in x)
    apart(model, x.values())
    model.minimize(sum(x.values()))
    return lambda solver: [v for v in x if solver.value(x[v])]
""",
    )
    (found,) = crosscheck(Domination.from_grid(1, 4), f"{model}:cover").counterexamples
    assert found.diagnosis.endswith(
        "out:\n  rules.py, line 4: model.add_at_most_one(x for x in xs)"
    )


def test_a_line_is_found_among_thousands_of_constraints():
    @cpsat
    def pairs(sack: Knapsack, model):
        take = [model.new_bool_var("") for _ in sack.items]
        for a, b in combinations(take[2:], 2):
            model.add_bool_or(~a, ~b)
        model.add_implication(take[0], ~take[1])  # slip
        model.maximize(sum(take))
        return lambda solver: [i for i, x in enumerate(take) if solver.value(x)]

    sack = Knapsack(((1, 1),) * 100, 100, frozenset(combinations(range(2, 100), 2)))
    assert slips(blamed(pairs, sack, [0, 1, 7]))
