"""The four formulations of the example study are short and right, and a slip in each is traced."""

import ast
import shutil
from pathlib import Path

import pytest

from solvetwice import Cut, crosscheck, generate
from tests.compare.studies.helpers import read_results

FILE = Path(__file__).parents[1] / "examples" / "study" / "cuts.py"
SLIPS = {
    "tree": ('cut.size, f"depth', 'sum(cut.shape) - 2, f"depth'),
    "flow": ("<= most * (1 - inside[u]", "<= 4 * (1 - inside[u]"),
    "steps": ("[pool.id((last, v))]", "[pool.id((min(last, 4), v))]"),
    "order": ("cp.intvar(0, cut.size)", "cp.intvar(0, sum(cut.shape) - 2)"),
}
HOOK = Cut.from_grid([[1, 9, 1, 1], [1, 9, 9, 1], [1, 9, 9, 1], [35, 1, 1, 1]])


def test_each_is_under_thirty_lines():
    functions = [f for f in ast.parse(FILE.read_text()).body if getattr(f, "name", "") in SLIPS]
    assert [f.end_lineno - f.lineno + 2 < 30 for f in functions] == [True] * 4


def test_they_agree_with_the_classic_side():
    boards = [HOOK, *generate(Cut, 12, size=3, family="small", vary=True)]
    crosscheck(boards, [*(f"{FILE}:{name}" for name in SLIPS), "classic"]).raise_on_failure()


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_traced_to_its_line(name, write):
    right, wrong = SLIPS[name]
    file = write("cuts.py", FILE.read_text().replace(right, wrong))
    (found,) = crosscheck(HOOK, [f"{file}:{name}", "classic"], shrink_time=0).counterexamples
    assert wrong in found.diagnosis


@pytest.mark.parametrize(("rounding", "status"), [("int(d + 0.5)", 0), ("int(d)", 1)])
def test_the_tsp_study_meets_its_optima_and_shows_a_wrong_parser(cli, tmp_path, rounding, status):
    pytest.importorskip("vrplib")
    copy = shutil.copytree(FILE.parents[1] / "tsp", tmp_path / "tsp")
    for name, old, new in (("tsp.py", "int(d + 0.5)", rounding), ("study.toml", "*", "8")):
        (copy / name).write_text((copy / name).read_text().replace(old, new))
    lines = (copy / "optima.csv").read_text().splitlines()
    (copy / "optima.csv").write_text("\n".join([lines[0], lines[1], lines[9]]))
    assert cli("bench", copy / "study.toml", "--db", "tsp.db").exit_code == status
    assert read_results("tsp.db").suites[0].size_name == "cities"
