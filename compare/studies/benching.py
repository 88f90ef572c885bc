"""Running a study into its store."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from compare import plugins
from compare.cli.output import progress
from compare.studies import cluster, database, evidence, local, planning
from compare.studies.results import Results
from compare.studies.store import Store
from compare.studies.study import Study, StudyLike, read_study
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
    study: StudyLike, db: database.PathLike, *, jobs: int = 1, scheduler: Any = None
) -> Benched:
    """Do the runs of a study that the store `db` still lacks, committing each as it ends.

    `study` is the path of a TOML file, or a dict of the same shape, whose methods may be Python
    objects and whose suites may hold `instances`. `jobs` runs go side by side; or they all go to
    `scheduler`, the address of a Dask scheduler or a Client.
    """
    plugins.stop_if_importing()
    results, ran = complete(read_study(study), db, jobs, scheduler)
    return Benched(ran, len(results.records) - ran, results.verdict)


def complete(study: Study, db: database.PathLike, jobs: int, scheduler: Any) -> tuple[Results, int]:
    """The study's results, and how many of its runs had to be done for them."""
    jobs = integer(jobs, "jobs", least=1)
    if scheduler is not None and jobs > 1:
        raise InputError("jobs is for this machine; a cluster does a run on each of its threads")
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(cluster.connected(scheduler))
        store = Store(stack.enter_context(database.writing(db)))
        tasks = planning.missing(study, planning.register(study, store), store)
        runs = local.run(tasks, jobs) if client is None else cluster.run(tasks, client)
        with closing(runs), closing(progress(runs, len(tasks), "runs")) as finished:  # type: ignore[type-var]
            for task, run, host in finished:
                store.add_run(task.key, run, host)
        results = Results(store)
        evidence.shrink_failures(study, results, store)
    return results, len(tasks)
