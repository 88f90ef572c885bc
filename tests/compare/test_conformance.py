"""Every catalogued method, against brute force, on every rule and feature that it claims."""

import contextlib
import functools
import math
from itertools import combinations, cycle, product

import pytest
from numba.core import event

from compare import catalogue, crosscheck, solve
from problems import Budget, Cut, Domination, LimitReached, Result, Skip, Tiling, generate
from tests.oracle import brute_force, known

TINY = (0, 1e-4, 5e-4, 2e-3)  # time limits, in seconds
METHODS = [
    pytest.param(problem, method, id=f"{problem.name}-{name}")
    for problem in catalogue.PROBLEMS.values()
    for name, method in catalogue.methods(problem).items()
]


def rule_sets(problem):
    rules = problem.known_rules
    return [each for size in range(len(rules) + 1) for each in combinations(rules, size)]


@functools.cache
def truths(problem):
    """Boards of every family under every rule, 1x1 and 1xn among them, with their optima."""
    size, each = {Tiling: (6, 16), Cut: (3, 5), Domination: (3, 12)}[problem]
    boards = [
        board
        for family in problem.families
        for board in generate(
            problem, each, size=4 if family == "polyominoes" else size, family=family, vary=True
        )
    ]
    piece = {Tiling: "dominoes", Domination: "rook"}.get(problem)
    boards += [b.with_options(piece=piece) for b in generate(problem, 12, size=3) if piece]
    boards += [b for cells in (1, 2, 5) for b in list(problem.all_of_size(cells))[:: cells**2]]
    return [(board, *brute_force(board)) for board in dict.fromkeys(ruled(problem, boards))]


def ruled(problem, boards):
    """Domination has too many variants for every board: the rarer ones take turns."""
    usual = [(), ("independent",)] if problem is Domination else rule_sets(problem)
    yield from (board.with_rules(rules) for board in boards for rules in usual)
    if problem is Domination:
        variants = product(rule_sets(problem), (1, 2))
        rarer = [(rules, k) for rules, k in variants if k > 1 or rules not in usual]
        for board, (rules, distance) in zip(boards, cycle(rarer)):
            yield board.with_rules(rules).with_options(distance=distance)


@pytest.mark.parametrize(("problem", "method"), METHODS)
def test_method_conforms(problem, method):
    assert method.summary
    method.warm_up()
    answered = 0
    with event.install_recorder("numba:compile") as compiled:
        stride = 3 if method.side == "mip" else 1  # SCIP takes long to start
        for i, (board, optimum, optima) in enumerate(truths(problem)[::stride]):
            try:
                if method.refusal(board) is None:
                    assert_solves(method, board, optimum)
                    answered += 1
                    if i % 11 == 0:
                        assert_sound_when_cut_short(method, board, optimum, TINY[i % len(TINY)])
                if i % 5 == 0 and method.refusal(board, "count") is None:
                    assert method.count(board, Budget(60)) == len(optima), board.to_json()
                    answered += 1
                if i % 25 == 0 and method.refusal(board, "solutions") is None:
                    assert_lists(method, board, optima)
            except Skip:
                continue
    assert answered >= 5
    assert not compiled.buffer, "a kernel was compiled on the clock"


def assert_solves(method, board, optimum):
    budget = Budget(60)
    result = method.solve(board, budget)
    context = board, board.to_json(), result
    assert_brackets(board, optimum, budget, result)
    if result.status == "unknown":
        assert not getattr(method, "complete", True), context
    elif optimum is None:
        assert result.status == "infeasible", context
    else:
        assert result.status == "optimal", context
        assert (board.check(result.witness) or 0) == optimum, context
        assert result.value in (None, optimum), context


def assert_sound_when_cut_short(method, board, optimum, seconds):
    budget = Budget(seconds)
    try:
        result = method.solve(board, budget)
    except LimitReached:
        result = Result("unknown")
    assert_brackets(board, optimum, budget, result)


def assert_brackets(board, optimum, budget, result):
    """No bound is above the optimum and no value below it, whenever it was handed in."""
    context = board, board.to_json(), result, budget.runner.trace
    least = math.inf if optimum is None else optimum
    for _, value, bound in (*budget.runner.trace, (None, result.value, result.bound)):
        assert bound is None or bound <= least, context
        assert value is None or value >= least, context
    if result.status == "infeasible":
        assert optimum is None, context
    elif result.witness is not None:
        checked = board.check(result.witness) or 0
        assert checked == optimum if result.status == "optimal" else checked >= least, context


@functools.cache
def harder_truths(problem):
    """Boards on which a search takes long enough to be stopped at many points."""
    if problem is Domination:
        optima = known("OEIS A104519")["terms"]
        return [(Domination.from_grid(n, n), optima[n - 1]) for n in (7, 9, 13)]
    boards = generate(Cut, 2, size=4, family="small") if problem is Cut else []
    return [(board, brute_force(board)[0]) for board in boards]


@pytest.mark.parametrize(("problem", "method"), METHODS)
def test_bounds_hold_wherever_a_search_is_stopped(problem, method):
    method.warm_up()
    for (board, optimum), seconds in product(harder_truths(problem), (0, 0.002, 0.03)):
        with contextlib.suppress(Skip):
            if method.refusal(board) is None:
                assert_sound_when_cut_short(method, board, optimum, seconds)


def assert_lists(method, board, optima):
    listed = []
    method.solutions(board, Budget(60), lambda witness: listed.append(board.parts(witness)))
    assert (len(listed), set(listed)) == (len(optima), optima), board.to_json()


@pytest.mark.parametrize("problem", catalogue.PROBLEMS.values())
@pytest.mark.parametrize("side", ["classic", "cpsat"])
def test_each_side_takes_every_rule_and_feature(problem, side):
    preferred = catalogue.lookup(problem, side).values()
    for board, *_ in truths(problem):
        for task in ("solve", "count", "solutions"):
            assert any(method.refusal(board, task) is None for method in preferred), (board, task)


@pytest.mark.parametrize(
    ("instance", "optimum", "published_rules", "published"),
    [
        (Cut.from_grid([[10, 1, 52], [20, 30, 1], [1, 2, 3]]), 3, ("path", "split-rest"), 3),
        (
            Cut.from_grid([[1, 1, 1, 1], [1, 30, 80, 2], [1, 1, 1, 100]]),
            10,
            ("path", "split-rest"),
            10,
        ),
        (Cut.from_grid([[1, 1], [1, 3]]), 3, ("path", "split-rest"), None),
        (Cut.from_grid([[1, 4, 3], [2, 1, 1]]), None, ("path", "split-rest"), 3),
        (Domination.from_grid(2, 2, [(0, 0), (0, 1)]), 2, ("independent",), None),
        (Domination.from_grid(9, 9), 20, ("independent",), 21),
    ],
)
def test_the_articles_examples(instance, optimum, published_rules, published):
    for method in ("classic", "cpsat", "auto"):
        for board, answer in (
            (instance, optimum),
            (instance.with_rules(published_rules), published),
        ):
            run = solve(board, method)
            assert (run.status, run.value) == ("optimal" if answer else "infeasible", answer)
    assert solve(instance, "published").value == published


def test_both_sides_tile_round_every_hole_up_to_8x8():
    boards = [Tiling.deficient(k, divmod(i, 2**k)) for k in range(4) for i in range(4**k)]
    report = crosscheck(boards, ["classic", "classic.divide", "cpsat"])
    assert all(run.checked == 0 for outcome in report.outcomes for run in outcome.runs)


def test_the_published_recursion_leaves_two_cells_bare():
    (outcome,) = crosscheck(Tiling.deficient(2, (2, 0)), "published", shrink_time=0).outcomes
    assert (outcome.blamed, (outcome.runs[0].witness == 0).sum()) == (("published",), 3)
