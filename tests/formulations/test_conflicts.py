"""Whether a model accepts a witness, whatever its encoding, and the constraints that reject it."""

import json
import random
from dataclasses import dataclass
from itertools import combinations, permutations, product

import pytest

from compare.methods.plugins.user_code import is_users_file
from formulations.analysis.conflicts import acceptance
from solvetwice import Budget, InvalidWitness, Problem, cpsat, crosscheck, mip
from tests.formulations.knapsacks import MODELS, Knapsack, dominated, knapsack
from tests.formulations.test_analysis import DECODERS, Loads, circuit, each_engine, ring


def asked(method, instance, witness):
    return acceptance(method, instance, Budget(60), witness, is_users_file)


def rejecting(method, instance, witness):
    found = asked(method, instance, witness)
    assert found.accepts is False
    return {each.group.text.rpartition("# ")[2] for each in found.conflict}


@each_engine
def test_acceptance_agrees_with_the_definition(name):
    sack = knapsack(3, 4)
    for witness in sack.all_witnesses():
        weight = sum(sack.items[i][0] for i in witness)
        breaks = any(a in witness and b in witness for a, b in sack.conflicts)
        breaks |= any(a in witness and b not in witness for a, b in dominated(sack))
        found = asked(MODELS[name].configure(slip=True), sack, witness)
        assert found.accepts == (weight <= sack.capacity and not breaks)
        assert found.accepts or len({each.group.line for each in found.conflict}) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("cpsat", "take1 + take2 <= 1"), ("mip", "take1 + take2 <= 1"), ("maxsat", "[-2, -3]")],
)
def test_a_constraint_is_given_in_the_users_names(name, text):
    sack = Knapsack(((1, 2),) * 3, 3, frozenset({(0, 1), (1, 2)}))
    (cited,) = asked(MODELS[name], sack, [2, 1]).conflict
    assert cited.constraint == text
    assert name == "maxsat" or cited.loops == {"a": "1", "b": "2"}


@pytest.mark.parametrize("form", sorted(DECODERS.keys() - {"proto"}))
def test_one_hot_decoders_are_run_backwards(form):
    @cpsat
    def one_hot(loads, model):
        x = [[model.new_bool_var("") for _ in range(3)] for _ in range(3)]
        for row in (*x, *zip(*x, strict=True)):
            model.add_exactly_one(row)
        model.add(x[0][1] + x[2][0] <= 1)  # slip
        return lambda solver: DECODERS[form](solver, x)

    for order in permutations(range(3)):
        witness = dict(enumerate(order)) if form == "dict" else list(order)
        assert asked(one_hot, Loads(3), witness).accepts == (order != (1, 2, 0))


def test_a_tour_is_taken_from_any_city():
    tour, _ = ring(0)
    assert asked(circuit, tour, [0, 2, 1, 3, 4, 5]).accepts
    assert asked(circuit, tour, [3, 4, 5, 0, 2, 1]).accepts
    assert rejecting(circuit, tour, [2, 3, 4, 5, 0, 1]) == {"slip"}


@dataclass(frozen=True)
class Groups(Problem):
    """Members 1 to 4 in routes or groups of at most two."""

    most: int = 2

    def check(self, groups):
        if sorted(m for group in groups for m in group) != [1, 2, 3, 4]:
            raise InvalidWitness("not everyone once")
        if max(map(len, groups)) > self.most:
            raise InvalidWitness("too many")
        return len(groups)


@cpsat
def routes(groups: Groups, model, *, loose=False):
    arc = {pair: model.new_bool_var("") for pair in permutations(range(5), 2)}
    model.add_multiple_circuit([(i, j, x) for (i, j), x in arc.items()])
    for i, j, k in () if loose else permutations(range(1, 5), 3):
        model.add(arc[i, j] + arc[j, k] <= 1)  # short
    model.minimize(sum(arc[0, j] for j in range(1, 5)))

    def decode(solver):
        after = {i: j for (i, j), x in arc.items() if i and solver.value(x)}
        found = [[j] for j in range(1, 5) if solver.value(arc[0, j])]
        for route in found:
            while after[route[-1]]:
                route.append(after[route[-1]])
        return found

    return decode


def test_routes_are_taken_in_any_order():
    assert asked(routes, Groups(), [[4, 1], [3], [2]]).accepts
    assert rejecting(routes, Groups(), [[4], [3, 1, 2]]) == {"short"}


def test_a_second_model_names_the_line_that_a_loose_one_lacks():
    report = crosscheck(Groups(), [routes.configure(loose=True), routes], shrink_time=0)
    diagnosis = report.counterexamples[0].diagnosis
    assert "checker's rule" in diagnosis and diagnosis.endswith("# short")


@pytest.mark.parametrize("is_compact", [False, True])
def test_a_partition_with_several_encodings_is_rejected_only_if_all_are(is_compact):
    @cpsat
    def bins(groups, model):
        put = {pair: model.new_bool_var("") for pair in product(range(1, 5), range(4))}
        for member in range(1, 5):
            model.add_exactly_one(put[member, b] for b in range(4))
        model.add(put[1, 1] == 0)  # slip
        for b in range(4):
            model.add(put[3, b] + put[4, b] <= 1)  # slip
        model.minimize(0)
        return lambda solver: [
            group
            for group in ([m for m in range(1, 5) if solver.value(put[m, b])] for b in range(4))
            if group or not is_compact
        ]

    empty = [] if is_compact else [[], []]
    assert asked(bins, Groups(), [[1, 3], [2, 4], *empty]).accepts
    found = asked(bins, Groups(), [[2, 4], [1, 3], *empty])  # if compact, bins 0 and 2 will do
    assert found.accepts == is_compact
    assert rejecting(bins, Groups(), [[1, 2], [3, 4], *empty]) == {"slip"}


@pytest.mark.parametrize(("engine", "machines"), [(cpsat, 1), (cpsat, 2), (mip, 1)])
def test_a_decoder_that_sorts_by_start_time_is_run_backwards(engine, machines):
    lengths, due = [7, 2, 30, 11], 20

    @engine
    def schedule(loads, model):
        starts = [[model.new_int_var(0, 99, "") for _ in lengths] for _ in range(machines)]
        for at, (i, j) in product(starts, combinations(range(4), 2)):
            before = model.new_bool_var("")
            model.add(at[i] + lengths[i] <= at[j] + 200 * (1 - before))
            model.add(at[j] + lengths[j] <= at[i] + 200 * before)
        model.add(starts[-1][3] + lengths[3] <= due)  # late
        return lambda solver: [sorted(range(4), key=lambda j: solver.value(at[j])) for at in starts]

    for order in [(0, 1, 3, 2), (0, 1, 2, 3), (1, 2, 3, 0), (3, 2, 1, 0)]:
        witness = [[2, 0, 3, 1], list(order)][-machines:]
        found = asked(schedule, Loads(4), witness)
        assert found.accepts == (sum(lengths[j] for j in order[: order.index(3) + 1]) <= due)
        assert found.accepts or any(each.group.text.endswith("# late") for each in found.conflict)


def test_a_global_constraint_is_given_with_its_constants():
    model = (engine := cpsat(lambda instance, model: None)).new_model()
    x, b = model.new_int_var(0, 9, "x"), model.new_bool_var("b")
    model.add_max_equality(x, [2 * b - 1, 4])
    model.add_cumulative([model.new_optional_fixed_size_interval_var(x, 3, ~b, "")], [5], 7)
    assert [engine.constraint_text(model, row) for row in (0, 2)] == [
        "lin_max(target=x, exprs=[2 b - 1, 4])",
        "cumulative(capacity=7, intervals=[interval(start=x, end=x + 3, size=3) if not b], "
        "demands=[5])",
    ]


@pytest.mark.parametrize("form", ["positions", "before"])
def test_an_order_is_run_backwards(form):
    @cpsat
    def ordered(loads, model):
        at = [model.new_int_var(0, 3, "") for _ in range(4)]
        first = {pair: model.new_bool_var("") for pair in permutations(range(4), 2)}
        for i, j in combinations(range(4), 2):
            model.add(at[i] < at[j]).only_enforce_if(first[i, j])
            model.add(at[j] < at[i]).only_enforce_if(first[j, i])
            model.add_exactly_one(first[i, j], first[j, i])
        model.add(at[1] < at[2])
        rank = {
            "positions": at,
            "before": [sum(first.get((i, j), 0) for i in range(4)) for j in range(4)],
        }
        return lambda solver: sorted(range(4), key=lambda j: solver.value(rank[form][j]))

    for order in random.Random(0).sample(list(permutations(range(4))), 4):
        assert asked(ordered, Loads(4), order).accepts == (order.index(1) < order.index(2))


def test_verify_puts_the_witness_to_a_model(cli, write):
    source = """
from solvetwice import Domination, cpsat

@cpsat
def apart(board: Domination, model):
    piece = {v: model.new_bool_var(f"piece{v[1]}") for v in board.nodes}
    for d in range(2):
        model.add(piece[0, d] + piece[0, d + 1] <= 1)
    model.minimize(sum(piece.values()))
    return lambda solver: [v for v in piece if solver.value(piece[v])]
"""
    words = [
        "verify",
        "domination",
        write("row.txt", "...\n"),
        "-m",
        f"{write('m.py', source)}:apart",
    ]
    assert cli(*words, stdin="[[0, 0], [0, 2]]").exit_code == 0
    result = cli(*words, stdin="[[0, 1], [0, 2]]")
    assert result.exit_code == 1
    assert "m.py, line 8" in result.stdout and "d=1: piece1 + piece2 <= 1" in result.stdout
    record = json.loads(cli(*words, "--json", stdin="[[0, 0]]").stdout)
    assert (record["valid"], record["accepted"], record["conflict"]) == (False, True, [])
