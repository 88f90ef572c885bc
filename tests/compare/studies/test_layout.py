"""What a reader sees of a table: in LaTeX, on the page and in a terminal."""

import io
import os
import re
import shutil
import subprocess
from math import inf

import pytest
from rich.console import Console

from compare import write_report
from compare.studies.report import canvas, figures, formats, instances, latex, tables
from compare.studies.report.layout import Table
from compare.studies.report.names import lines, shortened
from compare.studies.report.notes import summary
from tests.compare.studies.helpers import invent, read_results, timed

LONG = [
    "formulations.py:single_commodity_flow",
    "formulations.py:multi_commodity_flow_with_lifted_bounds",
    "formulations.py:miller_tucker_zemlin[symmetry_breaking=true]",
    "formulations.py:miller_tucker_zemlin[symmetry_breaking=false]",
    "cpsat.assignment[linearization_level=2,use_objective_lb_search=true]",
    "formulations.py:separator_cuts_lazy",
    "formulations.py:arborescence",
]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Seven methods, of which the last times out on the first instance."""
    details = {"variables": 12345, "constraints": 23456, "nonzeros": 345678, "root_bound": -30.5}
    details |= {"nodes": 45678, "conflicts": 567890}
    runs = {
        name: [timed(name, 0.0123 * (i + 1) * k, -20, details=details) for k in range(1, 5)]
        for i, name in enumerate(LONG)
    }
    runs[LONG[-1]][0] = inf
    db = tmp_path_factory.mktemp("seven") / "runs.db"
    boards = [f"boards/benchmark_set_a/instance_number_{i}.txt" for i in range(4)]
    return invent(db, runs, boards=boards, baseline=LONG[2], holdout=0.5)


@pytest.fixture(scope="module")
def out(store):
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(figures, "of_suite", lambda *_: [])  # they take seconds, and scale to fit
        return write_report(store, store.parent / "out").parent


def test_short_names_stay_distinct_and_explain_their_acronyms():
    assert [short.text for short in shortened(LONG).values()] == [
        *("SCF", "MCFWLB", "MTZ[SB=on]", "MTZ[SB=off]", "cpsat.assignment[LL=2,UOLS=on]"),
        *("separator_cuts_lazy", "arborescence"),
    ]
    assert shortened(LONG)[LONG[2]].key == ("MTZ: miller_tucker_zemlin", "SB: symmetry_breaking")
    alike = ["a.py:flow", "b.py:flow", "c.py:mip", "mip", "Flow with a name of its own"]
    assert [short.text for short in shortened(alike).values()] == alike
    twins = shortened(["single_commodity_flow", "strong_cumulative_formulation", "exec:./bin/go"])
    assert [short.text for short in twins.values()] == ["SCF", "SCF'", "go"]


def test_a_label_breaks_only_between_words():
    assert lines("m.py:tree[border=true,level=2]", 13) == ["m.py:tree", "[border=true,", "level=2]"]
    assert lines("linearization_level", 8) == ["linearization_", "level"]
    assert lines("6 proved, 1 timed out", 12) == ["6 proved,", "1 timed out"]
    assert canvas.wrapped("x" * 40, 26) == "x" * 40


@pytest.mark.parametrize("width", [30, 80, 200])
def test_a_terminal_breaks_no_word_and_loses_no_figure(store, width):
    table = tables.standings(read_results(store).suites[0])
    console = Console(file=io.StringIO(), width=width)
    console.print(formats.terminal(table, width), crop=False)
    printed = console.file.getvalue()
    names = LONG if width == 200 else [short.text for short in shortened(LONG).values()]
    assert {*names, "time-out", "0.0307"} <= set(printed.split())
    assert width == 30 or max(map(len, printed.splitlines())) <= width


def test_latex_has_short_names_the_best_in_bold_and_no_column_of_zeros(out):
    text = (out / "suite-standings.tex").read_text().partition("\n")[2]
    assert r"method & rank & solved & time-out & PAR2 (s) & SGM (s) \\" in text
    assert r"SCF & 1 & \textbf{4} & 0 & \textbf{0.0307} &" in text
    assert "virtual best & -- & 4 & -- & 0.0307 &" in text
    assert r"SCF: single\_commodity\_flow" in text and ".py" not in text
    assert "crashed" in (out / "suite-standings.csv").read_text()
    assert "& $-$20 &" in (out / "suite-instances.tex").read_text()


def test_a_long_table_is_cut_between_its_blocks():
    rows = [{"group": f"group {r // 10}", "method": "m", "n": r} for r in range(50)]
    text = latex.tabulars(Table("k", "t", "c", ["group", "method", "n"], rows, heading=1))
    assert [page.count("group") for page in text.split(r"\toprule")[1:]] == [3, 2]


def test_six_proofs_and_a_time_out_read_as_that(store, out):
    results = read_results(store)
    _, rows = instances.outcomes(results.suites[0]).data()
    assert rows[0][2:5] == ["inconclusive", -20, "6 proved, 1 timed out"]
    assert rows[0][-1] == "time-out"
    assert "inconclusive" not in (out / "suite-instances.tex").read_text()
    assert "Of the inconclusive, 1 was proved" in next(summary(results))


def test_one_ending_stands_for_all_the_seeds_of_a_method():
    endings = [["solved"] * 2, ["solved", "time-out"], ["solved", "wrong"], ["memory"] * 2]
    said = "1 proved, 1 proved with some seeds, 1 out of memory, 1 wrong"
    assert instances._outcome(endings) == said


def test_every_table_fits_an_article_that_loads_only_booktabs(out):
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "booktabs.sty"]).returncode:
        pytest.skip("needs pdflatex with booktabs")
    kinds = ["standings", "formulations", "baseline", "holdout", "groups", "ratios"]
    body = "".join(rf"\begin{{table}}\centering\input{{suite-{k}}}\end{{table}}" for k in kinds)
    opening = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (out / "paper.tex").write_text(opening + body + r"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=out, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


def test_the_page_cuts_nothing_off_at_1200_pixels(out, tmp_path):
    if not (browser := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    measure = """<script>
    const boxes = [document.documentElement, ...document.querySelectorAll(".scroll")];
    document.title = "cut off: " + boxes.filter(box => box.scrollWidth > box.clientWidth).length;
    </script>"""
    page = re.sub("<meta http-equiv.*", "", (out / "index.html").read_text("utf-8"))
    (file := tmp_path / "page.html").write_text(page.replace("<details", "<details open") + measure)
    quiet = "disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    flags = [*quiet.split(), "disable-component-update", *["no-sandbox"] * (os.geteuid() == 0)]
    flags += ["headless", f"user-data-dir={tmp_path}", "window-size=1200,800", "dump-dom"]
    command = [browser, *(f"--{flag}" for flag in flags), file.as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "<title>cut off: 0</title>" in done.stdout
