"""What an agreement rests on, as data and as a statement that a paper can quote."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TypedDict

from compare.search.subjects import Subject, measurements
from problems import Problem
from problems.errors import counted
from problems.files import exchange


class Coverage(TypedDict):
    """`lines_never_run` is None where nothing was traced: in a check that reports timings."""

    method: str
    boards: int
    longest_side: int
    most_cells: int
    tried: list[str]
    not_tried: list[str]
    lines_never_run: list[int] | None


def coverage(subject: Subject, problem: type[Problem]) -> Coverage:
    words, lines = (*problem.known_rules, *problem.known_features), subject.lines
    return Coverage(
        method=subject.spec.label,
        boards=subject.boards,
        longest_side=subject.longest_side,
        most_cells=subject.most_cells,
        tried=[word for word in words if word in subject.tried],
        not_tried=[word for word in words if word not in subject.tried],
        lines_never_run=None if lines is None else lines.never_run(),
    )


def statement(subject: Subject, problem: type[Problem], seconds_a_board: float) -> Iterator[str]:
    facts = coverage(subject, problem)
    largest = f"; the largest {subject.largest}" if subject.boards else ""
    longest = f", the longest {subject.longest}" * (subject.longest not in ("", subject.largest))
    probed = f"; {counted(subject.probed, 'solution')} probed" * bool(subject.probed)
    boards = counted(subject.boards, "board")
    yield f"Coverage of {subject.spec.label}: {boards}{largest}{longest}{probed}."
    if sets := list(subject.exhausted.values()):
        within = ", among the boards that it takes" * bool(
            subject.declined or subject.format == "judge"
        )
        yield f"  Exhaustive{within}: {'; '.join(sets)}."
    if words := list(_words(subject, facts)):
        yield f"  Rules and features: {'; '.join(words)}."
    if reach := list(_reach(subject, seconds_a_board)):
        yield f"  Reach: {'; '.join(reach)}."
    if subject.lines and subject.lines.known:
        file, never = Path(subject.declared[0].file).name, facts["lines_never_run"]
        yield f"  Lines of {file} that never ran: {_ranges(never) if never else 'none'}."


def _words(subject: Subject, facts: Coverage) -> Iterator[str]:
    declared = {word for each in subject.declared for word in each.takes if subject.spec.declares}
    groups = {
        "tried": facts["tried"],
        "not tried": [word for word in facts["not_tried"] if word in declared],
        "not declared, so not tried": [word for word in facts["not_tried"] if word not in declared],
    }
    return (f"{title}: {', '.join(words)}" for title, words in groups.items() if words)


def _reach(subject: Subject, seconds: float) -> Iterator[str]:
    if subject.unsettled:
        smallest = min(subject.unsettled, key=lambda step: step.cells)
        boards = counted(len(subject.unsettled), "board")
        yield (
            f"no verdict within the limits ({seconds:.2g} s) on {boards}, "
            f"the smallest {measurements(smallest.instance)}, so larger ones like them "
            "were left out"
        )
    if subject.declined:
        yield f"it skipped {counted(subject.declined, 'board')} ({subject.declined_because})"
    if subject.format and subject.format != "json":
        sides = f", with sides up to {subject.sides[-1]}" if subject.sides else ""
        yield f"only {exchange.FORMATS[subject.format]}{sides}"


def _ranges(numbers: Sequence[int]) -> str:
    runs = (list(run) for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0]))
    return ", ".join(f"{run[0][1]}" + f"-{run[-1][1]}" * (len(run) > 1) for run in runs)
