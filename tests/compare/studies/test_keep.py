"""What `bench` says about stored runs that no longer apply, and keeping them."""

import shutil
from pathlib import Path

import pytest

from compare import bench, load_results
from compare.studies.report.notes import caveats
from compare.studies.run import local
from problems import Domination, InputError
from tests.compare.studies.helpers import PLUGINS, query, read_results, stored_runs

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def edited(study, db, write):
    """Two methods on two boards have run, and then their file has changed."""
    path = study("brute", "again", sizes=[3])
    bench(path, db)
    write("m.py", PLUGINS + "# edited\n")
    return path


def test_it_says_before_any_run_what_runs_again_and_why(edited, study, db, caplog, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    assert not caplog.messages
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(local, "run", interrupted)
        bench(study("brute", "again", "skip", sizes=[3], count=3), db)
    assert caplog.messages[:3] == [
        "To run again (changed: plug-in or program):",
        "  m.py:brute: 2 runs",
        "  m.py:again: 2 runs",
    ]
    assert len(caplog.messages) == 4 and "--keep NAME" in caplog.messages[3]
    assert bench(study("brute", "again", sizes=[3]), db, keep="*").ran == 0


def test_kept_runs_count_and_every_report_says_so(cli, edited, db, caplog):
    done = cli("bench", edited, "--db", db, "--keep", "m.py:brute")
    assert done.exit_code == 0 and "2 runs done now; 2 were already" in done.stderr
    assert "m.py:again" in caplog.text and "m.py:brute" not in caplog.text
    said = "Kept on request: 2 runs of m.py:brute, made with earlier code (changed since: plug-in"
    assert said in done.stderr and said in cli("report", db, "--format", "csv").stderr
    assert "2 superseded runs" in done.stderr
    assert load_results(db).setup.tolist() == [1, 4, 1, 4]
    assert [bench(edited, db, keep=keep).ran for keep in (["brute"], (), "brute")] == [0, 2, 0]
    assert not any(method.kept for method in read_results(db).suites[0].methods.values())


def test_new_instances_run_under_the_new_code(edited, study, db):
    assert bench(study("brute", sizes=[3], count=3), db, keep="brute").ran == 1
    assert load_results(db).setup.tolist() == [1, 1, 3]


def test_the_runs_last_reported_are_kept_before_newer_ones(edited, db, write):
    bench(edited, db)
    for ending in ("", "# edited twice\n", "# and once more\n"):
        write("m.py", PLUGINS + ending)
        assert bench(edited, db, keep="m.py:*").ran == 0
        assert set(load_results(db).setup) == {1, 2}


def test_other_limits_or_settings_are_never_kept(edited, study, db, caplog):
    assert bench(study("brute", sizes=[3], top="time_limit = 9"), db, keep="brute").ran == 2
    assert "time limit 60 s to 9 s" in caplog.text and "--keep" not in caplog.text
    assert bench(study("brute[flavour=1]", sizes=[3]), db, keep="brute").ran == 2


def test_a_bad_name_changes_nothing(cli, edited, db):
    before = db.read_bytes()
    done = cli("bench", edited, "--db", db, "--keep", "m.py:brut")
    assert done.exit_code == 2 and "did you mean 'm.py:brute'" in done.stderr
    with pytest.raises(InputError, match="names of methods, not 3"):
        bench(edited, db, keep=3)
    assert db.read_bytes() == before


def test_functions_of_one_name_cannot_be_kept(db):
    def study(*values):
        methods = [lambda board, *, value=value: value for value in values]
        board = Domination.from_grid(1, 1)
        return {"suite": [{"problem": "domination", "instances": [board], "methods": methods}]}

    bench(study(1, 2), db)
    before = query(db, "SELECT * FROM plan"), query(db, "SELECT * FROM setups")
    with pytest.raises(InputError, match="several functions are called <lambda>"):
        bench(study(3, 4), db, keep="*")
    assert (query(db, "SELECT * FROM plan"), query(db, "SELECT * FROM setups")) == before


def test_a_store_of_the_first_version_resumes_whole(db):
    shutil.copy(DATA / "store-v1.db", db)
    before = load_results(db)
    assert bench(DATA / "store-v1.toml", db, keep="*").ran == 0
    assert load_results(db).equals(before)
    assert "source of" in next(caveats(read_results(db)))
    query(db, "DELETE FROM runs WHERE method = 'cpsat.placements' AND seed = 1")
    assert bench(DATA / "store-v1.toml", db, keep="*").ran == 1 and stored_runs(db) == 28
