"""How long `solvetwice diff` takes on two large scripts that differ in one line.

The yardstick is to build both models twice and solve one, as a user could without this toolkit.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare.workers.pool import shutdown
from solvetwice import diff

CONSTRAINTS, RUNS = 100_000, 3
SCRIPT = """
import time
from ortools.sat.python import cp_model

started = time.process_time()
model = cp_model.CpModel()
n = {constraints} // 5
x = [model.new_int_var(0, 9, f"x{{i}}") for i in range(n)]
for i in range({constraints} - 1):
    model.add(x[i % n] + 2 * x[(7 * i + 1) % n] + x[(13 * i + 5) % (n - 1)] <= 20 + i % 7)
model.add(x[0] + x[1] >= {least})
built = time.process_time()
solver = cp_model.CpSolver()
solver.parameters.num_workers = 1
solver.solve(model)
print(built - started, time.process_time() - built)
"""


def cpu_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(old: Path, new: Path) -> list[float]:
    """CPU seconds to build and to solve; and for `diff` with its worker's start, clock and CPU."""
    printed = subprocess.check_output([sys.executable, old], text=True)
    wall, cpu = time.perf_counter(), cpu_seconds()
    report = diff(old, new)
    wall = time.perf_counter() - wall
    shutdown()
    assert (report.relation, report.proved) == ("subset", True), report
    return [*map(float, printed.split()), wall, cpu_seconds() - cpu]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("old.py", "new.py")]
        for least, path in enumerate(paths, start=3):
            path.write_text(SCRIPT.format(constraints=CONSTRAINTS, least=least))
        build, solve, wall, cpu = map(
            min, zip(*(measure(*paths) for _ in range(RUNS)), strict=True)
        )
    print(f"One build {build:.2f} s, one solve {solve:.2f} s; yardstick {4 * build + solve:.2f} s.")
    print(f"diff: {wall:.2f} s, and {cpu:.2f} s of CPU time.")


if __name__ == "__main__":
    main()
