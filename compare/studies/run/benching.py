"""Running a study into its store."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compare.display.terminal import progress
from compare.methods.plugins.scripts import stop_if_importing
from compare.output import Output
from compare.studies.analysis.results import Results
from compare.studies.plan import planning, reuse
from compare.studies.plan.study import Study, StudyLike, read_study
from compare.studies.run import cluster, local
from compare.studies.run.rechecking import with_rechecked_solutions
from compare.studies.run.shrinking import shrink_failures
from compare.studies.store import database
from compare.studies.store.naming import Names
from compare.studies.store.records import Store
from compare.verdicts import Verdict
from problems import InputError
from problems.arguments import integer


@dataclass(frozen=True)
class Benched:
    """How many runs were done now and how many were found done, and the worst verdict."""

    ran: int
    reused: int
    verdict: Verdict


def bench(
    study: StudyLike,
    db: database.PathLike,
    *,
    jobs: int = 1,
    scheduler: Any = None,
    keep: Names = (),
    redo: Names = (),
) -> Benched:
    """Do the runs of a study that its store still lacks, and commit each as it ends.

    Args:
        study: The path of a TOML file, or a dict of the same shape. In a dict, methods may be
            Python objects and suites may hold `instances`.
        db: The path of the store, which is made if it is missing.
        jobs: How many runs go side by side on this machine.
        scheduler: The address of a Dask scheduler, or a Client, to do the runs there instead.
        keep: The names of methods whose stored runs count although code or software has changed
            since. The report says so.
        redo: The names of methods to run again although nothing is known to have changed.

    >>> bench({"suite": [{"problem": "cut", "sizes": [3], "count": 2}]}, "runs.db")
    Benched(ran=4, reused=0, verdict='agree')
    """
    stop_if_importing()
    results, ran = complete(read_study(study), db, jobs, scheduler, keep, redo)
    return Benched(ran, len(results.distinct_runs) - ran, results.verdict)


def complete(
    study: Study,
    db: database.PathLike,
    jobs: int,
    scheduler: Any,
    keep: Names = (),
    redo: Names = (),
    force: bool = False,
) -> tuple[Results, int]:
    """The study's results, and how many of its runs had to be done for them."""
    jobs = integer(jobs, "jobs", least=1)
    if scheduler is not None and jobs > 1:
        raise InputError("jobs is for this machine; a cluster does a run on each of its threads")
    wishes = reuse.Wishes.of(study, keep, redo)
    Output(study.files, force=True).require(Path(db))  # the store refuses other files itself
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(cluster.connected(scheduler))
        store = Store(stack.enter_context(database.writing(db, force)))
        tasks = planning.register(study, store, wishes)
        runs = local.run(tasks, jobs) if client is None else cluster.run(tasks, client)
        with closing(runs), closing(progress(runs, len(tasks), "runs")) as finished:  # type: ignore[type-var]
            for task, run, host in finished:
                store.add_run(task.key, run, host)
        results = with_rechecked_solutions(study, store)
        shrink_failures(study, results, store)
    return results, len(tasks)
