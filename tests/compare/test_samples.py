"""The search from one sample: what it finds, whom it blames, and what it reports."""

import datetime
import json
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, islice, permutations
from random import Random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from compare.runs import Limits
from compare.search.loop import Loop
from compare.search.request import Request
from compare.search.sources.samples import Samples
from problems.files.instances import Case
from problems.schema import Schema
from problems.schema.neighbours import Neighbours
from solvetwice import (
    Domination,
    InputError,
    InvalidWitness,
    Problem,
    Report,
    algorithm,
    cpsat,
    crosscheck,
)
from tests.compare import subtle
from tests.problems.test_schema import own


@dataclass(frozen=True)
class Tour(Problem):
    distance: list[list[int]]

    def check(self, order):
        if sorted(order) != list(range(len(self.distance))):
            raise InvalidWitness("not every city once")
        return sum(self.distance[order[k - 1]][order[k]] for k in range(len(order)))


@dataclass(frozen=True)
class CheckedTour(Tour):
    def __post_init__(self):
        assert len(self.distance) > 1 and min(map(min, self.distance)) >= 0


@cpsat
def circuit(tour, model, *, extra=""):
    n, distance = len(tour.distance), tour.distance
    arc = {pair: model.new_bool_var("") for pair in permutations(range(n), 2)}
    model.add_circuit([(*pair, used) for pair, used in arc.items()])
    if "direction" in extra:
        model.add(sum(b * (arc[0, b] - arc[b, 0]) for b in range(1, n)) <= 0)
    for a, b in arc:
        if "no-road" in extra and not distance[a][b]:
            model.add(arc[a, b] == 0)  # a zero is no road
    if "longest" in extra and n > 3:
        a, b = max(arc, key=lambda pair: distance[pair[0]][pair[1]])
        model.add(arc[a, b] + arc[b, a] == 0)  # never the longest edge
    model.minimize(sum(distance[a][b] * used for (a, b), used in arc.items()))

    def decode(solver):
        after, order = {a: b for (a, b), used in arc.items() if solver.value(used)}, [0]
        while len(order) < n:
            order.append(after[order[-1]])
        return order

    return decode


@algorithm(reach=lambda tour: "too many cities" if len(tour.distance) > 7 else None)
def by_trial(tour):
    return min(([0, *rest] for rest in permutations(range(1, len(tour.distance)))), key=tour.check)


CITIES = [(0, 0), (9, 2), (4, 14), (20, 7), (13, 21), (2, 30)]
DISTANCE = [[abs(a - c) + abs(b - d) for c, d in CITIES] for a, b in CITIES]


def test_without_a_search_time_only_the_sample_is_checked():
    report = crosscheck(Tour(DISTANCE), [circuit.configure(extra="longest"), by_trial])
    assert report.verdict == "agree" and "--search-time" in report.summary


def test_a_counterexample_keeps_the_regularities_and_names_the_wrong_line():
    wrong = circuit.configure(extra="direction+longest")
    report = crosscheck(Tour(DISTANCE), [wrong, by_trial], search_time=120, shrink_time=30)
    (found,) = report.counterexamples
    table = found.instance.distance
    assert len(table) == 4 and all(
        table[a][b] == table[b][a] > 0 for a, b in combinations(range(4), 2)
    )
    assert "# never the longest edge" in found.diagnosis and "sum(b" not in found.diagnosis


def test_relying_on_a_regularity_is_an_assumption_and_no_mistake():
    model = circuit.configure(extra="direction+no-road")
    loop = Loop(
        Request(Tour, Limits(), given=[Case("", Tour(DISTANCE))], search_seconds=300),
        [model, by_trial],
    )
    for outcome in loop.outcomes():
        assert outcome.verdict == "agree"
        if any("being positive" in each for each in loop.coverage()[0]["assumptions"]):
            break
    report = Report((outcome,), coverage=loop.coverage(), statement=tuple(loop.statement()))
    assert "relies on every distance being positive. On Tour(" in str(report)
    assert all(each.startswith("circuit[") for each in report.assumptions)
    assert report.coverage[0]["ranges"]["len(distance)"][0] == 3
    assert "the triangle inequality in distance" in str(report)


@pytest.mark.parametrize("rivals", [[by_trial], []])
def test_a_class_that_validates_itself_is_searched_beyond_its_samples(rivals):
    methods = [circuit.configure(extra="no-road"), *rivals]
    report = crosscheck(CheckedTour(DISTANCE), methods, search_time=120, shrink_time=30)
    (found,) = report.counterexamples
    assert "# a zero is no road" in found.diagnosis and "a zero in distance" in found.diagnosis
    assert crosscheck(found.instance, methods, shrink_time=0).verdict == "wrong"


@dataclass(frozen=True)
class Roster(Problem):
    """Its checker, like many, does not look at a witness's shape."""

    cost: dict[str, list[int]]
    demand: list[int]
    longest: int

    def check(self, works):
        if any(sum(row[day] for row in works) < need for day, need in enumerate(self.demand)):
            raise InvalidWitness("a day is short of staff")
        if any("1" * (self.longest + 1) in "".join(map(str, row)) for row in works):
            raise InvalidWitness("too many days in a row")
        rows = zip(self.cost.values(), works, strict=False)
        return sum(c * x for costs, row in rows for c, x in zip(costs, row, strict=False))


@cpsat
def windows(roster, model, *, short=0, crashes=False):
    days = len(roster.demand)
    works = [[model.new_bool_var("") for _ in range(days)] for _ in roster.cost]
    for day, need in enumerate(roster.demand):
        model.add(sum(row[day] for row in works) >= need)
    for row in works:
        for first in range(days - roster.longest - short):
            model.add_bool_or(~x for x in row[first : first + roster.longest + 1])
    assert not crashes or len(set(roster.demand)) > 1 or days < 3
    rows = zip(roster.cost.values(), works, strict=True)
    model.minimize(sum(c * x for costs, row in rows for c, x in zip(costs, row, strict=True)))
    return lambda solver: [[solver.value(x) for x in row] for row in works]


COST = {"ann": [2, 3, 1, 4, 2, 6, 5], "bo": [4, 1, 3, 2, 5, 2, 3], "cy": [3, 5, 4, 6, 1, 3, 2]}
ROSTER = Roster(COST, [2, 1, 2, 2, 1, 2, 1], 3)


def test_one_loose_model_is_refuted_by_a_rule_of_the_checker():
    report = crosscheck(ROSTER, windows.configure(short=1), search_time=120, shrink_time=30)
    (found,) = report.counterexamples
    assert (len(found.instance.cost), found.instance.demand) == (1, [1, 1])
    assert "too many days" in found.reason and "rule in test_samples.py, line" in found.diagnosis


def test_one_right_model_is_inconclusive_with_its_coverage():
    report = crosscheck(ROSTER, windows, search_time=2)
    assert report.verdict == "inconclusive" and "No mistake was found" in str(report)
    assert report.coverage[0]["boards"] > 5 and "longest" in report.coverage[0]["ranges"]


def test_a_crash_is_shrunk():
    report = crosscheck(ROSTER, windows.configure(crashes=True), search_time=120, shrink_time=30)
    assert report.verdict == "error" and report.counterexamples[0].instance.demand == [1, 1, 1]


def test_a_sample_that_is_too_hard_is_cut_down():
    rng = Random(0)
    points = [(rng.randrange(999), rng.randrange(999)) for _ in range(60)]
    tour = CheckedTour([[abs(a - c) + abs(b - d) for c, d in points] for a, b in points])
    methods = [circuit.configure(extra="no-road"), circuit]
    assert crosscheck(tour, methods, search_time=120, shrink_time=0).verdict == "wrong"


@dataclass(frozen=True)
class SetCover(Problem):
    n: int
    sets: list[list[int]]
    costs: list[int]

    def check(self, chosen):
        if len({element for i in chosen for element in self.sets[i]}) < self.n:
            raise InvalidWitness("an element is left out")
        return sum(self.costs[i] for i in chosen)


@pytest.mark.parametrize("lengths", [(2, 8), (4, 4)])
def test_sparse_groups_are_cut_down_with_their_things(lengths):
    rng = Random(0)
    sets = [rng.sample(range(60), rng.randint(*lengths)) for _ in range(400)]
    sample = SetCover(60, sets, [rng.randint(1, 999) for _ in sets])
    schema = Schema([sample], lambda cover: max(map(max, cover.sets)) < cover.n)
    _, part = Neighbours(schema, SetCover).cut_down(schema.trees[0], rng, 4)
    assert len(part.sets) == len(part.costs) <= 30 and part.n <= 30
    assert all(each and max(each) < part.n for each in part.sets)
    assert lengths != (4, 4) or len(set(map(len, part.sets))) == 1


def test_a_crash_on_an_element_that_no_set_holds_blames_nobody():
    def cheapest(cover: SetCover):
        subsets = (s for k in range(1, 9) for s in combinations(range(len(cover.sets))[:8], k))
        full = [s for s in subsets if len({e for i in s for e in cover.sets[i]}) == cover.n]
        return min(full, key=cover.check, default=None)

    def trusting(cover: SetCover):
        for element in range(cover.n):
            next(each for each in cover.sets if element in each)
        return cheapest(cover)

    sample = SetCover(5, [[0, 1], [1, 2, 3], [3, 4], [0, 4]], [13, 25, 17, 11])
    assert crosscheck(sample, [trusting, cheapest], search_time=1).verdict == "agree"


@pytest.mark.parametrize(
    "board", [Domination.from_grid(2, 2), Domination.from_graph(nx.path_graph(4))]
)
def test_a_built_in_problem_is_searched_from_a_sample(board):
    def wary(board: Domination):
        if any(len(board.neighbors(v)) > 2 for v in board.nodes):
            return None
        subsets = (s for size in range(board.size + 1) for s in combinations(board.allowed, size))
        near = {v: {v, *board.neighbors(v)} for v in board.nodes}
        return next((s for s in subsets if all(near[v] & set(s) for v in near)), None)

    report = crosscheck(board, wary, search_time=120, shrink_time=0.5)
    assert report.verdict == "wrong"
    assert (report.counterexamples[0].instance.shape is None) == (board.shape is None)


def test_on_the_command_line(cli, write, tmp_path):
    write("tour.json", json.dumps({"distance": DISTANCE}))
    names = [f"{__file__}:Tour", "tour.json", "-m", f"{__file__}:circuit", "-m"]
    result = cli(
        "check", *names, f"{__file__}:by_trial", "--search-time", 1, "--coverage", "c.json"
    )
    assert result.exit_code == 0 and "tour.json" in result.stdout.partition("To go further")[2]
    assert json.loads((tmp_path / "c.json").read_text())[1]["assumptions"] == []


def test_samples_are_of_one_class():
    with pytest.raises(InputError, match="one class"):
        crosscheck([Tour(DISTANCE), ROSTER], subtle.domination, search_time=1)


@dataclass(frozen=True)
class Project(Problem):
    windows: tuple[tuple[int, int], ...]
    after: list[list[int]]
    roads: nx.Graph
    fares: dict[tuple[str, str], float]

    def check(self, witness):
        return 0


@pytest.mark.parametrize(
    "value",
    [
        pd.DataFrame({"a": [1, 2]}),
        [1, [2, 3], "x", None, {"a": 1}],
        [(1, [2]), (np.arange(2), 3)],
        [len, max],
        [float("nan"), float("inf"), 1.5],
        [datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)],
        [Decimal("1.5"), Decimal(2)],
        Domination.from_graph(nx.path_graph(3)),
        {frozenset({1, 2}): [[], []], frozenset(): [[0]]},
        np.zeros((2, 0)),
        np.array(3),
        np.array(["ab", "cd"]),
        [10**400, 1],
    ],
)
def test_a_field_of_any_kind_is_no_obstacle(value):
    instance = own(odd=value, costs=[3, 8, 5])
    assert instance.size >= 3 and str(instance) and instance.complexity
    assert any(len(each.costs) < 3 for each in instance.smaller([]))
    samples = Samples([Case("", instance)], lambda each: True, 0)
    assert len({len(step.instance.costs) for step in islice(samples.steps(), 60)}) > 2
    assert ("odd as in the samples" in samples.conditions()) or not isinstance(value, pd.DataFrame)


def test_a_lone_number_is_cut_down():
    steps = list(islice(Samples([Case("", own(n=1000))], lambda each: True, 0).steps(), 2))
    assert [step.instance.n for step in steps] == [3, 4]


def test_variants_keep_the_links_and_regularities():
    roads = nx.Graph([("a", "b"), ("b", "c"), ("c", "d")])
    nx.set_edge_attributes(roads, 3, "length")
    fares = {(u, v): 1.5 + ord(u) + ord(v) for u, v in permutations("abcd", 2)}
    sample = Project(
        ((0, 5), (3, 9), (6, 8), (1, 4), (7, 20)), [[], [0], [0], [1, 2], [3]], roads, fares
    )
    neighbours, rng = Neighbours(Schema([sample]), Project), Random(0)
    trees, sizes = [neighbours.schema.trees[0]], set()
    for _ in range(300):
        tree, project = neighbours.changed(rng.choice(trees[-9:] + trees[:1]), rng)
        trees += [tree] if len(project.roads) + len(project.after) < 14 else []
        sizes.add((len(project.after), len(project.roads)))
        assert all(0 <= start < end for start, end in project.windows)
        assert len(project.after) == len(project.windows)
        assert all(0 <= i < j for j, earlier in enumerate(project.after) for i in earlier)
        assert not nx.number_of_selfloops(project.roads)
        assert set(project.fares) == set(permutations(project.roads, 2))
        assert all(0 < fare == project.fares[v, u] for (u, v), fare in project.fares.items())
    assert len({tasks for tasks, _ in sizes}) > 5 and len({towns for _, towns in sizes}) > 3
