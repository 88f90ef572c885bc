"""How files were read, in a line for each."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from problems.boards.board import Board
from problems.boards.graph_problem import GraphProblem
from problems.errors import counted
from problems.problem import Problem, name_of

_MOST_ALIKE = 5  # more files than this that were read alike share one line


def summaries(files: Iterable[Sequence[Any]]) -> list[str]:
    """From the cases of each file."""
    alike: dict[tuple[str, ...], list[Sequence[Any]]] = {}
    for cases in files:
        formats = " and ".join(dict.fromkeys(case.format for case in cases))
        remarks = dict.fromkeys(remark for case in cases for remark in case.remarks)
        alike.setdefault((formats, *remarks), []).append(cases)
    lines = []
    for (format, *notes), group in alike.items():
        named = [(cases[0].file, cases) for cases in group]
        if len(group) > _MOST_ALIKE:
            name = f"{group[0][0].file} and {len(group) - 1:,} more files"
            named = [(name, [case for cases in group for case in cases])]
        for name, cases in named:
            found = described([case.instance for case in cases])
            lines.append("; ".join([f"{name}: read {found} ({format} format)", *notes]))
    return lines


def described(instances: Sequence[Problem]) -> str:
    first, nouns = instances[0], set(map(_noun, instances))
    if len(instances) > 1:
        return counted(len(instances), nouns.pop() if len(nouns) == 1 else "instance")
    if not isinstance(first, Board):
        return f"an instance of {name_of(first)}"
    noun, parts = _noun(first), first.particulars
    if first.shape:
        noun = "{}×{} board".format(*first.shape)  # noqa: RUF001
    elif isinstance(first, GraphProblem):
        links = counted(first._arc_count(), "arc" if first._graph.directed else "edge")
        parts = [counted(first.size, "node"), links, *parts]
    whole = f"an {noun}" if re.match(r"u|8|1[18]\b", noun) else f"a {noun}"
    return f"{whole} with " + " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _noun(instance: Problem) -> str:
    if isinstance(instance, GraphProblem) and not instance.shape:
        return "directed graph" if instance._graph.directed else "undirected graph"
    return "board" if isinstance(instance, Board) else "instance"
