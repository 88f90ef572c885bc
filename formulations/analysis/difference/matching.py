"""Which variables of two models are the same ones."""

import ast
import linecache
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from itertools import count
from typing import NamedTuple

from formulations.analysis.cpsat.parts import Part
from formulations.analysis.traced import Group


class Matching(NamedTuple):
    """Variables are given by their index, and `pairs` leads from NEW's to OLD's."""

    pairs: dict[int, int]
    names: dict[int, str]  # of those in OLD that are shared, constants apart
    by_order: int
    helpers: tuple[dict[int, str], dict[int, str]]  # the names of OLD's own, and of NEW's
    doubt: str  # why some that are left over may be the same ones

    def numbered(self, old: Part, new: Part, with_helpers: bool = False) -> Part:
        """NEW, with ids for its variables. Those of OLD are their indices."""
        pairs, fresh = dict(self.pairs), count(len(old.ids))
        if with_helpers:
            pairs.update(zip(self.helpers[1], self.helpers[0], strict=False))
        return replace(new, ids=[pairs[i] if i in pairs else next(fresh) for i in new.ids])


def match(old: Part, new: Part) -> Matching:
    """By name. Where a name is blank or repeated, the same code must make as many in both."""
    parts = (old, new)
    names = [[each.name for each in part.traced.model.proto.variables] for part in parts]
    unclear = {""} | {name for each in names for name, n in Counter(each).items() if n > 1}
    code_at = cache(_code_at)
    alike: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    own: tuple[dict[int, str], dict[int, str]] = ({}, {})
    for side, part in enumerate(parts):
        for index, name in enumerate(names[side]):
            stack = part.traced.stacks.get(index)
            if not name and not stack and len(set(part.variables[index].split()[3::2])) == 1:
                alike[part.variables[index], None][side].append(index)  # a constant
                continue
            own[side][index] = name
            if name not in unclear:
                alike[name][side].append(index)
            elif stack and all(code := tuple(code_at(*line) for line in stack)):
                alike[name, code][side].append(index)
    pairs = {j: i for a, b in alike.values() if len(a) == len(b) for i, j in zip(a, b, strict=True)}
    shared = {i: own[0].pop(i) for i in pairs.values() if i in own[0]}
    helpers = own[0], {j: name for j, name in own[1].items() if j not in pairs}
    by_order = sum(name in unclear for name in shared.values())
    shown = {
        i: label(old, i, name) if name in unclear else name for i, name in sorted(shared.items())
    }
    return Matching(pairs, shown, by_order, helpers, _doubt(new, *helpers))


def line_of(part: Part, variable: int | None) -> list[Group]:
    """The line that made it, if that is known. None stands for the objective."""
    return [Group.at(*line) for line in part.traced.stacks.get(variable, ())[:1]]


def label(part: Part, variable: int, name: str) -> str:
    """For one whose name is blank or repeated."""
    place = "".join(f" (line {line})" for _, line in part.traced.stacks.get(variable, ())[:1])
    return f"{name}#{variable}{place}"


def _doubt(new: Part, olds: dict[int, str], news: dict[int, str]) -> str:
    left = set(olds.values())
    for index in (index for index in news if news[index] in left):
        what = f"several variables named {news[index]!r}" if news[index] else "unnamed variables"
        place = "".join(f" ({each.file}, line {each.line})" for each in line_of(new, index))
        return f"both models have {what}{place}, and the code that makes them is not the same"
    return ""


def _code_at(file: str, line: int) -> tuple[str, ...] | None:
    """The loops and conditions round a line, and where it puts what it makes."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:
        return None
    return ("", *map(ast.unparse, _context(tree, line))) if tree.body else None


def _context(parent: ast.AST, line: int) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        if not getattr(node, "lineno", line) <= line <= getattr(node, "end_lineno", line):
            continue
        match node:
            case ast.For() | ast.comprehension():
                yield from (node.target, node.iter, *getattr(node, "ifs", ()))
            case ast.If() | ast.While() | ast.IfExp():
                yield node.test
            case ast.Assign():
                yield from node.targets
            case ast.AnnAssign() | ast.AugAssign():
                yield node.target
            case ast.DictComp():
                yield node.key
            case ast.Dict():
                yield from filter(None, node.keys)
            case ast.Expr(value=ast.Call(func=function)):
                yield function
        yield from _context(node, line)
