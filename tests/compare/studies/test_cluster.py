import os
import pickle
import shutil
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from compare import bench, load_results
from compare.methods.specs import parse
from compare.runs import Run
from compare.studies.plan import software
from compare.studies.plan.study import read_study
from compare.studies.run import benching, remote
from compare.studies.run.cluster import run as run_on_cluster
from compare.workers.pool import Cancelled
from problems import InputError
from tests.compare.studies.helpers import HEAD, PLUGINS, stored_runs, wait_until

ANSWERS = ["instance", "method", "seed", "status", "value", "verdict"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A real scheduler, and two worker processes in a folder of their own."""
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=0, scheduler_kwargs={"dashboard": False}, **local
        ) as made,
        distributed.Client(made, set_as_default=False) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", made.scheduler_address]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--host", local["host"], "--dashboard-address", local["dashboard_address"]]
        options = {"cwd": tmp_path_factory.mktemp("workers"), "stderr": subprocess.DEVNULL}
        workers = [subprocess.Popen(command, **options) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=60)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_worker_killed_in_mid_study_changes_no_answer(cluster, write, tmp_path, db):
    client, workers = cluster
    (tmp_path / "home").mkdir()
    write("home/helper.py", PLUGINS)
    write("home/m.py", "from helper import again, brute")
    write("home/board.txt", "...\n.#.\n")
    methods = 'methods = ["m.py:brute[pause=0.02]", "m.py:again"]'
    path = write("home/study.toml", f'{HEAD}sizes = [3]\ncount = 25\nfiles = "*.txt"\n{methods}')
    bench(path, tmp_path / "local.db")
    study = read_study(path)
    shutil.rmtree(tmp_path / "home")  # the workers share no disk
    with ThreadPoolExecutor(1) as executor:
        running = executor.submit(benching.complete, study, db, 1, client.scheduler.address)
        wait_until(lambda: stored_runs(db) >= 8 or running.done())
        workers[0].kill()
        assert not running.done()
        assert running.result(timeout=120)[1] == stored_runs(db)
    assert load_results(db)[ANSWERS].equals(load_results(tmp_path / "local.db")[ANSWERS])


def test_python_objects_travel_and_limits_hold(cluster, db):
    def endless(board):
        while True:
            pass

    def glutton(board):
        return len(b"x" * 2**27)

    suite = {"problem": "domination", "sizes": 2}
    suites = [
        {**suite, "methods": endless, "time_limit": 0.05},
        {**suite, "methods": glutton, "memory_limit": 20},
    ]
    bench({"suite": suites}, db, scheduler=cluster[0])
    assert load_results(db).status.tolist() == ["timeout", "memout"]
    assert cluster[0].status == "running"


def test_an_interrupted_study_ends_its_runs_on_the_cluster(cluster, db, tmp_path, monkeypatch):
    mark = tmp_path / "pid"

    def endless(board):
        mark.with_suffix(".new").write_text(str(os.getpid()))
        mark.with_suffix(".new").rename(mark)
        time.sleep(600)

    def threads(capacity):
        if mark.exists():
            raise KeyboardInterrupt
        return 1

    monkeypatch.setattr("compare.studies.run.cluster._Capacity.threads", threads)
    suite = {"problem": "domination", "sizes": 2, "methods": endless, "time_limit": 600}
    with pytest.raises(KeyboardInterrupt):
        bench({"suite": [suite]}, db, scheduler=cluster[0])
    wait_until(lambda: not psutil.pid_exists(int(mark.read_text())))
    assert stored_runs(db) == 0


def test_a_worker_with_other_software_is_refused(cluster, study, db, monkeypatch):
    real = software._version
    monkeypatch.setattr(
        software, "_version", lambda name: "99" if name == "ortools" else real(name)
    )
    with pytest.raises(InputError, match=r"has ortools .*, but the coordinator has 99"):
        bench(study("brute"), db, scheduler=cluster[0])
    assert stored_runs(db) == 0


class Adaptive:
    """A client whose one worker comes when a task waits. It is lost whenever `is_lost` says."""

    status = "running"

    def __init__(self, is_lost):
        self.is_lost, self.submitted = is_lost, 0

    def nthreads(self):
        return {"worker": 4} if self.submitted else {}

    def submit(self, *_, **__):
        self.submitted += 1
        future = Future()
        future.release = lambda: None
        if self.is_lost(self.submitted):
            future.set_exception(Cancelled())
        else:
            future.set_result(pickle.dumps((Run("m", "unknown"), {})))
        return future


def test_a_cluster_is_given_up_only_when_it_finishes_nothing(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(remote, "parcel", lambda task: b"")
    job = SimpleNamespace(spec=None)
    tasks = [
        SimpleNamespace(key=i, job=job, setup=SimpleNamespace(method="slow")) for i in range(2)
    ]
    # The first run is lost four times, and the second ends in between.
    assert len(list(run_on_cluster(tasks, Adaptive(lambda n: n in (1, 2, 3, 5, 6))))) == 2
    with pytest.raises(InputError, match="keeps losing a run of slow"):
        list(run_on_cluster(tasks, Adaptive(lambda n: True)))


def test_the_files_of_a_command_travel(write, tmp_path):
    (tmp_path / "home").mkdir()
    write("home/answer.txt", "7")
    write("home/run.sh", '#!/bin/sh\ncat "$1"').chmod(0o755)
    commands = [parse(f"exec:{c} answer.txt", tmp_path / "home") for c in ("./run.sh", "sh run.sh")]
    sent = [remote._files_of(command) for command in commands]
    assert [len(files) for files in sent] == [2, 2]
    shutil.rmtree(tmp_path / "home")
    for there in map(remote._installed, commands, sent):
        assert subprocess.check_output(there.words, cwd=there.folder) == b"7"


def test_without_dask_the_message_names_the_extra(study, db, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="the extra `cluster`"):
        bench(study("brute"), db, scheduler="tcp://127.0.0.1:1")
    assert not db.exists()
