"""`report NEW --against OLD`, as a repository's guard."""

import json
from math import inf

import pytest

from compare import bench
from compare.runs import Run
from problems import Domination
from tests.compare.studies.helpers import PLUGINS, invent, timed

OLD = [1, 2, 0.001, 9, inf]  # seconds, under a limit of 10


@pytest.fixture
def gate(cli, tmp_path):
    def run(new, *flags, name="a"):
        invent(tmp_path / "old.db", {"a": OLD})
        return cli(
            "report", invent(tmp_path / "new.db", {name: new}), "--against", "old.db", *flags
        )

    return run


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ([1.2, 1.7, 0.005, inf, 9], None),  # noise, near the limit too
        ([5, 2, 0.001, 9, inf], None),  # one instance shows no slowdown of the method
        ([inf, 2, 0.001, 9, inf], "no longer solves 1 instance, such as board 0"),
        ([1, 2, 0.001, Run("a", "crashed"), inf], "no longer solves"),
        ([1, 2, Run("a", "skipped"), 9, inf], "no longer solves"),
        ([timed("a", 1, 2), *OLD[1:]], "board 0 was 1, and is 2"),
        ([*OLD[:4], timed("a", 1, fault="no", checked=None)], "is 1, invalid"),
    ],
)
def test_what_fails(gate, new, cause):
    done = gate(new, "--max-slowdown", 1.5)
    assert done.exit_code == bool(cause) and (cause or "") in done.stderr


@pytest.mark.parametrize(("factor", "status"), [(2.9, 1), (3.1, 0)])
def test_a_slowdown_that_the_data_support(cli, tmp_path, factor, status):
    invent(tmp_path / "old.db", {"a": [1, 2, 3, inf]})
    invent(tmp_path / "new.db", {"a": [3, 6, 9, inf]})
    assert cli("report", "new.db", "--against", "old.db").exit_code == 0
    done = cli("report", "new.db", "--against", "old.db", "--max-slowdown", factor, "--json")
    (line,) = map(json.loads, done.stdout.splitlines())
    assert (done.exit_code, len(line["failures"]), line["conflicts"]) == (status, status, 0)


@pytest.mark.parametrize(
    ("old", "new", "status"), [([0.1, 0.1], [0.5, 9], 1), ([0.001, 0.002], [0.001, 0.06], 0)]
)
def test_few_instances_count_if_all_agree_beyond_noise(cli, tmp_path, old, new, status):
    invent(tmp_path / "old.db", {"a": old})
    invent(tmp_path / "new.db", {"a": new})
    assert cli("report", "new.db", "--against", "old.db", "--max-slowdown", 2).exit_code == status


def test_a_renamed_method_is_held_to_the_old_answers(gate):
    assert gate([timed("b", 1, 2), *OLD[1:]], name="b").exit_code == 1


def test_an_instance_that_is_read_differently_is_matched_by_name(cli, write, tmp_path):
    method = f"{write('m.py', PLUGINS)}:brute"
    for db, cells in (("old.db", 3), ("same.db", 2), ("new.db", 4)):
        boards = {"row": Domination.from_grid(1, cells)}
        bench({"suite": [{"problem": "domination", "instances": boards, "methods": method}]}, db)
    same, new = (cli("report", db, "--against", "old.db") for db in ("same.db", "new.db"))
    assert (same.exit_code, new.exit_code) == (0, 1) and "conflicts" in same.stdout
    assert "row was 1, and is 2" in new.stderr


@pytest.mark.parametrize(
    "flags",
    [
        "--max-slowdown 2",
        "--against runs.db --max-slowdown 0.5",
        "--against runs.db --max-slowdown nan",
        "--against runs.db --max-slowdown 2",  # it is unfinished
        "--against runs.db --format csv",
        "--json --format table",
        "--json --measure cpu",
        "--measure luck",
        "--only b",
        "--force",
        "--figure-width 3",
        "--out out --figure-width 0",
    ],
)
def test_a_flag_that_cannot_be_obeyed_is_refused(cli, db, flags):
    assert cli("report", invent(db, {"a": [1, None]}), *flags.split()).exit_code == 2
