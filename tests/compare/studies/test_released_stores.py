"""Stores that the releases wrote: built-in problems, plug-ins, a program and an own problem."""

import json
import shutil
from pathlib import Path

import pytest

from compare import bench, load_results
from compare.studies.run import local
from tests.compare.studies.helpers import query

DATA = Path(__file__).parents[2] / "data" / "released-stores"
EVERY_RUN = "SELECT * FROM runs"


@pytest.fixture(params=["0.1.db", "0.2.db"])
def store(request, tmp_path):
    return shutil.copytree(DATA, tmp_path / "copy") / request.param


def test_it_opens_whole(cli, store):
    runs = load_results(store)
    assert len(runs) == 17 and set(runs.problem) == {"domination", "cut", "tiling", "coins"}
    assert set(runs.query("flag == 'refuted'").method) == {
        "plugins.py:lavish",
        "coins.py:everything",
    }
    assert runs.query("method == 'exec:python3 squares.py'").value.tolist() == [2, 3]
    lines = map(json.loads, cli("report", store, "--json").stdout.splitlines())
    assert [line["counterexample"]["shrunk"] for line in lines if line["counterexample"]] == [
        True
    ] * 2
    compared = cli("report", store, "--against", store.with_name("0.1.db"))
    assert "speed-up" in compared.stdout and "no such runs" not in compared.stdout


def test_keeping_its_runs_repeats_none(store):
    before = load_results(store)
    assert bench(store.with_name("study.toml"), store, keep="*").ran == 0
    same = before.columns.drop("size")  # an own problem's is measured afresh
    assert load_results(store)[same].equals(before[same])


def test_a_plain_bench_loses_nothing_and_blames_no_file_of_the_user(store, caplog, monkeypatch):
    before = query(store, EVERY_RUN)
    monkeypatch.setattr(local, "run", lambda *_: (run for run in ()))
    assert bench(store.with_name("study.toml"), store).ran == 17
    assert query(store, EVERY_RUN) == before and len(load_results(store, superseded=True)) == 17
    heading = caplog.messages[caplog.messages.index("  plugins.py:brute: 2 runs") - 1]
    assert "source of problems" in heading and "plug-in or program" not in heading
    assert "changed: the problem's class" not in caplog.text
