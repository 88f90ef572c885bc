"""What a study costs beyond its solvers: the overhead of a run, and a store of 100,000 runs.

Run it from the repository's root: python -m benchmarks.harness
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare import bench, load_results
from compare.runs import Run
from compare.studies import database, machine, planning
from compare.studies.store import Store
from compare.studies.study import read_study
from problems import Domination, Result

RUNS = 2000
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
    host = {**machine.description(), "jobs": 1}
    with database.writing(db) as connection:
        store = Store(connection)
        tasks = planning.missing(study, planning.register(study, store), store)
        for key, job, _ in tasks:
            wall = min(10.01, rng.lognormvariate(key[1] - 4, 1.5))
            run = Run(
                job.spec.label,
                "optimal" if wall < 10 else "feasible",
                value=20,
                bound=20 if wall < 10 else 18,
                witness=[(i, i) for i in range(20)],
                seconds={"build": 0.0, "solve": wall, "check": 0.0, "cpu": wall},
                details={"variables": 100, "constraints": 100, "deterministic_time": wall},
                checked=20,
                identity=job.spec.label,
                course=tuple((wall * i / 5, 25 - i, 13 + i) for i in range(1, 6)),
            )
            store.add_run(key, run, host)
    return len(tasks)


def command(*words: str | Path) -> str:
    """The wall and CPU time of a whole command, with its start-up."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.perf_counter(), cpu()
    done = subprocess.run([sys.executable, "-m", "compare", *words], capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    return f"{time.perf_counter() - started:.1f} s ({cpu() - used:.1f} s of CPU)"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"The harness adds {1000 * overhead(folder):.2f} ms to a run (target: 5 ms).")
        study, db = folder / "large.toml", folder / "large.db"
        study.write_text(LARGE_STUDY)
        print(f"A store of {fill(study, db):,} runs takes {db.stat().st_size / 2**20:.0f} MB.")
        print(f"It resumes in {command('bench', study, '--db', db)} (target: 5 s).")
        print(f"It reports in {command('report', db, '--out', folder / 'out')} (target: 60 s).")


if __name__ == "__main__":
    main()
