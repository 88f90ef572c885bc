"""What a study costs beyond its solvers: the overhead of a run, and a store of 100,000 runs."""

import random
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import cases, command, seconds
from compare.runs import Run
from compare.studies.plan import planning
from compare.studies.plan.study import read_study
from compare.studies.run import local
from compare.studies.store import database
from compare.studies.store.records import Store
from solvetwice import Domination, Result, bench, load_results

RUNS = 2000
MEASURES = {"variables": 100, "constraints": 100, "nonzeros": 460, "root_bound": 17.5}
LARGE_STUDY = """
time_limit = 10
seeds = [0, 1, 2, 3, 4]

[[suite]]
problem = "domination"
family = "sparse"
sizes = [7, 8, 9, 10, 11]
count = 1001
methods = ["classic", "cpsat", "cpsat.assignment", "mip"]
"""


def everywhere(board: Domination) -> Result:
    """Takes no time, and still has a witness to check and to store."""
    return Result("feasible", witness=board.allowed)


def overhead(folder: Path) -> float:
    """Seconds a run, with planning, sending, checking, committing and judging."""
    suite = {"problem": "domination", "family": "sparse", "sizes": 6, "methods": [everywhere]}
    bench({"suite": [suite]}, folder / "warm.db")
    started = time.perf_counter()
    ran = bench({"suite": [{**suite, "count": RUNS}]}, folder / "overhead.db").ran
    elapsed = time.perf_counter() - started
    return (elapsed - load_results(folder / "overhead.db")["seconds"].sum()) / ran


def fill(study_file: Path, db: Path) -> int:
    """Invented runs, stored as real ones are: solving them all would take hours."""
    study, rng = read_study(study_file), random.Random(0)
    host = local.description(jobs=1)
    with database.writing(db) as connection:
        store = Store(connection)
        tasks = planning.register(study, store)
        for key, job, _ in tasks:
            wall = min(10.01, rng.lognormvariate(key[1] - 4, 1.5))
            run = Run(
                job.spec.label,
                "optimal" if wall < 10 else "feasible",
                value=20,
                bound=20 if wall < 10 else 18,
                witness=[(i, i) for i in range(20)],
                seconds={"build": 0.0, "solve": wall, "check": 0.0, "cpu": wall},
                details={**MEASURES, "deterministic_time": wall, "nodes": round(1000 * wall)},
                checked=20,
                identity=job.spec.label,
                course=tuple((wall * i / 5, 25 - i, 13 + i) for i in range(1, 6)),
            )
            store.add_run(key, run, host)
    return len(tasks)


def harness_cases():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        added = overhead(folder)
        study, db = folder / "large.toml", folder / "large.db"
        study.write_text(LARGE_STUDY)
        runs = fill(study, db)
        resume = command("bench", study, "--db", db)
        report = command("report", db, "--out", folder / "out")
    return cases(
        [
            ("a study's overhead for each run", seconds(added)),
            (f"`bench` resumes a store of {runs:,} synthetic runs", seconds(resume)),
            ("`report --out` on that store", seconds(report)),
        ]
    )
