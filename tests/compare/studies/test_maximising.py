"""A study of a problem that maximises, down to a report that has never seen its class."""

import csv
import json
from dataclasses import dataclass
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from compare import bench, load_results, write_report
from compare.runs import Run
from compare.studies.report import figures
from problems import InvalidWitness, Problem, Result

SOURCE = """
from dataclasses import dataclass
from problems import InvalidWitness, Problem, Result

@dataclass(frozen=True)
class Highest(Problem):
    maximises = True
    top: int

    def check(self, witness):
        if witness[0] > self.top:
            raise InvalidWitness("too high")
        return witness[0]

def exact(task: Highest):
    if task.top < 0:
        return Result("feasible", bound=task.top + 5, witness=[task.top - 1])
    return Result("optimal", witness=[task.top])

def rough(task: Highest, budget):
    budget.note(task.top - 4, task.top + 9)
    budget.note(task.top - 2, task.top + 2)
    details = {"root_bound": task.top + 2.5}
    return Result("feasible", bound=task.top + 2, witness=[task.top - 2], details=details)

def timid(task: Highest):
    return Result("optimal", witness=[task.top - 3])
"""
STUDY = """
[[suite]]
problem = "high.py:Highest"
files = "*.json"
methods = ["high.py:exact", "high.py:rough", "high.py:timid"]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("highest")
    (folder / "high.py").write_text(SOURCE)
    (folder / "study.toml").write_text(STUDY)
    for name, top in (("above", 10), ("below", -10)):
        document = {"version": 1, "problem": "highest", "top": top}
        (folder / f"{name}.json").write_text(json.dumps(document))
    assert bench(folder / "study.toml", folder / "runs.db").verdict == "wrong"
    (folder / "high.py").unlink()
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(figures, "_MOST_PLOTS", 0)
        write_report(folder / "runs.db", folder)
    return folder


def test_the_lower_optimum_is_the_refuted_one(folder):
    runs = load_results(folder / "runs.db")
    assert runs.flag.tolist() == ["", "", "refuted"] * 2
    assert runs.value.tolist() == [10, 8, 7, -11, -12, -13]
    assert runs.bound.tolist() == [10, 12, 7, -5, -8, -13]
    assert runs.root_gap[[1, 4]].tolist() == pytest.approx([2.5 / 12.5, 3.5 / 11])
    assert runs.gap[[1, 4]].tolist() == pytest.approx([4 / 12, 4 / 12])
    assert "high.py:timid says that nothing above" in (folder / "index.html").read_text("utf-8")


def test_the_best_value_is_the_highest_and_the_best_bound_the_lowest(folder):
    rows = csv.DictReader((folder / "highest-instances.csv").read_text("utf-8").splitlines())
    assert [row["answer"] for row in rows] == ["10", "best -11, bound -8"]


def test_the_plot_has_a_rising_solution_and_a_falling_upper_bound(folder):
    texts = set(ElementTree.parse(folder / "highest-convergence-1.svg").getroot().itertext())
    assert "upper bound" in texts and "lower bound" not in texts
    run = Run("m", "feasible", sense=-1, course=((1, 3, 9), (2, 5, 7), (3, 4, 8)))
    assert [level for _, level in figures._trace(run, 1, None)] == [3, 5, 5, 5]
    assert [level for _, level in figures._trace(run, 2, None)] == [9, 7, 7, 7]


@pytest.mark.parametrize(("sense", "shaded"), [(1, (0, 5)), (-1, (7, 10))])
def test_only_bounds_lie_in_the_shaded_area(sense, shaded):
    axes = Figure().add_subplot(ylim=(0, 10))
    figures._shade_bounds(
        axes, [Run("m", "feasible", value, sense=sense) for value in (5, 7)], sense
    )
    (area,) = axes.patches
    assert (area.get_y(), area.get_y() + area.get_height()) == shaded


def test_equal_data_under_two_senses_are_two_instances(db):
    @dataclass(frozen=True)
    class Least(Problem):
        top: int

        def check(self, witness):
            if not 0 <= witness[0] <= self.top:
                raise InvalidWitness("out of range")
            return witness[0]

    class Most(Least):
        maximises = True

    def end(task):
        return Result("optimal", witness=[task.top if task.maximises else 0])

    suites = [{"problem": kind, "instances": [kind(5)], "methods": end} for kind in (Least, Most)]
    bench({"suite": suites}, db)
    runs = load_results(db)
    assert runs.value.tolist() == [0, 5] and runs.solved.all()
