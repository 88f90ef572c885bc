import json
import os
import subprocess
import sys

import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

from compare import load_results
from compare.catalogue.flags import EXAMPLES

SAMPLE = "3 3\n10 1 52\n20 30 1\n1 2 3\n"


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_tour_agrees_everywhere(cli):
    result = cli("check", "--json")
    assert result.exit_code == 0
    assert {record["verdict"] for record in records(result)} == {"agree"}


def test_help_imports_nothing_heavy(python):
    script = "import sys, compare.cli; print({'numpy', 'rich', 'problems'} & set(sys.modules))"
    assert python("-c", script).stdout == "set()\n"


@pytest.mark.parametrize(
    ("problem", "given", "printed"),
    [
        ("cut", SAMPLE, "3\n"),
        ("cut", "3 2\n1 4 3\n2 1 1\n", "0\n"),
        ("domination", "2 2\n1 1\n1 2\n1 1\n1 1\n4 0\n", "2\n-1\n4\n"),
        ("domination", "p ds 3 2\n1 2\n2 3\n", "1\n2\n"),
        ("tiling", "1\n1 2\n", "1 0\n1 1\n"),
        ("tiling", "...\n", "-1\n"),
    ],
)
def test_judge_output(cli, problem, given, printed):
    result = cli("solve", problem, "--judge", stdin=given)
    assert (result.exit_code, result.stdout) == (0, printed)


def test_solve_draws_the_answer_and_says_who_found_it(cli):
    lines = cli("solve", "cut", stdin="2 2\n1 1\n1 3\n").stdout.splitlines()
    assert lines[0].startswith("<stdin>: 3, optimal (classic.")
    assert lines[1:6] == ["┌─────────┐", "│ 1*   1* │", "│    ┌────┤", "│ 1* │  3 │", "└────┴────┘"]


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("PNG", b"\x89PNG")])
def test_pictures(cli, tmp_path, suffix, start):
    for problem, given in [("tiling", "2\n1 1"), ("cut", SAMPLE), ("domination", "p ds 2 1\n1 2")]:
        assert cli("solve", problem, "--picture", f"a.{suffix}", stdin=given).exit_code == 0
        assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("body", "status"),
    [("return Result('feasible', 3)", 3), ("raise ValueError", 4), ("return [(0, 0)]", 1)],
)
def test_an_unproven_answer_prints_nothing_for_the_judge(cli, write, body, status):
    write("mine.py", f"from problems import Result\ndef mine(board): {body}")
    result = cli("solve", "cut", "-m", "mine.py:mine", "--judge", stdin=SAMPLE)
    assert (result.exit_code, result.stdout) == (status, "")


def test_settings_reach_the_solver_and_show_in_the_name(cli):
    name = "cpsat.tree[linearization_level=2,border=off]"
    (record,) = records(cli("solve", "cut", "-m", name, "--json", stdin=SAMPLE))
    assert record["method"] == "cpsat.tree[border=false,linearization_level=2]"
    assert record["details"]["parameters"]["linearization_level"] == 2
    assert record["details"]["variables"] > 9


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("solve cuts a.txt", "did you mean 'cut'"),
        ("solve cut missing.txt", "missing.txt: No such file"),
        ("solve cut a.txt bad.txt", "bad.txt, line 2: 1.5 is not a whole number"),
        ("solve cut a.txt -m cpsat.tre", "did you mean 'cpsat.tree'"),
        ("solve cut a.txt -m cpsat.tree[boarder=off]", "did you mean 'border'"),
        ("solve cut a.txt -m cpsat[num_workers=many]", "bad CP-SAT parameter"),
        ("solve cut a.txt -m nowhere.py:f", "nowhere.py: No such file"),
        ("solve cut a.txt --rule independent", "unknown cut rule"),
        ("solve cut a.txt --piece king", "cut has no option 'piece'"),
        ("solve cut a.txt --tolerance some", "a whole number or a percentage"),
        ("solve cut a.txt --weight people", "--weight does not apply to a judge file"),
        ("check domination --directed", "say how files are read"),
        ("solve cut a.txt --time-limit 0", "must be a positive number"),
        ("solve cut a.txt --memory-limit lots", "like 500MB"),
        ("solve cut a.txt --picture a.gif", ".svg or .png"),
        ("solve cut a.txt --json --judge", "not both"),
        ("check cut --exec ./nothing", "no such program"),
        ("check cut --random 3 --family plant", "did you mean 'planted'"),
        ("check -m classic", "name a problem first"),
        ("export cut a.txt -m classic", "does not build one single model"),
        ("generate cut --size 100000", "the limit is"),
    ],
)
def test_bad_usage_exits_2_with_the_cause_and_no_results(cli, write, arguments, words):
    write("a.txt", SAMPLE)
    write("bad.txt", "1 2 3\n4 1.5 6")
    result = cli(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


@pytest.mark.parametrize(
    ("flags", "answer", "account"),
    [
        (
            "",
            8,
            "a 5\u00d75 board with 4 blocked cells (judge format); if it is an edge list, give",
        ),
        (
            "--format edges --header",
            1,
            "an undirected graph with 5 nodes and 4 edges (edges format)",
        ),
        ("--header --directed", 4, "a directed graph with 5 nodes and 4 arcs"),
    ],
)
def test_a_command_says_how_it_read_a_file(cli, write, flags, answer, account):
    write("a.txt", "5 4\n2 1\n3 1\n4 1\n5 1\n")
    result = cli("solve", "domination", "a.txt", "-m", "cpsat", "--judge", *flags.split())
    assert result.stdout == f"{answer}\n"
    assert result.stderr.startswith(f"a.txt: read {account}") and result.stderr.count("\n") == 1


def test_many_files_are_accounted_for_in_one_line(cli, write):
    names = [write(f"{i}.g6", "A_\nBw\n").name for i in range(6)]
    result = cli("solve", "domination", *names, "-m", "cpsat", "--judge")
    assert result.stdout == "1\n" * 12
    assert result.stderr == "0.g6 and 5 more files: read 12 undirected graphs (graph6 format)\n"


def test_districts_by_population_within_a_percentage(cli, write):
    nodes = [{"id": i, "population": people} for i, people in enumerate([499, 200, 301])]
    adjacency = [[{"id": 1}], [{"id": 0}, {"id": 2}], [{"id": 1}]]
    write("a.json", json.dumps({"directed": False, "nodes": nodes, "adjacency": adjacency}))
    solve = ["solve", "cut", "a.json", "-m", "cpsat", "--judge", "--weight", "population"]
    assert [cli(*solve, "--tolerance", t).stdout for t in ("0.1%", "0.2%")] == ["0\n", "1\n"]


def test_all_takes_every_method_that_applies(cli, write):
    (record,) = records(cli("check", "cut", write("a.txt", SAMPLE), "--all", "--json"))
    assert {run["value"] for run in record["runs"]} == {3}
    assert {"cpsat.tree", "cpsat.lazy", "mip.flow"} <= {run["method"] for run in record["runs"]}


def test_count(cli):
    both = ["-m", "classic", "-m", "cpsat", "--json"]
    assert records(cli("count", "domination", *both, stdin="3 0"))[0]["count"] == 10
    dominoes = cli("count", "tiling", "--piece", "dominoes", "--judge", stdin="........\n" * 8)
    assert dominoes.stdout == "12988816\n"
    short = cli("count", "tiling", "-m", "cpsat", "--time-limit", 0.1, "--json", stdin="4\n1 1")
    assert (short.exit_code, records(short)[0]["count"]) == (3, None)


@pytest.mark.parametrize("problem", ["tiling", "cut", "domination"])
def test_generate_solve_and_verify_fit_together(cli, write, problem):
    path = write("boards", cli("generate", problem, "--family", "planted", "--count", 3).stdout)
    solved = cli("solve", problem, path, "--json")
    verified = cli("verify", problem, path, "--json", stdin=solved.stdout)
    assert [record["valid"] for record in records(verified)] == [True] * 3


def test_verify_names_the_fault(cli, write):
    path = write("a.txt", "3 0")
    assert cli("verify", "domination", path, stdin="1 2\n2 2\n3 2").exit_code == 0
    result = cli("verify", "domination", path, stdin="[[1, 1]]")
    assert (result.exit_code, "no piece dominates (0, 0)" in result.stdout) == (1, True)


def test_exported_models_load_and_have_the_same_optimum(cli, tmp_path):
    from ortools.linear_solver.python import model_builder

    model = cp_model.CpModel()
    assert model.proto.parse_text_format(cli("export", "domination", stdin="4 0").stdout)
    cli("export", "domination", "-o", "a.pb", stdin="4 0")
    binary = cp_model_pb2.CpModelProto.FromString((tmp_path / "a.pb").read_bytes())
    assert len(binary.constraints) == len(model.proto.constraints)
    solver = cp_model.CpSolver()
    assert solver.parameters.parse_text_format((tmp_path / "a.pb.params").read_text())
    assert (solver.solve(model), solver.objective_value) == (cp_model.OPTIMAL, 4)

    assert "exactly_one" in cli("export", "tiling", stdin="2\n1 1").stdout

    cli("export", "domination", "-m", "mip", "-o", "a.mps", stdin="4 0")
    program, scip = model_builder.Model(), model_builder.Solver("scip")
    assert program.import_from_mps_file(str(tmp_path / "a.mps"))
    scip.solve(program)
    assert round(scip.objective_value) == 4


def test_audit_finds_the_evidence_and_the_rates(cli):
    (record,) = records(cli("audit", "tiling", "--boards", 5, "--json"))
    assert record["counterexamples"][0]["cells"] == 16
    wrong = {rate["size"]: rate["wrong"] for rate in record["rates"]}
    assert (wrong[2], wrong[16]) == (0, 5)


def test_a_plugin_that_prints_does_not_spoil_json(python, write):
    write("loud.py", "import os\nprint('hi')\ndef loud(board):\n os.write(1, b'ho')\n return 3")
    result = python(
        "-m", "solvetwice", "solve", "cut", "-m", "loud.py:loud", "--json", input=SAMPLE
    )
    assert json.loads(result.stdout)["value"] == 3
    assert result.stderr.splitlines()[1:] == ["hi", "ho"]


def test_a_terminal_without_unicode(python, write):
    path = write("\u68cb.txt", "1\n1 1\n")
    plain = {**os.environ, "PYTHONIOENCODING": "ascii"}
    result = python("-m", "solvetwice", "solve", "tiling", path.name, "-m", "classic", env=plain)
    assert (result.returncode, result.stdout.isascii()) == (0, True)
    assert "+---+---+" in result.stdout


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "solvetwice", "generate", "cut", "--count", "5000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_study_reads_files_as_the_commands_do(cli, write, caplog):
    write("in.edges", "2 1\n3 1\n4 1\n")
    write("a.gml", "graph [ node [ id 0 cost 7 ] ]")
    suite = '[[suite]]\nproblem = "domination"\nmethods = ["cpsat", "mip"]\n'
    write(
        "a.toml",
        f'{suite}files = "in.edges"\ndirected = true\n{suite}files = "a.gml"\nweight = "cost"',
    )
    with caplog.at_level("INFO", "solvetwice"):
        assert cli("bench", "a.toml", "--db", "a.db").exit_code == 0
    assert set(load_results("a.db")["value"]) == {3, 7}
    assert "in.edges: read a directed graph with 4 nodes and 3 arcs" in caplog.text


@pytest.mark.parametrize("command", EXAMPLES)
def test_help_ends_with_examples_whose_flags_it_lists(command, cli):
    flags, examples = cli(command, "--help").stdout.split("Examples:")
    assert f"solvetwice {command} " in examples
    words = [word for line in examples.splitlines() for word in line.partition(" -- ")[0].split()]
    assert all(word in flags for word in words if word.startswith("-"))
