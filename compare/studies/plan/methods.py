"""A suite's methods, from the entries of a study file."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, product
from pathlib import Path
from typing import Any

from compare import catalogue
from compare.methods.specs import Catalogued, Spec, parse
from compare.studies.plan.section import listed
from compare.studies.store.naming import unused, written
from compare.studies.store.records import Grid
from compare.workers.pool import prepare
from problems import InputError, Problem
from problems.errors import brief
from problems.files.documents import require_keys
from problems.limits import require_at_most

_Parts = tuple[Any, str | None, dict[str, list[Any]]]  # what to run, its name, and a grid's axes
_MOST_POINTS = 1000


def read_methods(
    entries: list[Any], problem: type[Problem], folder: Path
) -> tuple[dict[str, Spec], list[Grid]]:
    """Each entry is a method, or a table with methods, a name for one and a grid of settings."""
    methods: dict[str, Spec] = {}
    grids: dict[str, Grid] = {}
    for method, name, axes in chain(*map(_methods_in, entries)):
        base = parse(method, folder)
        is_ours = isinstance(base, Catalogued) and problem in catalogue.PROBLEMS.values()
        base = prepare(replace(base, is_recorded=not is_ours), problem)
        known = len(methods)
        for point in product(*axes.values()):
            settings = dict(zip(axes, point, strict=True))
            spec = prepare(base.configured(settings), problem) if settings else base
            suffix = replace(spec, settings=()).configured(settings).suffix
            label = name + suffix if name else spec.label
            if spec in methods.values():
                raise InputError(f"{spec.label} is listed twice")
            methods[unused(label, methods)] = spec
        if len(points := list(methods)[known:]) > 1:
            title = unused(name or base.label, grids)
            shown = {key: list(map(written, values)) for key, values in axes.items()}
            grids[title] = Grid(title, shown, points)
    return methods, list(grids.values())


def count_methods(entries: list[Any]) -> int:
    """Without loading any."""
    return sum(
        math.prod(map(len, axes.values())) for _, _, axes in chain(*map(_methods_in, entries))
    )


def _methods_in(entry: Any) -> list[_Parts]:
    table = dict(entry) if isinstance(entry, Mapping) else {"method": entry}
    require_keys(table, ["method"], ["name", "grid"])
    name, grid = table.get("name"), table.get("grid", {})
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise InputError(f"a method's name must be text in quotes, not {brief(name)}")
    if not isinstance(grid, Mapping):
        raise InputError(f"a grid is like {{ border = [true, false] }}, not {brief(grid)}")
    axes = {key: listed(values, f"the grid's {key}") for key, values in grid.items()}
    require_at_most(math.prod(map(len, axes.values())), _MOST_POINTS, "points in a grid")
    for value in (value for axis in axes.values() for value in axis):
        parts = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(part, str | int | float) for part in parts):
            raise InputError(f"a setting is a number, a switch or text, not {brief(value)}")
    if len(methods := listed(table["method"], "method")) > 1 and name:
        raise InputError(f"{name!r} cannot be the name of several methods")
    return [(method, name, axes) for method in methods]
