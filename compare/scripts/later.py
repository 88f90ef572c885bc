"""The code that a script would run after its first solve, which is read since it is never run."""

import ast
import linecache
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from formulations.analysis.traced import Stack

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SOLVES = {"solve", "Solve", "SolveWithSolutionCallback", "SearchForAllSolutions"}


def later_solves(stack: Stack, paths: Iterable[Path]) -> list[str]:
    """If it may solve again: the lines still to run, and those that define the names they use."""
    trees = {file: _parsed(file) for file in [*(file for file, _ in stack), *map(str, paths)]}
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    later = [node for file, line in stack for node in _after(trees[file], line)]
    later = _with_used(later, [node for node in nodes if isinstance(node, _DEFINITIONS)])
    if _SOLVES.isdisjoint(_names(later)):
        return []
    later = _with_used(later, [n for n in nodes if isinstance(n, _DEFINITIONS + _ASSIGNMENTS)])
    return [line.strip() for node in later for line in ast.unparse(node).splitlines()]


def _parsed(file: str) -> ast.AST:
    with suppress(SyntaxError):
        return ast.parse("".join(linecache.getlines(file)))
    return ast.parse("")


def _after(tree: ast.AST, line: int) -> Iterator[ast.AST]:
    """In the function that holds the line: the loops round it, and the statements below it."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.expr)]
    around = [node for node in nodes if node.lineno <= line <= (node.end_lineno or 0)]
    scope = [tree, *(node for node in around if isinstance(node, ast.FunctionDef))][-1]
    for node in ast.walk(scope):
        is_below = isinstance(node, ast.stmt) and node.lineno > line
        if is_below or (isinstance(node, _LOOPS) and node in around):
            yield node


def _with_used(nodes: list[ast.AST], sources: list[ast.AST]) -> list[ast.AST]:
    names = _names(nodes)
    used = [each for each in sources if each not in nodes and names & _defined(each)]
    return _with_used([*nodes, *used], sources) if used else nodes


def _defined(node: ast.AST) -> set[str]:
    return {node.name} if isinstance(node, _DEFINITIONS) else _names([node], ast.Store)


def _names(nodes: list[ast.AST], use: type[ast.expr_context] = ast.Load) -> set[str]:
    return {
        part.id if isinstance(part, ast.Name) else part.attr
        for node in nodes
        for part in ast.walk(node)
        if isinstance(part, ast.Name | ast.Attribute) and isinstance(part.ctx, use)
    }
