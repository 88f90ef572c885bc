"""How files were read, in a line for each."""

from collections.abc import Iterable

from problems.boards.graph import Network
from problems.boards.graph_problem import GraphProblem
from problems.cut.board import CutBoard
from problems.domination.board import DominationBoard
from problems.errors import counted
from problems.files.instances import Case
from problems.problem import Problem, name_of
from problems.tiling.board import TilingBoard

_MOST_ALIKE = 5  # more files than this that were read alike share one line


def accounts(files: Iterable[list[Case[Problem]]]) -> list[str]:
    """From the cases of each file."""
    alike: dict[tuple[str, ...], list[list[Case[Problem]]]] = {}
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
            lines.append("; ".join([f"{name}: read {_summary(cases)} ({format} format)", *notes]))
    return lines


def _summary(cases: list[Case[Problem]]) -> str:
    if len(cases) == 1:
        return _described(cases[0].instance)
    nouns = {_noun(case.instance) for case in cases}
    return counted(len(cases), nouns.pop() if len(nouns) == 1 else "instance")


def _noun(instance: Problem) -> str:
    if isinstance(instance, GraphProblem) and isinstance(instance._graph, Network):
        return "directed graph" if instance._graph.directed else "undirected graph"
    return "board" if isinstance(instance, GraphProblem | TilingBoard) else "instance"


def _described(instance: Problem) -> str:
    if not isinstance(instance, GraphProblem | TilingBoard):
        return f"an instance of {name_of(instance)}"
    parts = []
    if instance.shape:
        rows, columns = instance.shape
        is_said_with_vowel = str(rows).startswith("8") or rows in (11, 18)
        whole = f"{'an' if is_said_with_vowel else 'a'} {rows}×{columns} board"  # noqa: RUF001
    else:
        assert isinstance(instance, GraphProblem)
        directed = instance._graph.directed
        whole = "a directed graph" if directed else "an undirected graph"
        parts.append(counted(instance.size, "node"))
        parts.append(counted(instance._arc_count(), "arc" if directed else "edge"))
    if isinstance(instance, TilingBoard):
        parts.append(counted(len(instance.holes), "hole"))
    elif isinstance(instance, DominationBoard):
        if instance.blocked or instance.shape:
            noun = "blocked cell" if instance.shape else "blocked node"
            parts.append(counted(len(instance.blocked), noun))
        if "weights" in instance.features:
            parts.append("weights")
    elif isinstance(instance, CutBoard):
        parts.append(f"a total of {instance.total:,}")
    *first, last = parts or [counted(instance.size, "cell")]
    return f"{whole} with {', '.join(first)}{' and ' if first else ''}{last}"
