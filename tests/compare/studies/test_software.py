"""Which edits of solvetwice supersede which runs."""

import ast
import functools
import shutil

import pytest

from compare import bench
from compare.methods.specs import parse
from compare.runs import Limits
from compare.studies.plan import software
from compare.studies.store.setups import Setup
from problems import Domination

METHODS = ("classic", "cpsat", "auto", "exec:true")
ROOT = software.ROOT


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Change a file in a copy of the source, which the setups then take for the real one."""
    copy = tmp_path / "source"
    for package in ("problems", "classic", "formulations", "compare"):
        shutil.copytree(ROOT / package, copy / package, ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(software, "ROOT", copy)
    monkeypatch.setattr(software, "_version", functools.cache(software._version.__wrapped__))
    parsed, real = {}, software._bare_code

    def bare_code(file):
        if file not in parsed:
            parsed[file] = real(file)
        return parsed[file]

    def change(name, rewrite=lambda text: text + "\nEDITED = True\n"):
        (copy / name).write_text(rewrite((copy / name).read_text("utf-8")), "utf-8")
        parsed.pop(copy / name, None)
        software._version.cache_clear()

    monkeypatch.setattr(software, "_bare_code", bare_code)
    return change


def test_an_edit_supersedes_only_the_methods_that_it_can_affect(edit):
    def setups():
        return {name: software.setup_of(Domination, parse(name), Limits()) for name in METHODS}

    affected = {
        "problems/files/graphs/dimacs.py": (),
        "problems/files/limits.py": (),
        "problems/domination/formats.py": ("exec:true",),  # it writes a program's input too
        "problems/domination/families.py": (),
        "problems/domination/shrinking.py": (),
        "problems/drawing/text.py": (),
        "problems/schema/__init__.py": (),
        "formulations/analysis/probing.py": (),
        "problems/domination/checker.py": METHODS,
        "problems/domination/board.py": METHODS,
        "problems/contract/budget.py": METHODS,
        "classic/jit.py": ("classic", "auto"),
        "formulations/engines/cpsat/driver.py": ("cpsat", "auto"),
        "compare/catalogue/schedule.py": ("auto",),
        "compare/methods/auto/stages.py": ("auto",),
        "problems/files/judge.py": ("exec:true",),
        "problems/files/exchange.py": ("exec:true",),
    }
    for file, expected in affected.items():
        before = setups()
        edit(file)
        assert tuple(name for name, now in setups().items() if now != before[name]) == expected, (
            file
        )


def test_a_reader_beside_a_writer_supersedes_no_program(edit):
    before = software.setup_of(Domination, parse("exec:true"), Limits())
    edit("problems/domination/formats.py", lambda text: text + "def read(source: Source): pass")
    assert software.setup_of(Domination, parse("exec:true"), Limits()) == before


def test_runs_outlive_a_reader_and_a_comment_but_not_a_checker(edit, study, db):
    path = study("brute", sizes=[2], count=1)
    assert bench(path, db).ran == 1
    edit("problems/files/instances.py")
    edit("problems/domination/checker.py", lambda text: "# So.\n" + text.replace('"""', '""" ', 3))
    assert bench(path, db).ran == 0
    edit("problems/domination/checker.py")
    assert bench(path, db).ran == 1


def test_no_solver_or_checker_imports_what_is_taken_for_unrelated():
    patterns = [*software.UNRELATED, *(p for each in software.SOURCES.values() for p in each)]
    assert [pattern for pattern in patterns if not any(ROOT.glob(pattern))] == []
    unrelated = software._matching(software.UNRELATED) - {ROOT / "problems/__init__.py"}
    names = {".".join(file.relative_to(ROOT).with_suffix("").parts) for file in unrelated}
    files = [*software.files_of("source of classic"), *software.files_of("source of formulations")]
    for file in [*files, *ROOT.glob("problems/*/checker.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                imported = {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
                assert not imported & names, file


def test_a_side_depends_on_its_own_solver_and_a_plug_in_on_what_it_imports(write, tmp_path):
    write("p.py", "import json\ndef f(board):\n    import cloudpickle\n")
    classic, model, plugin = (
        software.setup_of(Domination, parse(name, tmp_path), Limits()).software
        for name in ("classic.rows", "cpsat", "p.py:f")
    )
    assert "ortools" not in classic and "ortools" in model and "cloudpickle" in plugin
    assert "solvetwice" not in {*classic, *model, *plugin}


def test_only_what_is_known_to_have_changed_is_said_to():
    def setup(fingerprint, **versions):
        return Setup("coins", "f", fingerprint, 1.0, 1.0, 1, versions)

    old = setup("a+b", python="3.11", solvetwice="0.1.0")
    assert setup("a+c", python="3.11", numba="1").changes_since(old) == ["the problem's class"]
    assert setup("c+b", python="3.12").changes_since(old) == [
        "perhaps its function",
        "python 3.11 to 3.12",
    ]
