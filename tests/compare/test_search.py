"""The search catches subtle mistakes, is fair to right methods, and says what it covered."""

import inspect
import json
import shlex
import sys
import time
from itertools import combinations, islice, product
from random import Random

import networkx as nx
import pytest

from compare import catalogue
from compare.search.sources.grids import Grids
from formulations.analysis.probing import probe
from formulations.domination.mip import cover as mip_cover
from problems.contract.algorithm import counter
from problems.cut import shapes
from problems.cut.forcing import lightest
from solvetwice import (
    Budget,
    Cut,
    Domination,
    InputError,
    Result,
    Tiling,
    algorithm,
    crosscheck,
)
from tests.compare import mistakes, subtle
from tests.oracle import brute_force


@pytest.mark.parametrize(
    ("model", "extra"),
    [
        (subtle.domination, "keys-clash"),
        (subtle.domination, "quarter"),
        (subtle.domination, "weights-ignored"),
        (subtle.cut, "small-domain"),
        (subtle.cut, "two-runs"),
        (subtle.cut, "seems-symmetric"),
        (subtle.tiling, "stride"),
    ],
    ids=lambda each: getattr(each, "name", each),
)
def test_a_subtle_mistake_is_caught(model, extra):
    wrong = model.configure(extra=extra)
    report = crosscheck(model.problem, wrong, search_time=300, shrink_time=0.3)
    assert {name for o in report.outcomes for name in o.blamed} == {f"{model.name}[extra={extra}]"}
    board = report.counterexamples[0].instance
    assert crosscheck(board, [model, "classic"]).verdict == "agree"
    assert str(report).startswith("Counterexample: ")


def test_valid_dominance_and_symmetry_rules_give_leads_but_no_accusation():
    report = crosscheck(Domination, subtle.domination.configure(extra="valid-rules"), search_time=3)
    assert report.verdict == "agree"
    (coverage,) = report.coverage
    assert (coverage["tried"], coverage["not_tried"]) == (
        ["weights"],
        ["independent", "total", "connected", "directed", "piece", "distance"],
    )
    lines = inspect.getsource(subtle).splitlines()
    never = [lines[number - 1].strip() for number in coverage["lines_never_run"]]
    assert "model.add_bool_or([])" in never and not any("minimize" in line for line in never)
    assert coverage["boards"] == len(report.outcomes)


def leads_of(model, board, witnesses, seed):
    return [
        board.from_json(each.data) for each in probe(model, board, Budget(), witnesses, seed).leads
    ]


def test_probing_turns_a_rejected_solution_into_a_board_with_a_wrong_answer():
    board, wrong = Domination.from_grid(3, 5), subtle.domination.configure(extra="no-triple")
    triple = [(1, 1), (1, 2), (1, 3), (0, 0), (2, 0), (0, 4), (2, 4)]
    assert leads_of(subtle.domination, board, [triple], "0") == []
    (lead,) = leads_of(wrong, board, [triple], "0")
    assert lead.allowed == {*triple, (0, 2), (2, 2)}


def test_probing_draws_invalid_solutions_from_a_loose_model_and_none_from_a_mip():
    board = Cut.from_grid([[1, 1, 1, 1]] * 3)
    loose = mistakes.cut.configure(mistake="rest-dropped")
    leads = [lead for s in range(9) for lead in leads_of(loose, board, [], str(s))]
    assert crosscheck(leads[0], loose, shrink_time=0).verdict == "wrong"
    row = [(1, 0), (1, 1), (1, 2)]
    assert probe(mip_cover, Domination.from_grid(3, 3), Budget(), [row], "0") == (4, [])


def test_a_forcing_board_has_its_split_as_the_optimum():
    rng = Random(0)
    for rows, columns in product((1, 2, 3), (2, 3, 4) * 4):
        ones = Cut.from_grid([[1] * columns] * rows)
        side = shapes.split(rng, rows, columns)
        part = frozenset(side if ones.root in side else set(ones.nodes) - side)
        for board in lightest(ones, part)[1:]:
            assert brute_force(board)[1] == {part}


@pytest.mark.parametrize("problem", catalogue.PROBLEMS.values())
def test_every_generator_makes_sound_boards_under_every_rule_and_feature(problem):
    words = [*problem.known_rules, *problem.known_features]
    variants = [frozenset(), *(frozenset([word]) for word in words), frozenset(words)]
    found = list(islice(Grids(problem, [problem.search_space], variants, 1).steps(), 1500))
    assert {word for step in found for word in step.instance.rules | step.instance.features} == set(
        words
    )
    assert max(max(step.instance.shape or [0]) for step in found) > 64
    for board in (step.instance for step in found):
        assert problem.from_json(board.to_json()).size == board.size
        assert all(1 <= value <= 10_000 for value in getattr(board, "values", {}).values())


def test_the_same_seed_gives_the_same_boards_on_any_number_of_cores():
    def boards(seed, jobs):
        report = crosscheck(
            Tiling, "classic.learn", search_time=1, seed=seed, jobs=jobs, time_limit=60
        )
        return [(outcome.name, outcome.instance) for outcome in report.outcomes]

    one, two, other = boards(0, 1), boards(0, 2), boards(1, 2)
    shared = min(len(one), len(two), len(other), 100)
    assert shared > 5 and one[:shared] == two[:shared] != other[:shared]


def fewest(board):
    for size in range(len(board.allowed) + 1):
        for chosen in combinations(board.allowed, size):
            if {u for v in chosen for u in (v, *board.neighbors(v))} >= set(board.nodes):
                return list(chosen)
    return None


def test_an_exponential_method_agrees_and_its_reach_is_stated():
    def slow(board: Domination, budget):
        while budget.elapsed() < 2.0 ** (len(board.allowed) - 16) and not budget.expired():
            pass
        return Result("unknown") if budget.expired() else fewest(board)

    report = crosscheck(Domination, slow, search_time=4, time_limit=0.2)
    assert report.verdict == "agree" and "no verdict within the limits (0.2 s)" in str(report)


def test_a_method_that_stops_answering_without_a_sign_does_not_agree():
    def hangs(board: Domination):
        while board.size > 8:
            time.sleep(1)
        return fewest(board)

    report = crosscheck(Domination, hangs, search_time=2, time_limit=0.5)
    assert report.verdict == "inconclusive" and "hangs stops answering" in str(report)
    assert report.counterexamples[0].cells > 8


def test_coverage_of_a_cut_lists_negative_values_as_untried():
    report = crosscheck(Cut, "classic.dfs", search_time=0.2)
    assert "negative-values" in report.coverage[0]["not_tried"] and "graphs" in str(report)


def test_a_method_that_proves_nothing_or_takes_nothing_does_not_agree():
    for method in (lambda board: Result("unknown"), algorithm(len, reach=lambda board: "never")):
        assert crosscheck(Domination, method, search_time=0.3).verdict == "inconclusive"


def test_each_of_two_wrong_methods_gets_its_counterexample():
    methods = [
        mistakes.tiling.configure(mistake="overlap"),
        subtle.tiling.configure(extra="stride"),
    ]
    report = crosscheck(Tiling, methods, search_time=300, shrink_time=0.3)
    assert len({found.runs[0].method for found in report.counterexamples}) == 2


@pytest.mark.parametrize("error", [IndexError, RecursionError])
def test_a_crash_is_an_error_and_is_shrunk(error):
    def method(board: Domination):
        if board.size > 6:
            raise error
        return fewest(board)

    report = crosscheck(Domination, method, search_time=1.5, shrink_time=2)
    assert report.verdict == "error" and report.counterexamples[0].cells in (7, 8, 9)


def test_size_and_coverage_on_the_command_line(cli, tmp_path):
    flags = ["--size", 3, "--search-time", 1, "--coverage", "c.json", "--json"]
    result = cli("check", "domination", "-m", "classic.rows", *flags)
    (coverage,) = json.loads((tmp_path / "c.json").read_text())
    assert set(coverage) == {
        "method",
        "boards",
        "longest_side",
        "most_cells",
        "tried",
        "not_tried",
        "lines_never_run",
        "lines_never_run_by_file",
        "ranges",
        "assumptions",
    }
    assert (coverage["longest_side"], coverage["tried"]) == (3, ["independent"])
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == [
        "agree"
    ] * coverage["boards"]
    assert (
        "Coverage of classic.rows" in result.stderr
        and "To go further: solvetwice check" in result.stderr
    )


def test_a_program_gets_only_boards_within_its_contest(cli, write, tmp_path):
    write("p.py", "import sys\nopen('seen', 'a').write(sys.stdin.read() + ';')\nprint(0)")
    cli("check", "cut", "--exec", shlex.join([sys.executable, "-IS", "p.py"]), "--shrink-time", 0)
    for board in (tmp_path / "seen").read_text().split(";")[:-1]:
        width, height, *values = map(int, board.split())
        assert max(width, height) <= 9 and 1 <= min(values) <= max(values) <= 10_000


def test_a_sweep_keeps_its_order_and_has_every_split(cli):
    result = cli("check", "cut", "--sweep", 4, "--json", "--jobs", 2)
    names = [json.loads(line)["instance"] for line in result.stdout.splitlines()]
    assert names == [
        f"sweep-{i}" for i in range(sum(Cut.search_space.exhaustive_count(n) for n in (1, 2, 3, 4)))
    ]
    assert "every split of up to 4 cells" in result.stderr
    assert Cut.search_space.exhaustive_count(16) == 5 * (2**15 - 1)
    grid = nx.grid_2d_graph(2, 3)
    subsets = (s for size in range(1, 6) for s in combinations(grid, size) if (0, 0) in s)
    connected = {frozenset(s) for s in subsets if nx.is_connected(grid.subgraph(s))}
    boards = islice(Cut.search_space.exhaustive(Cut, 6), 2**5 - 1)
    assert {s for b in boards for s in brute_force(b.with_rules(["split-rest"]))[1]} == connected


@pytest.mark.parametrize("rules", [[], ["path"], ["split-rest"], ["path", "split-rest"]])
def test_a_probe_offers_a_connected_part_of_a_board_with_missing_cells(rules):
    space, rng = Cut.search_space, Random(0)

    def vary(board):
        return space.with_features(board, frozenset({"missing-cells"}), rng).with_rules(rules)

    for _ in range(100):
        board, (part,) = space.with_solutions(Cut, rng, 3, 4, vary)
        loose = board.with_rules([*rules, "split-rest"]).with_options(tolerance=10**6)
        assert len(part) == board.size or loose.check(part) == len(part)


def test_a_batch_gives_way_to_a_run_that_crashes(cli, write):
    write(
        "m.py",
        "import os\ndef m(b): return os._exit(1) if b.shape == (2, 1) and b.blocked else None",
    )
    verdicts = [
        json.loads(line)["runs"][0]["status"]
        for line in cli(
            "check", "domination", "--sweep", 2, "-m", "m.py:m", "--shrink-time", 0, "--json"
        ).stdout.splitlines()
    ]
    assert (len(verdicts), verdicts.count("crashed")) == (10, 3)


@pytest.mark.parametrize("arguments", [{"search_time": 0}, {"jobs": 0}])
def test_bad_arguments(arguments):
    with pytest.raises(InputError, match="must be"):
        crosscheck(Cut, **arguments)


def test_a_method_that_only_counts_is_compared_on_its_counts():
    report = crosscheck(Domination, "classic.diagram", search_time=0.5)
    assert (report.verdict, report.coverage[0]["boards"] > 0) == ("agree", True)
    off_by_one = counter()(lambda board: len(brute_force(board)[1]) + (board.size == 2))
    report = crosscheck(Domination, off_by_one, shrink_time=0, time_limit=0.3)
    assert (report.verdict, report.counterexamples[0].runs[0].method) == ("disagree", "<lambda>")


def test_coverage_does_not_call_exhaustive_what_was_skipped():
    assert "Exhaustive, among the boards that it takes" in str(
        crosscheck(Tiling, "classic.divide", search_time=0.3)
    )


def test_a_sweep_states_its_conditions_and_is_not_exhaustive_after_a_crash(cli, write):
    flags = ["--sweep", 2, "--rule", "independent", "--piece", "knight"]
    assert (
        "Every board had: independent, piece=knight." in cli("check", "domination", *flags).stdout
    )
    write("m.py", "def m(b): return None if b.blocked else 1 // (2 - b.size)")
    assert "Exhaustive" not in cli("check", "domination", "--sweep", 2, "-m", "m.py:m").stdout
