import multiprocessing
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from compare import bench, load_results
from compare.studies.plan import software
from compare.studies.report.notes import caveats
from compare.studies.store import database, schema
from compare.workers import pool
from problems import InputError
from tests.compare.studies.helpers import (
    invent,
    query,
    read_results,
    stored_runs,
    timed,
    wait_until,
)

FIRST_VERSION = Path(__file__).parents[2] / "data" / "store-v1.db"


def forked(work):
    """Unlike a new interpreter, a fork need not import the libraries and digest the source."""
    software.versions(software.EVERYTHING)
    (process := multiprocessing.get_context("fork").Process(target=work)).start()
    return process


def test_a_study_killed_at_random_moments_loses_and_doubles_nothing(study, db):
    path = study("brute[pause=0.04]", "again", top=f"seeds = {list(range(20))}", sizes=[3])
    rng, before = random.Random(0), []
    for _ in range(3):
        process = forked(lambda: bench(path, db, jobs=2))
        wait_until(lambda: stored_runs(db) > len(before) or not process.is_alive())  # noqa: B023
        time.sleep(rng.uniform(0, 0.03))
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        after = query(db, "SELECT * FROM runs ORDER BY id")
        assert after[: len(before)] == before
        before = after
    assert "unfinished" in next(caveats(read_results(db)))
    assert bench(path, db).ran == 80 - len(before)
    assert query(db, "SELECT * FROM runs ORDER BY id")[: len(before)] == before
    assert len(load_results(db).groupby(["instance", "method", "seed"])) == stored_runs(db) == 80
    assert query(db, "PRAGMA integrity_check") == [("ok",)]


def test_ctrl_c_ends_the_workers_and_stores_nothing_for_their_runs(study, db, tmp_path):
    (marks := tmp_path / "marks").mkdir()
    command = [sys.executable, "-m", "solvetwice", "bench", study("hang"), "--db", db]
    environment = {**os.environ, "MARKS": str(marks)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            wait_until(lambda: any(marks.iterdir()))
            with pytest.raises(InputError, match="in use by another bench"):
                bench(tmp_path / "study.toml", db)
            assert load_results(db).empty  # reading is allowed meanwhile
        finally:
            process.send_signal(signal.SIGINT)
        assert "the same command does the rest" in process.communicate(timeout=30)[1]
    assert process.returncode == 130 and stored_runs(db) == 0
    assert not any(psutil.pid_exists(int(mark.name)) for mark in marks.iterdir())


def test_a_full_disk_keeps_what_was_stored(cli, study, db):
    path = study("brute", "again", top=f"seeds = {list(range(20))}", sizes=[3])

    def on_a_small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
        result = cli("bench", path, "--db", db)
        pool.shutdown()
        os._exit(result.exit_code if "the disk is full" in result.stderr else 1)

    (process := forked(on_a_small_disk)).join(60)
    assert process.exitcode == 2
    kept = stored_runs(db)
    assert 0 < kept < 80 and bench(path, db).ran == 80 - kept


def test_a_second_writer_is_refused_under_any_name(study, db, tmp_path):
    (link := tmp_path / "link.db").symlink_to(db)
    with database.writing(db), pytest.raises(InputError, match="in use"):
        bench(study("brute"), link)
    assert bench(study("brute"), link).ran and link.is_symlink()


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("text", "not a solvetwice database"),
        ("foreign", "not a solvetwice database"),
        ("newer", "from a newer version"),
        ("truncated", "is damaged"),
    ],
)
def test_a_file_that_is_not_ours_is_left_alone(cli, study, db, kind, message):
    if kind == "text":
        db.write_text("my thesis\n")
    elif kind == "foreign":
        query(db, "CREATE TABLE runs (mine)")
    elif kind == "newer":
        query(invent(db, {"a": [1.0]}), f"PRAGMA user_version = {schema.VERSION + 1}")
    else:
        db.write_bytes(invent(db, {"a": [1.0]}).read_bytes()[:9000])
    content = db.read_bytes()
    for result in (cli("bench", study("brute"), "--db", db), cli("report", db)):
        assert result.exit_code == 2 and message in result.stderr
    assert db.read_bytes() == content and list(db.parent.glob("runs.db*")) == [db]


def test_missing_files_and_folders(cli, study, db, tmp_path):
    assert "No such file" in cli("report", db).stderr and not db.exists()
    assert "cannot write" in cli("bench", study("brute"), "--db", tmp_path / "no" / "x.db").stderr
    assert "a folder" in cli("bench", study("brute"), "--db", tmp_path).stderr


def test_the_log_of_a_deleted_store_is_not_replayed(study, db, tmp_path):
    with database.writing(invent(tmp_path / "old.db", {"a": [1.0]})) as connection:
        connection.executescript("UPDATE runs SET seed = 5")
        shutil.copy(tmp_path / "old.db-wal", tmp_path / "runs.db-wal")
    db.touch()
    assert bench(study("brute"), db).ran == stored_runs(db)


def test_a_long_course_is_thinned_and_keeps_its_end(db):
    course = tuple((i / 1e4, None, i) if i else (0.0, 9999, None) for i in range(9001))
    (kept,) = load_results(invent(db, {"a": [timed("a", 1.0, course=course)]})).course
    assert len(kept) <= 2001 and kept[-1] == [0.9, 9999, 9000]


def test_the_first_version_still_reads_and_takes_new_runs(cli, study, db):
    shutil.copy(FIRST_VERSION, db)
    runs = load_results(db)
    assert set(runs.problem) == {"tiling", "cut", "domination"} and len(runs) == 28
    assert runs.query("instance == 'empty-4-0-0' and flag == ''").value.tolist() == [4] * 4
    assert set(runs.query("flag == 'refuted'").method) == {"published"}
    assert "published (refuted)" in cli("report", db).stdout
    assert '"shrunk": true' in cli("report", db, "--json").stdout
    assert db.read_bytes() == FIRST_VERSION.read_bytes()
    ran = bench(study("brute"), db).ran
    assert stored_runs(db) == 28 + ran
