"""The roles of a model's lines, and of a script's."""

import json
import linecache
import random
import re
from dataclasses import dataclass
from itertools import combinations, islice, product
from types import SimpleNamespace

import cpmpy as cp
import pytest

from compare.display.terminal import progress
from compare.explanations import survey
from compare.explanations.effects import effect
from compare.methods.plugins.user_code import is_users_file
from formulations.analysis.effects import Effort
from formulations.analysis.roles import CheckedLines, on_lines
from formulations.analysis.scripts import script_lines
from problems.hooks import size_of
from solvetwice import (
    Budget,
    Cut,
    InvalidWitness,
    Problem,
    cpmpy_model,
    cpsat,
    explain,
    maxsat,
    mip,
)
from tests.formulations.test_difference import (
    ENGINE,
    CallTracer,
    new_model,
    optional_boxes,
    six_variables,
)
from tests.test_docs import BLOCK, ROOT

ITEMS = range(1, 5)
SUBSETS = [each for size in range(5) for each in combinations(ITEMS, size)]


@dataclass(frozen=True)
class Choice(Problem):
    """The cheapest set of items that meets each of `rules_`. `lines` are the model's clauses."""

    costs: tuple[int, ...]
    rules_: tuple[tuple[int, ...], ...]
    lines: tuple[tuple[tuple[int, ...], ...], ...]

    def check(self, chosen):
        if not holds(self.rules_, chosen):
            raise InvalidWitness("a rule is broken")
        return sum(self.costs[i - 1] for i in chosen)


def holds(clauses, chosen):
    return all(any((abs(each) in chosen) == (each > 0) for each in clause) for clause in clauses)


def linear(choice: Choice, model):
    x = {i: model.new_bool_var("") for i in ITEMS}
    literal = x | {-i: 1 - x[i] for i in ITEMS}
    first, second, third = ([sum(literal[i] for i in c) for c in line] for line in choice.lines)
    [model.add(each >= 1) for each in first]
    [model.add(each >= 1) for each in second]
    [model.add(each >= 1) for each in third]
    model.minimize(sum(choice.costs[i - 1] * x[i] for i in ITEMS))
    return lambda solver: [i for i in ITEMS if solver.value(x[i])]


@maxsat
def clauses(choice: Choice, formula):
    formula.extend(choice.lines[0])
    formula.extend(choice.lines[1])
    formula.extend(choice.lines[2])
    formula.extend([[-i] for i in ITEMS], weights=choice.costs)
    return lambda solver: [i for i in ITEMS if solver.value(i)]


@cpmpy_model
def anywhere(choice: Choice, model):
    x = {i: cp.boolvar() for i in ITEMS}
    literal = x | {-i: ~x[i] for i in ITEMS}
    first, second, third = ([cp.any(literal[i] for i in c) for c in line] for line in choice.lines)
    model += first
    model += second
    model += third
    model.minimize(cp.sum([choice.costs[i - 1] * x[i] for i in ITEMS]))
    return lambda solver: [i for i in ITEMS if x[i].value()]


def choice(seed):
    """Two lines share out the rules, and the third has a clause of any kind."""
    rng = random.Random(seed)
    drawn = [tuple(i * rng.choice([1, 1, -1]) for i in rng.sample(ITEMS, 2)) for _ in range(4)]
    lines = (tuple(drawn[:2]), tuple(drawn[2:3]), (rng.choice([drawn[0], drawn[3], drawn[3]]),))
    return Choice(tuple(rng.sample(range(1, 9), 4)), tuple(drawn[:3]), lines)


def true_roles(instance, line):
    """By enumeration. A line may be both needed and wrong."""
    others = [c for i, each in enumerate(instance.lines) if i != line for c in each]
    loose = [each for each in SUBSETS if holds(others, each)]
    kept = [each for each in loose if holds(instance.lines[line], each)]
    valid = [each for each in loose if each not in kept and holds(instance.rules_, each)]
    found = {"needed"} if len(valid) + len(kept) < len(loose) else set()
    if any(instance.check(each) < min(map(instance.check, kept), default=99) for each in valid):
        found.add("wrong")
    return found or {"prunes" if valid else "implied"}


def with_helpers(choice: Choice, model):
    """Each line has variables of its own, which stand for its clauses."""
    x = {i: model.new_bool_var("") for i in ITEMS}
    literal = x | {-i: 1 - x[i] for i in ITEMS}
    sums = [[sum(literal[i] for i in c) for c in line] for line in choice.lines]
    first, second, third = ([(s, model.new_bool_var("")) for s in each] for each in sums)
    [(model.add(each >= met), model.add(met >= 1)) for each, met in first]
    [(model.add(each >= met), model.add(met >= 1)) for each, met in second]
    [(model.add(each >= met), model.add(met >= 1)) for each, met in third]
    model.minimize(sum(choice.costs[i - 1] * x[i] for i in ITEMS))
    return lambda solver: [i for i in ITEMS if solver.value(x[i])]


def roles(method, instance):
    return on_lines(
        method, instance, Budget(60), is_users_file, (), CheckedLines.roles, ()
    ).values()


ENGINES = {"cpsat": cpsat(linear), "mip": mip(linear), "maxsat": clauses, "cpmpy": anywhere}
ENGINES |= {"cpsat, helpers": cpsat(with_helpers), "mip, helpers": mip(with_helpers)}


@pytest.mark.parametrize("engine", ENGINES)
def test_roles_agree_with_full_enumeration(engine):
    seen = set()
    for instance in map(choice, range(6 if "helpers" in engine else 12)):
        for line, finding in enumerate(roles(ENGINES[engine], instance)):
            truth = true_roles(instance, line)
            if finding.role == "unknown":  # by chance, all its solutions are as long as a field
                clauses = [clause for each in instance.lines for clause in each]
                lengths = {len(each) for each in SUBSETS if holds(clauses, each)}
                assert lengths in ({3}, {4}) and truth != {"implied"}, (instance, line)
            else:
                assert finding.role in truth, (instance, line)
            seen.add(finding.role)
    assert seen >= {"needed", "implied"} | (set() if "helpers" in engine else {"prunes", "wrong"})


def test_a_line_with_helpers_is_implied_only_if_every_solution_says_so():
    @dataclass(frozen=True)
    class Needle(Problem):
        items: int

        def check(self, chosen):
            if chosen == {0, 2}:
                raise InvalidWitness("the needle")
            return len(chosen)

    @cpsat
    def model(needle, model):
        x, h = [model.new_bool_var("") for _ in range(needle.items)], model.new_bool_var("")
        model.add_bool_and(h), model.add_bool_or(~h, ~x[0], x[1], ~x[2], *x[3:])
        model.add(model.new_bool_var("") >= x[0])
        model.minimize(sum(x))
        return lambda solver: {i for i, each in enumerate(x) if solver.value(each)}

    assert [each.role for each in roles(model, Needle(4))] == ["needed", "implied"]
    assert "implied" not in {each.role for each in roles(model, Needle(12))}


def test_a_false_proof_of_cp_sat_implies_nothing():
    def build():
        x, b = six_variables(model := new_model())
        weights, optimum = optional_boxes(model, x, b)
        model.add(sum(w * each for w, each in zip(weights, [*x, *b], strict=True)) > optimum)
        return model

    with CallTracer(ENGINE, lambda file: file == __file__) as tracer:
        tracer.model = build()
    *_, last = script_lines(tracer.traced(), Budget(60)).roles.values()
    assert last.role == "needed"


@dataclass(frozen=True)
class Packing(Problem):
    sizes: tuple[int, ...]
    capacity: int

    def check(self, bins):
        for b in set(bins):
            if sum(s for s, at in zip(self.sizes, bins, strict=True) if at == b) > self.capacity:
                raise InvalidWitness(f"bin {b} overflows")
        return len(set(bins))


@cpsat
def packed(p: Packing, m, *, slip=False):
    items = range(len(p.sizes))
    put = {pair: m.new_bool_var("") for pair in product(items, items)}
    used = [m.new_bool_var("") for _ in items]
    for i in items:
        m.add_exactly_one(put[i, b] for b in items)  # implied
        m.add(sum(put[i, b] for b in items) == 1)  # implied
        m.add(sum(p.sizes[j] * put[j, i] for j in items) <= p.capacity * used[i])  # needed
        if i:
            m.add(used[i] <= used[i - 1])  # prunes
        if i and slip:
            m.add(used[i] == 1)  # wrong
        if i > 999:
            print(m, used[i])  # unknown
    m.minimize(sum(used))
    return lambda solver: [next(b for b in items if solver.value(put[i, b])) for i in items]


def marked(row):
    return linecache.getline(row.file, row.line).split("# ")[-1].strip()


@pytest.fixture
def unhurried(monkeypatch):
    """The stages take as many steps as they need, however busy the machine is."""
    monkeypatch.setattr(survey, "Budget", lambda seconds: Budget(600))
    monkeypatch.setattr(survey, "_INSTANCE_SECONDS", 20)
    monkeypatch.setattr(survey, "_MOST_IMPLYING", 3)
    find = survey.Survey._find_roles

    def on_a_few(self, budget):
        source = self._loop.source
        few = islice((step for step in source.steps() if size_of(step.instance) <= 4), 8)
        finite = SimpleNamespace(steps=lambda: few, neighbours=source.neighbours)
        monkeypatch.setattr(survey.Loop, "source", finite)
        find(self, budget)

    monkeypatch.setattr(survey.Survey, "_find_roles", on_a_few)


def test_a_right_model_gets_each_role_with_its_evidence(unhurried):
    found = explain(Packing((3, 4, 5), 9), packed, search_time=2)
    assert [row.role for row in found] == [
        "implied",
        "implied",
        "needed",
        "prunes",
        *["unknown"] * 2,
    ]
    first, second, needed, prunes, *_ = found
    assert f"it and line {second.line} imply each other" in first.evidence
    assert "Packing(sizes=(" in needed["evidence"] and "5 seeds" in prunes.evidence
    assert found.exit_status == 0
    assert "used[i] &lt;= used[i - 1]" in found._repr_html_()


def test_right_lines_keep_their_roles_beside_a_wrong_one(unhurried):
    @cpsat
    def apart(p: Packing, model):
        items = range(len(p.sizes))
        put = {pair: model.new_bool_var("") for pair in product(items, items)}
        used = [model.new_bool_var("") for _ in items]
        for i in items:
            model.add_exactly_one(put[i, b] for b in items)  # needed
            model.add(sum(p.sizes[j] * put[j, i] for j in items) <= p.capacity * used[i])  # needed
            model.add(put[i, i] == 1)  # wrong
            model.add(sum(put[i, b] for b in items[: i + 1]) >= put[i, items[-1]])  # prunes
        model.minimize(sum(used))
        return lambda solver: [next(b for b in items if solver.value(put[i, b])) for i in items]

    found = explain(Packing((3, 4, 5), 9), apart, search_time=2)
    assert [row.role for row in found] == list(map(marked, found))
    assert found.exit_status == 1


def test_a_line_that_only_larger_boards_need_is_never_called_implied():
    roles = [row.role for row in explain(Cut, "cpsat.tree", search_time=2)]
    assert len(roles) == 4 and set(roles[2:]) <= {"needed", "unknown"}


def test_the_tutorial_finds_what_it_says(unhurried, cli, write, monkeypatch):
    monkeypatch.setattr(survey, "_MOST_IMPLYING", 1)
    monkeypatch.setattr("compare.explanations.effects._LEAST_SECONDS", 0)
    judge, small = survey.Survey._judge, Cut.from_grid([[1, 1, 1], [1, 1, 1]])

    def judge_a_small_one(self, board, *arguments, **keywords):
        judge(self, small if board.size > small.size else board, *arguments, **keywords)

    monkeypatch.setattr(survey.Survey, "_judge", judge_a_small_one)
    section = (ROOT / "docs" / "tutorial.md").read_text().partition("## 6.")[2]
    *files, (_, _, shown) = BLOCK.findall(section)
    for _, name, text in files:
        write(name, text)
    (command,) = re.findall("`solvetwice (.*)`", section)
    printed = cli(*command.split(), "--search-time", 1).stdout
    for line in shown.splitlines():
        assert "only drawn" in line or uncounted(line) in uncounted(printed), printed


def uncounted(text):
    return re.sub(r"\d+ boards of size up to \d+|\d\.\d+", "", text)


def test_progress_shows_in_a_notebook(monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr", type("OutStream", (), {"__module__": "ipykernel.iostream"})())
    assert list(progress("ab", 2, "measuring")) == ["a", "b"]
    assert capsys.readouterr().out.split("\r") == ["measuring 0/2", "measuring 1/2", " " * 13, ""]


def test_an_effect_needs_every_seed():
    def claim(kept, dropped, ends=True, seconds=1):
        pair = Effort(kept, ends, 4, seconds), Effort(dropped, True, 3, seconds)
        return effect([pair]).split(":")[0]

    low, high = (1, 2, 1, 2, 1), (5, 6, 7, 8, 9)
    assert (claim(low, high), claim(high, low)) == ("It saves work", "It costs work")
    assert claim((1, 1, 1, 1, 6), high) == "No clear effect"
    assert claim(low, high, ends=False) == "Too slow to compare"
    assert claim(low, high, seconds=0.001) == "Too easy to compare"


SCRIPT = """import sys
from ortools.sat.python import cp_model
model = cp_model.CpModel()
x = [model.new_int_var(0, 9, f"x{d}") for d in range(5)]
for d in range(4):
    model.add(x[d] + 2 <= x[d + 1])
model.add(x[0] < x[4])
model.add(x[2] != 5)
model.add(x[3] <= int(sys.argv[1]))
spans = [model.new_fixed_size_interval_var(each, 2, "") for each in x]
model.maximize(0.5 * x[0])
cp_model.CpSolver().solve(model)
"""


def test_a_script_has_implied_lines_and_lines_that_hold_its_optimum(cli, write):
    result = cli("explain", write("s.py", SCRIPT.replace("!= 5", "!= 4")), "--json", "--", 8)
    rows = {row["line"]: row for row in map(json.loads, result.stdout.splitlines())}
    found = {line: row["role"] for line, row in rows.items()}
    assert found == {
        4: "needed",
        6: "needed",
        7: "implied",
        8: "prunes",
        9: "implied",
        10: "implied",
    }
    assert rows[7]["evidence"] == "by line 6" and rows[9]["evidence"] == "by lines 4 and 6"
    assert "optimum at 0.5: without it, 4" in rows[6]["evidence"]


def test_an_infeasible_script_has_a_minimal_conflict(write):
    found = explain(write("s.py", SCRIPT), arguments=["5"])
    assert {row.line: row.evidence.splitlines()[1:] for row in found} == {
        4: ["d=0: x0 >= 0"],
        6: ["d=0: x0 - x1 <= -2", "d=1: x1 - x2 <= -2", "d=2: x2 - x3 <= -2"],
        9: ["x3 <= 5"],
    }
    assert found.exit_status == 1
