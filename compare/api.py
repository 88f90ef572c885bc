"""The public functions that run methods. The commands call the same code, a step lower down."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

from compare.methods import specs
from compare.methods.plugins.scripts import stop_if_importing
from compare.methods.specs import MethodLike, Spec
from compare.outcomes import Outcome
from compare.reports import CheckFailed, Interrupted, Report
from compare.runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS, Limits, Run
from compare.search.checking import SHRINK_SECONDS
from compare.search.loop import Loop
from compare.search.request import Request
from compare.search.sources import strategy
from compare.verdicts import Judgement, judge_counts
from compare.workers.jobs import Count, ListSolutions, Solve
from compare.workers.pool import execute, stream
from problems import InputError, InvalidWitness, LimitReached, Problem, Skip
from problems.arguments import boolean, sequence
from problems.errors import brief
from problems.files.instances import Case
from problems.hooks import noun_of
from problems.variants import Variant

# Sees the outcomes as they come, with their number if that is known, and passes them on.
# It may hold back those that agree: they are then only counted.
Observer = Callable[[Iterator[Outcome], int | None], Iterable[Outcome]]


def solve(
    instance: Problem,
    method: MethodLike = "auto",
    *,
    witness: bool = True,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
    workers: int = 1,
    seed: int = 0,
) -> Run:
    """Run one method in a worker process, and check its answer.

    A skip, a time-out or a crash is a status of the Run. An answer that the checker rejects raises
    InvalidWitness.

    Args:
        instance: What to solve.
        method: A name such as "cpsat.tree[border=off]" or "file.py:model", or a function.
        witness: If False, the witness is checked but not sent back.
        time_limit: Seconds for each run.
        memory_limit: For each run: megabytes, or text such as "2GB".
        workers: The number of threads that a solver may use.
        seed: Seeds the solvers.

    >>> run = solve(Domination.from_grid(4, 4))
    >>> run.status, run.value
    ('optimal', 4)
    """
    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    run = run_method(_instance(instance), specs.parse(method), limits, boolean(witness, "witness"))
    if run.fault:
        raise InvalidWitness(f"{run.method} is wrong: {run.fault}")
    return run


def count(
    instance: Problem,
    method: MethodLike | Sequence[MethodLike] = "classic",
    *,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
) -> int:
    """The exact number of distinct optimal solutions.

    It raises CheckFailed if methods differ or crash, LimitReached if a count is cut short, and
    Skip if a method does not take the instance.

    Args:
        instance: Whose solutions to count.
        method: A method, named as for `solve`, or a list of methods to cross-check.
        time_limit: Seconds for each run.
        memory_limit: For each run: megabytes, or text such as "2GB".

    >>> count(Domination.from_grid(4, 4), ["classic", "cpsat"])
    2
    """
    limits = Limits.parse(time_limit, memory_limit)
    methods = [specs.parse(each) for each in specs.listed(method)]
    if not methods:
        raise InputError("name at least one method")
    runs, judgement = run_counts(_instance(instance), methods, limits)
    if judgement.refutes:
        raise CheckFailed(judgement.reason)
    return max(map(_complete_count, runs))


def solutions(
    instance: Problem,
    method: MethodLike = "classic",
    *,
    time_limit: float = math.inf,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
) -> Iterator[Any]:
    """Yield each distinct optimal witness, checked. It raises as `count` does if cut short.

    The worker waits for the consumer, and is stopped when the iterator is closed or dropped.

    Args:
        instance: Whose solutions to list.
        method: One method, named as for `solve`.
        time_limit: Seconds for the whole list.
        memory_limit: Megabytes, or text such as "2GB".

    >>> sorted(solutions(Domination.from_grid(1, 2)))
    [[(0, 0)], [(0, 1)]]
    """
    limits = Limits.parse(time_limit, memory_limit)
    run = yield from stream(ListSolutions(specs.parse(method), _instance(instance), limits))
    _complete_count(run)


def crosscheck(
    instances: Problem | Iterable[Problem] | type[Problem],
    methods: MethodLike | Sequence[MethodLike] = (),
    *,
    rules: Iterable[str] = (),
    counts: bool = False,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
    workers: int = 1,
    seed: int = 0,
    shrink_time: float = SHRINK_SECONDS,
    search_time: float | None = None,
    jobs: int | None = None,
) -> Report:
    """Solve each instance by each method, and shrink any disagreement.

    Args:
        instances: One instance or several. A problem's class, or a Hypothesis strategy of
            instances, starts a search for a counterexample.
        methods: Named as for `solve`. With fewer than two, `classic` and `cpsat` join them, or
            `brute` if the problem is your own and has `all_witnesses`.
        rules: Rules to add to each instance's own.
        counts: Whether the numbers of optimal solutions must be equal too.
        time_limit: Seconds for each run.
        memory_limit: For each run: megabytes, or text such as "2GB".
        workers: The number of threads that a solver may use.
        seed: Seeds the solvers and the search.
        shrink_time: Seconds for shrinking each kind of failure.
        search_time: Seconds for a search; by default 30. With it, given instances are samples from
            which to search. Without it, only they are checked.
        jobs: How many instances to check at once. By default a search uses all cores, and given
            instances are checked one at a time, so that their timings are fair.

    >>> crosscheck(Cut.from_grid([[1, 1], [1, 3]]), ["classic", "cpsat"]).verdict
    'agree'
    """
    stop_if_importing()
    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    variant = Variant([rules] if isinstance(rules, str) else sequence(rules, "rules"))
    problem, given, drawn = instances_in(instances, seed)
    request = Request(
        problem,
        limits,
        variant,
        given,
        drawn=drawn,
        counts=boolean(counts, "counts"),
        shrink_seconds=shrink_time,
        search_seconds=search_time,
        jobs=jobs,
    )
    return run_check(request, specs.listed(methods))


def instances_in(
    instances: Any, seed: int
) -> tuple[type[Problem], list[Case[Problem]], Iterator[Case[Problem]] | None]:
    """The problem, the instances that are given, and those that a strategy draws."""
    if isinstance(instances, type) and issubclass(instances, Problem):
        return instances, [], None
    if strategy.is_strategy(instances):
        first = next(drawn := strategy.drawn_by(instances, seed))
        return type(first.instance), [], chain([first], drawn)
    given = _numbered(instances)
    return type(given[0].instance), given, None


def run_method(instance: Problem, spec: Spec, limits: Limits, keep_witness: bool) -> Run:
    if isinstance(spec, specs.Command):
        spec.require_usable(limits.workers, limits.seed)
    return execute(Solve(spec, instance, limits, keep_witness, hurried=True))


def run_counts(
    instance: Problem, methods: Sequence[Spec], limits: Limits
) -> tuple[list[Run], Judgement]:
    runs = [execute(Count(spec, instance, limits)) for spec in methods]
    return runs, judge_counts(runs)


def run_check(
    request: Request,
    methods: Sequence[MethodLike],
    observer: Observer = lambda outcomes, _: outcomes,
) -> Report:
    """Ctrl-C raises Interrupted, with a report of what was done."""
    loop = Loop(request, methods)
    kept: list[Outcome] = []
    seen = 0

    def counting(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
        nonlocal seen
        for outcome in outcomes:
            seen += 1
            yield outcome

    def report(notes: Iterable[str]) -> Report:
        return Report(
            tuple(kept),
            tuple(notes),
            loop.coverage(),
            tuple(loop.statement()),
            is_only_given=bool(request.given) and request.is_timed and not request.random,
            noun=noun_of(request.problem),
            unlisted=seen - len(kept),
            unanswered=tuple(loop.never_answered()),
        )

    try:
        with closing(loop.outcomes()) as outcomes:
            for outcome in observer(counting(outcomes), loop.count):
                kept.append(outcome)
        return report(loop.notes())
    except KeyboardInterrupt:
        raise Interrupted(report(["Interrupted, so this is only a part"])) from None


def _complete_count(run: Run) -> int:
    if run.fault:
        raise InvalidWitness(f"{run.method} is wrong: {run.fault}")
    if run.count is None:
        kind = {"skipped": Skip, "crashed": CheckFailed}.get(run.status, LimitReached)
        raise kind(f"{run.method}: {run.note}")
    return run.count


def _instance(instance: Any) -> Problem:
    if not isinstance(instance, Problem):
        raise InputError(f"expected an instance such as Cut.from_grid(...), not {brief(instance)}")
    return instance


def _numbered(instances: Any) -> list[Case[Problem]]:
    listed = list(instances) if isinstance(instances, Iterable) else [instances]
    return [Case(f"#{i}", _instance(each)) for i, each in enumerate(listed or [listed], start=1)]
