"""A stored run counts only while all that it loaded and read is as it was."""

import sys
from pathlib import Path

import pytest

from compare import bench, load_results
from compare.methods.specs import parse
from compare.studies.run import local
from compare.workers import inputs
from problems import Domination, InputError
from tests.compare.studies.helpers import PLUGINS, query

CELL = Domination.from_grid(1, 1)
LIBRARY = "import sys; from pathlib import Path; sys.path.append(str(Path('lib').absolute()))\n"


def run(db, *methods, time_limit=10, seeds=0, **keys):
    """The number of runs done, and each one's value."""
    suite = {"problem": "domination", "instances": [CELL], "methods": list(methods)}
    ran = bench({"suite": [suite], "time_limit": time_limit, "seeds": seeds}, db, **keys).ran
    return ran, load_results(db).value.tolist()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def answer(write, tmp_path):
    """Put the answer in a module of another folder, in a data file, and in a file's name."""

    def put(value):
        (tmp_path / "lib").mkdir(exist_ok=True)
        write("lib/far.py", f"ANSWER = {value}" + " " * value)  # Python dates bytecode by size too
        write("answer.txt", str(value))
        for old in tmp_path.glob("lib/*.mark"):
            old.unlink()
        write(f"lib/{value}.mark", "")

    put(1)
    return put


@pytest.mark.parametrize(
    "source",
    [
        LIBRARY + "from far import ANSWER\ndef f(board): return ANSWER",
        LIBRARY + "def f(board): return __import__('f' + 'ar').ANSWER",
        "ANSWER = int(open('answer.txt').read())\ndef f(board): return ANSWER",
        "import numpy\ndef f(board): return int(numpy.loadtxt('answer.txt'))",
        "import glob\ndef f(board): return int(glob.glob('lib/*.mark')[0][4])",
    ],
)
def test_what_a_plug_in_used_ties_its_runs_and_no_others(source, answer, write, db):
    write("p.py", source)
    write("m.py", PLUGINS)
    assert [run(db, "p.py:f", "m.py:brute") for _ in range(2)] == [(2, [1, 1]), (0, [1, 1])]
    answer(0)
    assert run(db, "p.py:f", "m.py:brute") == (1, [0, 1])
    answer(1)
    assert run(db, "p.py:f", "m.py:brute") == (0, [1, 1])


def test_two_plug_ins_that_share_a_module_are_both_tied_to_it(answer, write, db, caplog):
    for name in "pq":
        write(f"{name}.py", LIBRARY + f"import far\ndef {name}(board): return far.ANSWER")
    run(db, "p.py:p", "q.py:q")
    answer(2)
    assert run(db, "p.py:p", "q.py:q") == (2, [2, 2])
    assert "To run again (changed: far.py):" in caplog.messages


def test_a_function_and_a_run_that_was_killed_are_tied_too(answer, db):
    def waits(board):
        while Path("answer.txt").read_text() == "1":
            pass
        return 2

    assert [run(db, waits, time_limit=0.2)[0] for _ in range(2)] == [1, 0]
    answer(2)
    assert run(db, waits, time_limit=0.2) == (1, [2])


def test_a_python_program_is_tied_to_its_imports_and_their_path(answer, write, db, monkeypatch):
    write("program.py", "import far\nprint(far.ANSWER)")
    method = f"exec:{sys.executable} program.py"
    monkeypatch.setenv("PYTHONPATH", "lib")
    assert [run(db, method) for _ in range(2)] == [(1, [1]), (0, [1])]
    answer(2)
    assert run(db, method) == (1, [2])
    Path("other").mkdir()
    write("other/far.py", "ANSWER = 3")
    monkeypatch.setenv("PYTHONPATH", "other")
    assert run(db, method) == (1, [3])


def test_a_run_that_lacked_a_module_is_repeated(answer, write, db):
    write("p.py", LIBRARY + "def f(board): return __import__('late').ANSWER")
    run(db, "p.py:f")
    write("lib/late.py", "ANSWER = 1")
    assert run(db, "p.py:f") == (1, [1])


def test_the_recorder_hides_no_sitecustomize(write, db, monkeypatch):
    write("sitecustomize.py", "import builtins; builtins.ANSWER = 1")
    monkeypatch.setenv("PYTHONPATH", ".")
    assert run(db, f"exec:{sys.executable} -c print(ANSWER)") == (1, [1])


def test_what_a_method_writes_is_no_input(write, db):
    source = """
import tempfile
def f(board):
    print("ran", file=open("log.txt", "a"))
    with tempfile.NamedTemporaryFile("w+") as file:
        print(1, file=file, flush=True)
        return int(open(file.name).read())
"""
    write("p.py", source)
    assert [run(db, "p.py:f", seeds=[0, 1])[0] for _ in range(2)] == [2, 0]


def test_an_edit_in_mid_study_repeats_the_runs(answer, write, db, monkeypatch):
    def then_edited(*arguments, perform=local.perform):
        done = perform(*arguments)
        answer(2)
        return done

    write("p.py", "def f(board): return int(open('answer.txt').read())")
    with monkeypatch.context() as patched:
        patched.setattr(local, "perform", then_edited)
        assert run(db, "p.py:f", seeds=[0, 1]) == (2, [1, 2])
    assert run(db, "p.py:f", seeds=[0, 1]) == (2, [2, 2])


@pytest.mark.parametrize(
    "method",
    [
        "exec:cat answer.txt",
        "exec:sh wrapper.sh",
        f"exec:{sys.executable} -I -c print(1)",
        "p.py:f",
    ],
)
def test_unknown_inputs_allow_no_reuse_but_by_keep_or_to_resume(method, answer, write, db, caplog):
    write("wrapper.sh", "cat answer.txt")
    write("p.py", "import subprocess\ndef f(board): return int(subprocess.getoutput('echo 1'))")
    assert [run(db, method, seeds=[0, 1])[0] for _ in range(2)] == [2, 2]
    assert "perhaps unseen files, since it runs " in caplog.text
    query(db, "DELETE FROM runs WHERE id = 4")
    assert run(db, method, seeds=[0, 1])[0] == 1 and "Resuming" in caplog.text
    assert [run(db, method, seeds=[0, 1], keep=keep)[0] for keep in ("*", "*", ())] == [0, 0, 2]


def test_an_installed_package_is_known_by_what_its_installer_listed(tmp_path):
    def state(listed):
        folder = tmp_path / "site-packages" / "kit-1.dist-info"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "RECORD").write_text(f"kit/core.py,sha256={listed},9\n")
        inputs._installed.cache_clear()
        return inputs.state(f"package {folder.parent / 'kit'}", parse("cpsat"))

    assert state("a") == state("a") != state("b")
    assert inputs.state("package numpy", parse("cpsat"))


def test_files_that_only_the_cluster_has_are_unknown():
    there = {"file nowhere.txt": "abc", "place the import path": "other"}
    here = inputs.seen_from_here(there, spec := parse("cpsat"))
    assert not inputs.changed(here, spec) and "unknown the cluster has other files" in here


def test_redo_runs_one_method_again_and_loses_nothing(cli, study, db):
    path = study("brute", "again", sizes=[3])
    bench(path, db)
    done = cli("bench", path, "--db", db, "--redo", "again", "--keep", "*")
    assert "2 runs done now; 2 were already" in done.stderr
    assert [bench(path, db, redo=redo).ran for redo in ((), "*")] == [0, 4]
    assert len(load_results(db, superseded=True)) == 10
    with pytest.raises(InputError, match="did you mean"):
        bench(path, db, redo="m.py:agian")
    with pytest.raises(InputError, match="both kept and redone"):
        bench(path, db, redo="again", keep="again")


def test_a_superseded_solution_refutes_a_later_proof(cli, study, db):
    bench(study("brute", sizes=[1], count=1), db)
    done = cli("bench", study("lavish", sizes=[1], count=1), "--db", db)
    assert done.exit_code == 1 and "an earlier run of m.py:brute has a checked" in done.stdout
    assert cli("report", db, "--out", "out").exit_code == 0


OWN = """
from dataclasses import dataclass
from problems import InvalidWitness, Problem, Result

@dataclass(frozen=True)
class Least(Problem):
    name_of_file: str

    def check(self, witness):
        (number,) = dict.fromkeys(witness)  # it needs the tuple that JSON would lose
        if number[0] < int(open(self.name_of_file).read()):
            raise InvalidWitness("too small")
        return number[0]

def one(least): return [(1,)]
def two(least): return [(2,)]
"""


@pytest.mark.parametrize(("least", "verdict"), [(1, "wrong"), (2, "inconclusive")])
def test_it_refutes_only_if_todays_checker_takes_it(answer, write, db, least, verdict):
    write("own.py", OWN)
    write("a.json", '{"name_of_file": "answer.txt"}')
    suite = {"problem": "own.py:Least", "files": "a.json"}
    bench({"suite": [{**suite, "methods": "own.py:one"}]}, db)
    answer(least)
    assert bench({"suite": [{**suite, "methods": "own.py:two"}]}, db).verdict == verdict


def test_every_crash_is_shown_even_beside_a_wrong_answer(cli, study, db):
    done = cli("bench", study("crash", "boastful", "brute", sizes=[2], count=1), "--db", db)
    assert "m.py:crash failed: ValueError: oops" in done.stdout
