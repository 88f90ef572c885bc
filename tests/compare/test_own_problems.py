"""Users' own problems: maximisation, shrinking with no code, Hypothesis, `brute` and pytest."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import strategies as st

from solvetwice import (
    CheckFailed,
    Cut,
    Domination,
    InputError,
    InvalidWitness,
    Problem,
    Result,
    count,
    crosscheck,
    solve,
)
from tests.compare import coins
from tests.formulations.knapsacks import MODELS, Knapsack, knapsack, profits

SACK = Knapsack(((4, 17), (9, 31), (3, 22), (7, 25), (5, 28), (2, 9)), 15, frozenset({(2, 4)}))
BEST = profits(SACK)[0]
SLIP = MODELS["cpsat"].configure(slip=True)


def claiming(*arguments, **keywords):
    return lambda sack: Result(*arguments, **keywords)


@pytest.mark.parametrize(
    ("claim", "verdict", "words"),
    [
        (claiming("optimal", witness=[]), "wrong", "nothing above 0"),
        (claiming("feasible", bound=BEST - 0.5, witness=[]), "wrong", f"above {BEST - 1} is"),
        (claiming("unknown", bound=BEST - 1), "wrong", f"nothing above {BEST - 1}"),
        (claiming("optimal", BEST + 1), "disagree", f"claims {BEST + 1}"),
        (claiming("feasible", bound=BEST + 0.5, witness=[0]), "inconclusive", f"17..{BEST}"),
        (claiming("feasible", witness=[0]), "inconclusive", ">= 17"),
        (claiming("optimal", BEST), "agree", ""),
    ],
)
def test_verdicts_on_a_maximum(claim, verdict, words):
    (outcome,) = crosscheck(SACK, claim, shrink_time=0).outcomes
    assert outcome.verdict == verdict and words in outcome.reason
    assert "brute" not in outcome.blamed and outcome.runs[1].value == BEST


def test_the_best_that_was_handed_in_survives_a_crash():
    def dying(sack, budget):
        budget.note(17, 200, [0])
        budget.note(31, 100, [1])
        budget.note(bound=150)
        raise RuntimeError

    run = solve(SACK, dying)
    assert (run.status, run.value, run.bound) == ("crashed", 31, 100)


def test_brute_counts_and_referees():
    sack = knapsack(2, 6, spread=2)
    assert count(sack, ["brute", MODELS["cpsat"]]) == profits(sack).count(profits(sack)[0]) > 1
    (outcome,) = crosscheck(sack, [MODELS["cpsat"], MODELS["ortools"]]).outcomes
    assert (outcome.verdict, outcome.referee.method) == ("agree", "brute")
    with pytest.raises(InputError, match="all_witnesses"):
        solve(coins.Change((1,), 1), "brute")


@pytest.mark.parametrize(
    ("objective", "advice"), [(Fraction(5, 2), "scale"), (2.5, "scale"), (None, "optimises")]
)
def test_an_objective_that_is_not_whole_gets_advice(objective, advice):
    class Priced(Knapsack):
        def check(self, witness):
            return objective

    for method in ("brute", lambda sack: []):
        assert advice in solve(Priced((), 0), method).note


def test_a_dominance_rule_is_shrunk_and_traced():
    items = ((4, 17), (9, 31), (7, 25), (8, 12), (5, 28), (6, 19), (2, 9), (3, 22))
    sack = Knapsack(items, 24, frozenset({(4, 7), (0, 6), (1, 5)}))
    (found,) = crosscheck(sack, SLIP).counterexamples
    assert len(found.instance.items) <= 3 and "# the slip" in found.diagnosis
    assert eval(found.replay, {**globals(), "linear": MODELS["cpsat"]}).verdict == "wrong"


@st.composite
def knapsacks(draw):
    items = draw(st.lists(st.tuples(st.integers(5, 9), st.integers(5, 9)), min_size=2, max_size=6))
    pairs = st.sampled_from(list(permutations(range(len(items)), 2)))
    return Knapsack(tuple(items), draw(st.integers(5, 30)), frozenset(draw(st.lists(pairs))))


def test_a_strategy_draws_instances_and_keeps_them_valid():
    report = crosscheck(knapsacks(), SLIP)
    (found,) = report.counterexamples
    assert report.verdict == "wrong" and "# the slip" in found.diagnosis
    assert len(found.instance.items) <= 3 and min(map(min, found.instance.items)) >= 5
    right = crosscheck(knapsacks(), MODELS["cpsat"], search_time=0.5)
    assert right.verdict == "agree" and right.coverage[0]["boards"] == len(right.outcomes)


def test_a_strategy_may_draw_built_in_boards():
    boards = st.builds(Domination.from_grid, st.integers(1, 2), st.integers(1, 3))
    report = crosscheck(boards, rules=["independent"], search_time=0.5)
    assert report.verdict == "agree" and all(each.instance.rules for each in report.outcomes)
    for strategy, message in ((st.integers(), "instance"), (st.nothing(), "no instance")):
        with pytest.raises(InputError, match=message):
            crosscheck(strategy)


@dataclass(frozen=True)
class Loads(Problem):
    """Any assignment of jobs to three machines is valid."""

    lengths: tuple[int, ...]
    known_options = ("lengths",)

    def check(self, witness):
        machines = [witness[j] for j in range(len(self.lengths))]
        if len(witness) != len(self.lengths) or not set(machines) <= {0, 1, 2}:
            raise InvalidWitness("a machine for each job")
        pairs = list(zip(self.lengths, machines, strict=True))
        return max(sum(length for length, on in pairs if on == m) for m in range(3))

    def picture(self, witness=None):
        return "\n".join(
            f"<{'#' * length}> on {witness[j]}" for j, length in enumerate(self.lengths)
        )


def test_a_picture_is_text(tmp_path):
    loads = Loads((1,)).with_options(lengths=(2, 3))
    report = crosscheck(loads, [lambda loads: [0, 0], lambda loads: [0, 1]], shrink_time=0)
    assert "<###> on 1" in str(report) and "<img" in report._repr_html_()
    assert "no picture: TypeError" in str(loads)


TEST_FILE = """
def test_slip():
    crosscheck(Change((1, 3, 4), 6), [greedy, table]).raise_on_failure()

def test_right():
    crosscheck(Change((1, 2), 6), [greedy, table]).raise_on_failure()
"""


def test_under_xdist_a_failure_is_short(python, write):
    source = f"{Path(coins.__file__).read_text()}from solvetwice import crosscheck\n{TEST_FILE}"
    output = python("-m", "pytest", "-n2", write("test_mine.py", source)).stdout
    failure = output.partition("FAILURES")[2].partition("short test summary")[0]
    assert "1 failed, 1 passed" in output and len(failure.splitlines()) < 20
    assert "Counterexample: Change(" in failure and "To replay: crosscheck(Change(" in failure


def test_a_built_in_board_can_be_replayed():
    with pytest.raises(CheckFailed) as raised:
        crosscheck(Cut.from_grid([[1, 1], [1, 3]]), "published", shrink_time=0).raise_on_failure()
    replay = str(raised.value).partition("To replay: ")[2].splitlines()[0]
    assert eval(replay.removesuffix(")") + ", shrink_time=0)").outcomes[0].blamed == ("published",)


def test_a_class_with_its_own_shrinker_on_the_command_line(cli, write):
    purse = write("a.json", '{"version": 1, "problem": "change", "coins": [1, 3, 4], "amount": 6}')
    file = coins.__file__
    check = ["check", f"{file}:Change", purse, "-m", f"{file}:integers", "-m"]
    assert cli(*check, f"{file}:table").exit_code == 0
    assert cli(*check, f"{file}:greedy").exit_code == 1
    report = crosscheck(coins.Change((1, 5, 10, 20, 25, 50), 90), [coins.greedy, coins.integers])
    assert report.counterexamples[0].cells == 2
    assert crosscheck(coins.Change((1,), 1), coins.table).verdict == "inconclusive"
