"""What the user docs and `--help` show stays. To remove an entry, give its upgrade step."""

import importlib
import inspect
import json
import re
from pathlib import Path

import pytest
import typer

from compare import catalogue
from compare.cli import app
from problems import Cut, Domination, Tiling

LIMITS = "time_limit memory_limit"
NAMES = {
    "problems": "Budget Cut Domination InputError InvalidWitness LimitReached Piece Problem "
    "Result Skip Tiling algorithm generate read read_graph sweep",
    "formulations": "add_connected cpmpy_model cpsat maxsat mip",
    "compare": "CheckFailed Report Run bench count crosscheck diff explain load_results solutions "
    "solve write_report",
}
ARGUMENTS = {
    "problems.Tiling.deficient": "k hole rules",
    "problems.Tiling.from_grid": "rows columns holes rules * pieces rotations reflections",
    "problems.Cut.from_grid": "values rules * tolerance",
    "problems.Cut.from_graph": "graph weight root rules * tolerance",
    "problems.Domination.from_grid": "rows columns blocked rules * piece weights distance",
    "problems.Domination.from_graph": "graph blocked rules * weight distance",
    "problems.Piece": "cells uses",
    "problems.Result": "status value bound witness details",
    "problems.algorithm": "function * supports requires reach warm_up count solutions",
    "problems.read": "problem path * rules format weight directed header encoding",
    "problems.read_graph": "path * format directed header encoding ignore_edge_data",
    "problems.generate": "problem count * size family seed rules vary",
    "problems.sweep": "problem cells * rules",
    **dict.fromkeys(
        [f"formulations.{name}" for name in ("cpsat", "mip", "maxsat", "cpmpy_model")],
        "function * parameters supports requires reach complete",
    ),
    "formulations.add_connected": "model graph chosen * root encoding",
    "compare.solve": f"instance method * witness {LIMITS} workers seed",
    "compare.count": f"instance method * {LIMITS}",
    "compare.solutions": f"instance method * {LIMITS}",
    "compare.crosscheck": f"instances methods * rules counts {LIMITS} workers seed shrink_time "
    "search_time jobs",
    "compare.diff": f"old new * arguments prunes {LIMITS} workers seed search_time",
    "compare.explain": f"instances model * rules arguments {LIMITS} workers seed search_time",
    "compare.bench": "study db * jobs scheduler keep redo",
    "compare.load_results": "db * superseded",
    "compare.write_report": "db out * against force measure only figure_width",
}
BOARD = "--rule --format --piece --tolerance --no-rotations --no-reflections --option"
BOARD += " --weight --directed --header --encoding --distance"
RUN = "--method -m --time-limit --memory-limit --workers"
FLAGS = {
    "check": f"{BOARD} {RUN} --exec --exec-format --all --random --size --family --seed --sweep "
    "--count --search-time --jobs -j --coverage --shrink-time --save --verbose -v --no-witness "
    "--force --json",
    "solve": f"{BOARD} {RUN} --exec --exec-format --seed --picture --no-witness --judge --json "
    "--force",
    "diff": "--prunes --time-limit --memory-limit --workers --seed --search-time --json",
    "explain": f"{BOARD} {RUN} --seed --search-time --json",
    "count": f"{BOARD} {RUN} --judge --json",
    "verify": f"{BOARD} {RUN} --judge --json",
    "generate": "--family --size --count --vary --seed --rule --out --force --judge --json",
    "methods": "--json",
    "export": f"{BOARD} {RUN} --seed --out -o --force",
    "audit": "--boards --seed --time-limit --json",
    "bench": "--db --jobs -j --scheduler --time-limit --memory-limit --workers --keep --redo "
    "--force --json",
    "report": "--out --format --against --max-slowdown --measure --only --figure-width --force "
    "--json",
}
METHODS = {
    Tiling: "classic.divide classic.stamp classic.matching classic.cover classic.learn "
    "classic.profile classic.portfolio cpsat.placements cpsat.directions cpsat.elbows "
    "cpsat.dyadic cpsat.windows mip.placements maxsat.placements classic.article cpsat.basic",
    Cut: "classic.dfs classic.subsets classic.frontier cpsat.tree cpsat.flow cpsat.circuit "
    "cpsat.lazy cpsat.path mip.flow maxsat.steps classic.simpath classic.article cpsat.basic",
    Domination: "classic.rows classic.strips classic.diagram classic.branch classic.treewidth "
    "classic.rooks classic.portfolio cpsat.cover cpsat.assignment cpsat.automaton mip.cover "
    "maxsat.cover classic.connected cpsat.reduced classic.article cpsat.basic",
}
RUN_KEYS = "instance method status value bound witness seconds peak_mb fault note count details"


def test_the_docs_show_all_that_is_pinned():
    root = Path(__file__).parents[2]
    pages = {root / "README.md", *root.glob("docs/**/*.md")} - {root / "docs" / "architecture.md"}
    shown = set(re.findall(r"\w+", " ".join(page.read_text() for page in pages)))
    pinned = " ".join([*NAMES.values(), *ARGUMENTS.values(), *METHODS.values(), RUN_KEYS])
    assert set(re.findall(r"\w+", pinned)) <= shown


@pytest.mark.parametrize("package", NAMES)
def test_names(package):
    assert set(importlib.import_module(package).__all__) >= set(NAMES[package].split())


@pytest.mark.parametrize("path", ARGUMENTS)
def test_arguments(path):
    package, *names = path.split(".")
    target = importlib.import_module(package)
    for name in names:
        target = getattr(target, name)
    positional, _, keywords = ARGUMENTS[path].partition("*")
    actual = inspect.signature(target).parameters
    assert list(actual)[: len(positional.split())] == positional.split()
    assert actual.keys() >= set(keywords.split())


def test_flags():
    commands = typer.main.get_command(app).commands
    actual = {
        name: {flag for each in command.params for flag in each.opts if flag.startswith("-")}
        for name, command in commands.items()
    }
    assert [(c, f) for c, flags in FLAGS.items() for f in flags.split() if f not in actual[c]] == []


@pytest.mark.parametrize("problem", METHODS)
def test_method_names(problem):
    assert set(catalogue.methods(problem)) >= set(METHODS[problem].split())


def test_json_keys(cli, write):
    board = write("a.txt", "2 2\n1 1\n1 2\n")

    def first(*arguments, stdin=None):
        return json.loads(cli(*arguments, "--json", stdin=stdin).stdout.splitlines()[0])

    def has(record, keys):
        return set(record) >= set(keys.split())

    solved = first("solve", "domination", board)
    assert has(solved, RUN_KEYS)
    assert has(solved["seconds"], "build solve check cpu")
    checked = first("check", "domination", board, "-m", "published")
    assert has(checked, "instance verdict blamed reason runs referee counterexample")
    assert has(checked["runs"][0], RUN_KEYS)
    assert has(checked["counterexample"], "cells text rules reason diagnosis")
    assert has(first("count", "domination", board), "instance method count counts")
    assert has(first("verify", "domination", board, stdin="[]"), "instance valid value fault")
    assert has(
        first("methods"), "problem name rules summary requires features tasks options install"
    )
    audited = first("audit", "tiling", "--boards", 1)
    assert has(audited, "problem defect counterexamples notes rates")
    assert has(audited["rates"][0], "family size wrong boards")
