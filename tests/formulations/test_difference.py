"""Comparing two CP-SAT models, held to the full enumeration of both."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest
from ortools.sat.python import cp_model

from compare.scripts.capture import ENGINE
from formulations.analysis.cpsat.calls import CallTracer
from formulations.analysis.cpsat.logic import Logic
from formulations.analysis.cpsat.parts import Part
from formulations.analysis.cpsat.terms import Terms
from formulations.analysis.difference.relation import Pair
from formulations.engines.cpsat.session import new_model
from problems import Budget


def tasks(m, rng, x, b, least=1):
    """CP-SAT 9.15 misses some solutions where a cumulative's task has no size."""
    size = rng.choice([least, 2, x[2] if least == 0 else b[2] + 1])
    return [
        m.new_optional_interval_var(x[0], size, x[1], b[0], ""),
        m.new_fixed_size_interval_var(x[1], rng.randint(least, 2), ""),
        m.new_optional_fixed_size_interval_var(x[2], rng.randint(least, 2), b[1], ""),
    ]


def edges(m, rng, starts):
    """It also misses some where a box is optional."""
    return [m.new_fixed_size_interval_var(start, rng.randint(1, 2), "") for start in starts]


def arcs(rng, b):
    pairs = [*permutations(range(3), 2), (0, 0), (1, 1), (2, 2)]
    return [(i, j, rng.choice([*b, ~b[0], ~b[1], True])) for i, j in rng.sample(pairs, 7)]


def rows(rng, width, count=5):
    return [[rng.randint(0, 2) for _ in range(width)] for _ in range(count)]


# Each takes a model, a source of numbers, three integers and three literals.
KINDS = {
    "at most": lambda m, r, x, b: m.add(r.randint(-2, 2) * x[0] + x[1] + b[0] <= r.randint(0, 4)),
    "equal": lambda m, r, x, b: m.add(r.randint(1, 2) * x[0] == x[1] + b[0] + r.randint(-1, 1)),
    "unequal": lambda m, r, x, b: m.add(x[0] != x[1] + r.randint(-1, 1)),
    "or": lambda m, r, x, b: m.add_bool_or(b[: r.randint(2, 3)]),
    "and": lambda m, r, x, b: m.add_bool_and(b[: r.randint(0, 2)]),
    "xor": lambda m, r, x, b: m.add_bool_xor(b[: r.randint(1, 3)]),
    "at most one": lambda m, r, x, b: m.add_at_most_one(b[: r.randint(2, 3)]),
    "exactly one": lambda m, r, x, b: m.add_exactly_one(b[: r.randint(2, 3)]),
    "max": lambda m, r, x, b: m.add_max_equality(x[0], [x[1] + b[0], x[2] - r.randint(0, 1)]),
    "min": lambda m, r, x, b: m.add_min_equality(x[0], [x[1], x[2] + r.randint(0, 1)]),
    "product": lambda m, r, x, b: m.add_multiplication_equality(x[0], x[1] - r.randint(0, 1), b[0]),
    "quotient": lambda m, r, x, b: m.add_division_equality(x[0], x[1] + r.randint(1, 2), b[0] + 1),
    "modulo": lambda m, r, x, b: m.add_modulo_equality(x[0], x[1] - r.randint(0, 2), 2),
    "element": lambda m, r, x, b: m.add_element(x[0], [r.randint(0, 2), x[1], 1], x[2]),
    "different": lambda m, r, x, b: m.add_all_different(x[0] + r.randint(0, 1), x[1], x[2]),
    "allowed": lambda m, r, x, b: m.add_allowed_assignments(x[:2], rows(r, 2)),
    "forbidden": lambda m, r, x, b: m.add_forbidden_assignments(x[:2], rows(r, 2)),
    "automaton": lambda m, r, x, b: m.add_automaton(
        x[:2], 0, [1, 2], [(s, v, r.randint(0, 2)) for s in range(3) for v in r.sample(range(3), 2)]
    ),
    "inverse": lambda m, r, x, b: m.add_inverse(x[:2], [x[2], r.choice(x[:2])]),
    "no overlap": lambda m, r, x, b: m.add_no_overlap(tasks(m, r, x, b, least=0)),
    "boxes": lambda m, r, x, b: m.add_no_overlap_2d(
        edges(m, r, x), edges(m, r, [x[2], b[0], b[1]])
    ),
    "cumulative": lambda m, r, x, b: m.add_cumulative(
        tasks(m, r, x, b), [r.randint(0, 3), 1, 2 * b[2]], r.choice([2, x[0]])
    ),
    "circuit": lambda m, r, x, b: m.add_circuit(arcs(r, b)),
    "routes": lambda m, r, x, b: m.add_multiple_circuit([a for a in arcs(r, b) if any(a[:2])]),
    "reservoir": lambda m, r, x, b: m.add_reservoir_constraint(x, [1, -1, r.randint(0, 2)], 0, 2),
}


def enumerated(model):
    solver, found = cp_model.CpSolver(), set()
    solver.parameters.merge_text_format("enumerate_all_solutions: true num_workers: 1")
    solver.parameters.cp_model_presolve = False

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.add(tuple(self.response_proto.solution))

    (copy := model.clone()).clear_objective()
    assert solver.solve(copy, Collector()) in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return found


def six_variables(model):
    x = [model.new_int_var(-1, 2, f"x{i}") for i in range(3)]
    return x, [model.new_bool_var(f"b{i}") for i in range(3)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_constraint_holds_where_the_solver_says_so(kind, seeds=range(2)):
    for seed in seeds:
        rng, model = Random(seed), new_model()
        x, b = six_variables(model)
        constraint = KINDS[kind](model, rng, x, b)
        if seed % 2:
            constraint.only_enforce_if(~b[2])
        expected = {each[:6] for each in enumerated(model)}
        found = []
        for truth in (0, 1):
            (other := model.clone()).proto.constraints.clear()
            terms = Terms(other, Budget())
            values = dict(
                enumerate(
                    map(other.get_int_var_from_proto_index, range(len(model.proto.variables)))
                )
            )
            logic = Logic(terms, model.proto, values)
            other.add(terms.all(map(logic.holds, range(len(model.proto.constraints)))) == truth)
            found.append({each[:6] for each in enumerated(other)})
        assert len(found[0] | found[1]) == 4**3 * 2**3
        if kind == "circuit":
            assert found[1] - found[0] == expected, seed
        elif kind != "routes":
            assert found[1] == expected and not found[0] & expected, seed


def drawn(rng):
    """A model as a dict that is easy to edit."""
    return {
        "tops": [rng.choice([1, 2, 2, 3]) for _ in range(4)],
        "order": list(range(8)),
        "suffix": "",
        "rows": [drawn_row(rng) for _ in range(rng.randint(2, 4))],
        "weights": [rng.choice([0, 0, 1, 2, -1]) for _ in range(8)],
        "scale": rng.choice([0, 1, 1, -1]),
        "offset": 0,
    }


def drawn_row(rng):
    kind = rng.choice([*(kind for kind in KINDS if kind != "routes"), *["at most"] * 8])
    return [
        kind,
        rng.random(),
        rng.sample(range(4), 3),
        rng.sample(range(4), 3),
        rng.random() < 0.5,
    ]


def edited(recipe, rng):
    new = {**recipe, "rows": [list(row) for row in recipe["rows"]]}
    new["suffix"] = rng.choice(["", "'", "'"])  # the last integer and literal become helpers
    row = rng.choice(new["rows"])
    match rng.randrange(10):
        case 0:
            new["rows"].remove(row)
        case 1:
            new["rows"].append(drawn_row(rng))
        case 2 | 3:
            row[1] = rng.random()
        case 4:
            row[4] = not row[4]
        case 5:
            row[rng.randint(2, 3)] = rng.sample(range(4), 3)
        case 6:
            new["tops"] = [top + rng.choice([0, 0, 1, -1]) for top in new["tops"]]
        case 7:
            new["weights"] = [weight + rng.choice([0, 0, 0, 1]) for weight in new["weights"]]
        case 8:
            new["scale"] *= rng.choice([3, 0.1, -1])
            new["offset"] = 5
    if rng.random() < 0.5:
        new["order"] = rng.sample(range(8), 8)
        rng.shuffle(new["rows"])
    return new


def built(recipe):
    model, made = new_model(), {}
    for i in recipe["order"]:
        name = f"v{i}{recipe['suffix'] if i % 4 == 3 else ''}"
        made[i] = (
            model.new_int_var(0, recipe["tops"][i], name) if i < 4 else model.new_bool_var(name)
        )
    for kind, seed, numbers, literals, is_enforced in recipe["rows"]:
        x, b = [made[i] for i in numbers], [made[4 + i] for i in literals]
        constraint = KINDS[kind](model, Random(seed), x, b)
        if is_enforced:
            constraint.only_enforce_if(b[2] if seed < 0.5 else ~b[2])
    if scale := recipe["scale"]:
        total = sum(weight * made[i] for i, weight in enumerate(recipe["weights"]))
        if recipe["offset"]:
            model.maximize(recipe["offset"] - scale * total)
        else:
            model.minimize(scale * total)
    return model


def costs(recipe, shared):
    """The least cost of each solution, on the shared variables."""
    best = {}
    for solution in enumerated(built(recipe)):
        values = dict(zip(recipe["order"], solution, strict=False))
        cost = round(10 * recipe["scale"]) * sum(recipe["weights"][i] * values[i] for i in values)
        key = tuple(values[i] for i in shared)
        best[key] = min(cost, best.get(key, cost))
    return best


def true_relation(old, new):
    levels = {(old[key], new[key]) for key in old.keys() & new.keys()}
    if any((a < c) != (b < d) for (a, b), (c, d) in permutations(levels, 2)):
        return "different"
    lost, gained = bool(old.keys() - new.keys()), bool(new.keys() - old.keys())
    return [["same", "superset"], ["subset", "different"]][lost][gained]


def compared(old, new, prunes=False, seconds=60):
    parts = []
    for build in (old, new):
        with CallTracer(ENGINE, __file__.__eq__) as tracer:
            tracer.model = build()
        parts.append(Part.of(tracer.traced()))
    return Pair(*parts).compare(Budget(seconds), prunes)


def relation_of_edit(seed):
    rng = Random(seed)
    first = drawn(rng)
    second = edited(first, rng)
    shared = [i for i in range(8) if not (second["suffix"] and i % 4 == 3)]
    old, new = costs(first, shared), costs(second, shared)
    found = compared(lambda: built(first), lambda: built(second), prunes=True)
    assert (found.relation, found.proved) == (true_relation(old, new), True), seed
    if found.relation == "subset":
        is_kept = any(old[key] == min(old.values()) for key in new)
        assert is_kept == (found.lost_optimum is None), seed
    for rejection, has, lacks in ((found.lost, old, new), (found.gained, new, old)):
        if rejection:
            shown = {shared.index(int(name[1])): v for name, v in rejection.values.items()}
            matches = [
                any(all(key[i] == v for i, v in shown.items()) for key in each)
                for each in (has, lacks)
            ]
            assert matches == [True, False] and rejection.lines, seed
    return found.relation


def test_mechanical_edits_agree_with_full_enumeration():
    tally = Counter(map(relation_of_edit, range(200)))
    assert len(tally) == 4 and min(tally.values()) >= 15


def optional_boxes(m, x, b):
    def edge(start, size, literal=True):
        return m.new_optional_fixed_size_interval_var(start, size, literal, "")

    m.add_no_overlap_2d(
        [edge(b[2], 2), edge(x[1], 1, b[0]), edge(b[1], 2, b[2])],
        [edge(x[0], 2), edge(x[2], 1, b[1]), edge(b[0], 1, b[1])],
    )
    m.add(x[0] + b[0] + b[1] == 3), m.add(x[0] == 1)
    return [-2, -1, 2, -2, -2, 3], -10


def optional_tasks(m, x, b):
    sizes = [(x[0], 1, b[1]), (b[0], 1, b[1]), (b[0], 2, b[2])]
    tasks = [m.new_optional_fixed_size_interval_var(*each, "") for each in sizes]
    m.add_cumulative(tasks, [2, 3, 3], x[0])
    return [3, -3, 3, -3, 0, -2], -12


def tasks_whose_restatement_presolve_spoils(m, x, b):
    sizes = [(x[1], 2, b[1]), (x[1], 2, True), (x[0], 1, True)]
    tasks = [m.new_optional_fixed_size_interval_var(*each, "") for each in sizes]
    m.add_cumulative(tasks, [0, 2, 1], 2)
    m.add_bool_and(b[:2])
    return [-2, -3, -3, 3, -1, 2], -12


def enforced_division(m, x, b):
    m.add_division_equality(x[0], x[1] + 1, -b[0] - 1).only_enforce_if(b[2])
    return [3, -2, 2, 0, 0, -3], -12


@pytest.mark.parametrize(
    "add",
    [optional_boxes, optional_tasks, tasks_whose_restatement_presolve_spoils, enforced_division],
)
def test_the_solvers_false_proofs_do_not_count(add):
    """The optima are by brute force. CP-SAT 9.15 proves worse ones."""

    def build(is_pruned):
        x, b = six_variables(model := new_model())
        weights, optimum = add(model, x, b)
        model.minimize(cost := cp_model.LinearExpr.weighted_sum([*x, *b], weights))
        if is_pruned:
            model.add(cost > optimum)
        return model

    found = compared(lambda: build(False), lambda: build(True), prunes=True)
    assert found.relation == "subset"
    assert found.lost_optimum.value == add(model := new_model(), *six_variables(model))[1]


def test_a_large_model_is_searched_locally_first(monkeypatch):
    monkeypatch.setattr("formulations.analysis.cpsat.confirming._LARGE", 0)

    def build(least):
        x, _ = six_variables(model := new_model())
        model.add(sum(x) >= least)
        return model

    found = compared(lambda: build(2), lambda: build(3))
    assert (found.relation, found.proved, sum(found.lost.values.values()) < 3) == (
        "subset",
        True,
        True,
    )


def tour(by_positions, has_needle=False):
    model, nodes = new_model(), range(9)
    x = {(i, j): model.new_bool_var(f"x{i}{j}") for i, j in permutations(nodes, 2)}
    if not by_positions:
        model.add_circuit([(*arc, x[arc]) for arc in x])
        return model
    position = [model.new_int_var(0, 8, f"position{i}") for i in nodes]
    for i in nodes:
        model.add_exactly_one(x[i, j] for j in nodes if j != i)
        model.add_exactly_one(x[j, i] for j in nodes if j != i)
    for i, j in (arc for arc in x if arc[1]):
        model.add(position[j] > position[i]).only_enforce_if(x[i, j])
    if has_needle:
        model.add_bool_or(~x[i, (i + 4) % 9] for i in nodes)
    return model


def test_helpers_that_follow_no_rule_cost_the_proof_but_hide_nothing_else():
    found = compared(lambda: tour(False), lambda: tour(True), seconds=3)
    assert not (found.proved or found.lost or found.gained) and found.tried
    found = compared(lambda: tour(False), lambda: tour(True, has_needle=True), seconds=9)
    assert found.relation == "subset" and "(i + 4)" in found.lost.lines[0].text


def job_shop(style):
    rng, model, machines, ends = Random(1), new_model(), [[], [], [], []], []
    for job in range(5):
        end = 0
        for step, machine in enumerate(rng.sample(machines, 4)):
            model.add((start := model.new_int_var(0, 200, f"start{job}{step}")) >= end)
            machine.append(model.new_fixed_size_interval_var(start, rng.randint(1, 9), ""))
            end = machine[-1].end_expr()
        ends.append(end)
    for machine in machines:
        if style != "big M":
            model.add_no_overlap(machine)
        for a, b in combinations(machine if style == "big M" else [], 2):
            is_before = model.new_bool_var(f"{a.index} before {b.index}")
            model.add(a.end_expr() <= b.start_expr() + 300 * (1 - is_before))
            model.add(b.end_expr() <= a.start_expr() + 300 * is_before)
    model.minimize(span := model.new_int_var(0, 200, f"span by {style}"))
    if style == "bounds":
        for end in ends:
            model.add(span >= end)
    else:
        model.add_max_equality(span, ends)
    return model


@pytest.mark.parametrize("style", ["big M", "bounds"])
def test_a_reformulation_with_free_helpers_is_proved_beyond_enumeration(style):
    found = compared(lambda: job_shop("max"), lambda: job_shop(style))
    assert (found.relation, found.proved) == ("same", True)
