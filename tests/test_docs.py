"""The examples in the docs and in examples/ run as written.

A block with `file=NAME` is saved under that name. Python blocks run in order. In a console block,
each `$ solvetwice` command must not be refused or crash, and must print the lines below it,
apart from timings and drawings, which depend on the machine and on the solver's choices.
"""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.M | re.S)


def untimed(text):
    return " ".join(re.sub(r"[\d.]+x\b|\d+\.\d+|^[┌│├└].*", "", text, flags=re.M).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_in(page, cli, write):
    namespace, source = {"__name__": "__main__"}, page.read_text()
    for block in BLOCK.finditer(source):
        language, name, text = block.groups()
        if name:
            write(name, text)
        elif language == "python":
            above = "\n" * source.count("\n", 0, block.start(3))  # for the right line numbers
            exec(compile(above + text, str(page), "exec"), namespace)
        elif language == "console":
            for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
                command, *expected = example.splitlines()
                result = cli(*shlex.split(command)[1:])
                assert result.exit_code in (0, 1), result.output
                for line in expected:
                    assert line == "..." or untimed(line) in untimed(result.stdout), result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in(page):
    text = BLOCK.sub("", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("formulation.py", "7 boards: 7 agree."),
        ("algorithm.py", "Counterexample: "),
        ("other_library.py", "3 boards: 3 agree."),
        ("knapsack.py", "line 37: model.add_implication(y, x)"),
    ],
)
def test_example_scripts(script, words, capsys):
    runpy.run_path(ROOT / "examples" / script, run_name="__main__")
    assert words in capsys.readouterr().out


def test_the_example_edit_loses_the_last_run_of_days(cli):
    result = cli("diff", *(ROOT / "examples" / "edit" / name for name in ("old.py", "new.py")))
    assert (result.exit_code, result.stdout.split()[0]) == (1, "superset")
    assert "old.py, line 14" in result.stdout


def test_a_script_needs_no_main_guard(python, write):
    source = (ROOT / "examples" / "formulation.py").read_text()
    result = python(write("script.py", source.replace('if __name__ == "__main__"', "if True")))
    assert (result.returncode, result.stdout.count("7 boards: 7 agree.")) == (0, 1)
