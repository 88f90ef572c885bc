"""`diff` on scripts as people write them."""

import json

import pytest

from solvetwice import CheckFailed, InputError, Report, diff

ROSTER = """\
from ortools.sat.python import cp_model

need = [2, 2, 3, 2, 2, 3, 2, 2, 2, 3]
model = cp_model.CpModel()
works = {(p, d): model.NewBoolVar(f"works_{p}_{d}") for p in "ABCD" for d in range(10)}
for d in range(10):
    model.Add(sum(works[p, d] for p in "ABCD") >= need[d])
for p in "ABCD":
    for d in range(6):
        model.Add(sum(works[p, d + k] for k in range(5)) <= 4)
most = model.NewIntVar(0, 10, "most")
model.AddMaxEquality(most, [sum(works[p, d] for d in range(10)) for p in "ABCD"])
model.Minimize(most)
print("solving")
cp_model.CpSolver().Solve(model)
open("result.txt", "w")
"""
TIDY = """\
from ortools.sat.python import cp_model

def main(need=(2, 2, 3, 2, 2, 3, 2, 2, 2, 3)):
    model = cp_model.CpModel()
    works = {p: [model.new_bool_var(f"works_{p}_{d}") for d in range(10)] for p in "DCBA"}
    for d in range(10):
        model.add(sum(row[d] for row in works.values()) >= need[d])
    loads = []
    for p, row in works.items():
        for first in range(6):
            model.add_bool_or(~x for x in row[first : first + 5])
        loads.append(model.new_int_var(0, 10, f"load_{p}"))
        model.add(loads[-1] == sum(row))
    model.add_max_equality(most := model.new_int_var(0, 10, "most"), loads)
    model.minimize(most)
    cp_model.CpSolver().solve(model)

if __name__ == "__main__":
    main()
"""
SLIP = TIDY.replace("range(6)", "range(5)")
OPENING = (
    "from ortools.sat.python import cp_model\nm, s = cp_model.CpModel(), cp_model.CpSolver()\n"
)
XY = "x, y = m.new_int_var(0, 5, 'x'), m.new_int_var(0, 5, 'y'); b = m.new_bool_var('b')\n"


def script(body, variables=XY):
    return f"{OPENING}{variables}{body}\ns.solve(m)\n"


@pytest.fixture
def between(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda old, new, **options: diff(write("old.py", old), write("new.py", new), **options)


def test_a_rewrite_is_proved_and_the_scripts_stop_at_their_solve(between, tmp_path, capfd):
    report = between(ROSTER, TIDY)
    assert isinstance(report, Report) and report.raise_on_failure() is None
    assert (report.verdict, report.relation, report.proved) == ("agree", "same", True)
    assert all(words in str(report) for words in ("41 variables", "load_A", "own data"))
    assert not (tmp_path / "result.txt").exists() and not capfd.readouterr().out


def test_a_slip_that_keeps_the_optimum_is_shown_with_its_line(cli, write):
    write("old.py", ROSTER), write("new.py", SLIP)
    result = cli("diff", "old.py", "new.py", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["relation"], found["proved"]) == (1, "superset", True)
    assert list(found["gained"]["values"].values()) == [1] * 5
    assert [each["line"] for each in found["gained"]["lines"]] == [10]
    back = cli("diff", "new.py", "old.py")
    assert back.exit_code == 1 and "subset" in back.stdout and "--prunes" in back.stdout
    assert cli("diff", "new.py", "old.py", "--prunes").exit_code == 0
    with pytest.raises(CheckFailed, match=r"old\.py, line 10"):
        diff("old.py", "new.py:main").raise_on_failure()


HELPER = "h = m.new_int_var(0, 10, 'h'); "


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("", "m.add_hint(x, 1)", "same"),
        (
            "m.add(x == 1)",
            "m.add_hint(x, 1); s.parameters.fix_variables_to_their_hinted_value = 1",
            "same",
        ),
        ("", "m.add_assumption(~b)", "subset"),
        ("m.add(x < 3).only_enforce_if(b)", "m.add(x < 3).only_enforce_if(~b)", "different"),
        ("m.add(x < 5)", "x.proto.domain[1] = 4", "same"),
        ("m.add(x > 5)", "m.add(False)", "same"),
        ("try: s.solve(m)\nfinally: m.add(x < 3)", "m.add(x < 3)", "subset"),
        ("m.add_max_equality(x, [])", "", "superset"),
        ("m.add(x < 3); m = m.clone()", "", "superset"),
        ("", HELPER + "m.add(h == 3 * x)", "subset"),
        ("m.add_allowed_assignments([x], [[0], [2], [4]])", HELPER + "m.add(x == 2 * h)", "same"),
        ("m.maximize(x + y)", "m.minimize(7 - 0.1 * x - 0.1 * y)", "same"),
        ("m.maximize(x + y)", HELPER + "m.add(h <= x + y); m.maximize(h)", "same"),
        ("m.maximize(x + y)", HELPER + "m.add(h >= x + y); m.maximize(h)", "different"),
        ("m.minimize(6 * x + y)", "m.minimize(100 * x + y)", "same"),
        ("m.minimize(5 * x + y)", "m.minimize(100 * x + y)", "different"),
        ("m.minimize(x)", "m.minimize(x + 1e-7 * y)", "different"),
        ("m.minimize(x + 2**0.5 * y)", "m.minimize(2**0.5 * x + 2 * y)", "same"),
        ("m.minimize(x + 2**0.5 * y)", "m.minimize(x + 3**0.5 * y)", "different"),
        ("m.minimize(x)", "m.maximize(x)", "different"),
        ("m.minimize(x)", "", "different"),
        ("m.add(10**12 * x + y <= 10**12)", "m.add(10**12 * x + y <= 10**12 + 1)", "superset"),
    ],
)
def test_relations(between, old, new, relation):
    report = between(script(old), script(new))
    assert (report.relation, report.proved) == (relation, True)
    assert report.exit_status == (relation != "same")


def test_pruning_must_keep_the_optimum(between):
    old = script("m.add(x + y <= 7); m.maximize(x + y)")
    ordered = old.replace("m.max", "m.add(x <= y)\nm.max")
    assert between(old, ordered, prunes=True).verdict == "agree"
    report = between(old, ordered.replace("m.max", "m.add(x >= y)\nm.max"), prunes=True)
    assert (report.verdict, report.relation) == ("wrong", "subset")
    assert [each["line"] for each in report.to_json()["lost_optimum"]["lines"]] == [4, 5]
    assert between(ordered, old, prunes=True).verdict == "wrong"


@pytest.mark.parametrize(
    ("weight", "rule", "verdict"),
    [
        (1e3, "y < 3", "agree"),
        (1e3, "y > 2", "wrong"),
        (1e9, "y > 2", "inconclusive"),
        (1e12, "y > 2", "inconclusive"),
    ],
)
def test_rounded_weights_hide_no_lost_optimum(between, weight, rule, verdict):
    objective = f"m.minimize({weight} * x + 2**0.5 * y)"
    report = between(script(objective), script(f"m.add({rule}); {objective}"), prunes=True)
    assert report.verdict == verdict and "keeps" not in report.summary


def test_renaming_most_variables_hides_no_slip(between):
    old = script("m.add(x + y <= 3)")
    renamed = old.replace("'x'", "'u'").replace("'y'", "'v'")
    assert between(old, renamed).verdict == "agree"
    assert between(old, renamed.replace("<= 3", "<= 4")).verdict == "inconclusive"


STAGES = """\
SLACK = 1
def second(best):
    m.add(x >= best - SLACK)
    s.solve(m)
m.add(x <= 4); m.maximize(x)
status = s.solve(m)
second(s.value(x))
"""


@pytest.mark.parametrize(
    ("source", "old", "new", "verdict"),
    [
        (STAGES, "x <= 4", "x < 5", "agree"),
        (STAGES, "x <= 4", "x < 4", "wrong"),
        (STAGES, "x >= best", "x > best", "inconclusive"),
        (STAGES, "SLACK = 1", "SLACK = 2", "inconclusive"),
        (STAGES, "second(s.value(x))", "", "inconclusive"),
        (STAGES.replace("second(s.value(x))", "print(status)"), "print(", "print(1, ", "agree"),
        ("for top in (4, 3):\n m.add(x <= top)\n s.solve(m)", "3)", "2)", "inconclusive"),
    ],
)
def test_an_edit_that_a_later_solve_may_feel_does_not_agree(between, source, old, new, verdict):
    source = OPENING + XY + source
    assert between(source, source.replace(old, new)).verdict == verdict


def test_unnamed_variables_are_matched_only_if_the_same_code_makes_them(between):
    made = "v = {}\nfor i in range(2):\n for j in range(2):\n  v[i, j] = m.new_int_var(0, 3, '')\n"
    old = script("m.add(v[0, 1] < 2)", made)
    report = between(old, old.replace("0, 3", "0, 4"))
    assert report.relation == "superset" and "(4 by order): #0 (line 6)" in str(report)
    swapped = made.replace("for i", "for J").replace("for j", "for i").replace("for J", "for j")
    for variables in ("", XY):  # equal as models, but not the same cell
        with pytest.raises(InputError, match=r"unnamed variables.*line"):
            between(
                old.replace(made, variables + made),
                script("m.add(v[1, 0] < 2)", variables + swapped),
            )


def test_models_that_share_nothing_are_never_the_same(between):
    old, renamed = script("m.maximize(x)"), XY.replace("')", "2')")
    report = between(old, script("m.maximize(x)", renamed))
    assert (report.verdict, report.relation, report.proved) == ("inconclusive", None, False)
    assert between(old, script("m.maximize(x + b)", renamed)).verdict == "wrong"
    others = script("m.add(y < 3); m.maximize(x)", renamed.replace("x2", "x"))
    assert between(old, others).verdict == "inconclusive"


@pytest.mark.parametrize(
    "draw",
    [
        "random.randrange",
        "random.Random().randrange",
        "np.random.randint",
        "np.random.default_rng().integers",
    ],
)
def test_the_usual_seeds_are_fixed(between, draw):
    source = script(f"import random, numpy as np; m.add(1000 * x <= int({draw}(10**6)))")
    report = between(source, source)
    assert report.relation == "same" and "seed was fixed" in str(report)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (script("import time; m.add(x <= time.time_ns())"), r"(?s)another model each time.*line 4"),
        (OPENING, "never solves"),
        ("import pulp\nopen('result.txt', 'w')", "uses pulp"),
        ("from ortools.linear_solver import pywraplp", "uses linear_solver"),
        (script("input()"), "EOFError.*line 4"),
        ("import sys; sys.argv[1]", "give them after --"),
        ("def f(:", "SyntaxError"),
        (script("m.add_division_equality(x, y, b)"), "CP-SAT rejects"),
    ],
)
def test_refusals(between, source, words):
    with pytest.raises(InputError, match=words):
        between(source, script(""))


def test_a_new_script_that_crashes_or_hangs(between):
    report = between(script(""), script("1 / 0"))
    assert report.exit_status == 4 and "line 4" in report.summary
    report = between(script(""), script("while True: pass"), time_limit=0.2)
    assert report.exit_status == 3 and "line 4" in report.summary


def test_a_script_that_catches_everything_does_not_go_on(between, tmp_path):
    source = script("try:\n s.solve(m)\nexcept:\n pass\nopen('result.txt', 'w')")
    assert between(source, source).relation == "same"
    assert not (tmp_path / "result.txt").exists()


def test_two_copies_of_a_project_with_flags_and_a_data_file(cli, write, tmp_path):
    main = """
from absl import app, flags
from ortools.sat.python import cp_model
from plant.rules import add_rules
EXTRA = flags.DEFINE_integer("extra", 0, "")

class Plan:
    def __init__(self, _):
        self.model = cp_model.CpModel()
        add_rules(self.model, int(open("top.txt").read()), EXTRA.value)
        cp_model.CpSolver().SearchForAllSolutions(self.model, None)

app.run(Plan)
"""
    for copy, sign in (("old", "+"), ("new", "-")):
        for folder in ("plant", "scripts", ".git"):
            (tmp_path / copy / folder).mkdir(parents=True)
        write(f"{copy}/scripts/main.py", main), write(f"{copy}/scripts/top.txt", "5")
        rules = (
            f"def add_rules(m, top, extra):\n m.add(m.new_int_var(0, 9, 'x') <= top {sign} extra)"
        )
        write(f"{copy}/plant/rules.py", rules)
    assert cli("diff", "old/scripts/main.py", "new/scripts/main.py").exit_code == 0
    result = cli("diff", "old/scripts/main.py", "new/scripts/main.py", "--", "--extra", "1")
    assert result.exit_code == 1 and "new/plant/rules.py, line 2" in result.stdout


PACKING = """\
from ortools.sat.python import cp_model

def build(weights, capacity):
    m, n = cp_model.CpModel(), range(len(weights))
    x = {(i, b): m.NewBoolVar(f"x_{i}_{b}") for i in n for b in n}
    y = [m.NewBoolVar(f"y_{b}") for b in n]
    loads = [sum(weights[i] * x[i, b] for i in n) for b in n]
    for i in n:
        m.AddExactlyOne(x[i, b] for b in n)
        m.Add(loads[i] <= capacity * y[i])
        #1m.Add(sum(x[i, b] for b in n[i + 1 :]) == 0)
        #2m.Add(loads[max(0, i - 1)] >= loads[i])
    m.Minimize(sum(y))
    return m, x
"""
ITEMS = {"weights": [48, 30, 19, 36, 36, 27], "capacity": 100}


def test_a_search_from_data_finds_two_rules_that_clash(cli, write):
    write("old.py", PACKING), write("items.json", json.dumps(ITEMS))
    write("ordered.py", PACKING.replace("#1", ""))
    write("slip.py", PACKING.replace("#1", "").replace("#2", ""))
    report = diff("old.py:build", "ordered.py:build", ITEMS, prunes=True, search_time=1)
    assert (report.verdict, report.relation) == ("agree", "subset") and "other sets" in str(report)
    result = cli("diff", "old.py:build", "slip.py:build", "items.json", "--prunes", "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == 1 and len(found["data"]["weights"]) == 2
    assert [each["line"] for each in found["lost_optimum"]["lines"]] == [11, 12]


def bounded(highs):
    from ortools.sat.python.cp_model import CpModel

    assert len(highs) > 1
    model = CpModel()
    for i, high in enumerate(highs):
        model.new_int_var(0, high, f"x{i}")
    return model


def test_functions_take_data_and_those_on_which_old_fails_are_passed_over():
    report = diff(bounded, lambda highs: bounded([min(h, 50) for h in highs]), [1], [7, 20, 45])
    assert report.relation == "subset" and len(report.data) == 2 and max(report.data) == 51
    assert "passed over" in str(report) and report.counterexamples[0].instance.data == report.data
    assert diff(bounded, lambda highs: bounded(highs[3:]), [7, 20, 45]).verdict == "error"
    with pytest.raises(InputError, match="AssertionError"):
        diff(bounded, bounded, [1])
    with pytest.raises(InputError, match="needs data"):
        diff(bounded, bounded)
