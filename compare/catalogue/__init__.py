"""The built-in problems and methods by name: all that `compare` knows about any one problem."""

import functools
import math
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from compare import plugins
from compare.auto import Auto, Stage
from compare.catalogue import domination_schedule
from problems import Cut, Domination, InputError, Method, Problem, Tiling
from problems.errors import unknown

PROBLEMS: dict[str, type[Problem]] = {each.name: each for each in (Tiling, Cut, Domination)}
_PACKAGES = {"classic": "classic", "cpsat": "formulations", "mip": "formulations"}
ALIASES = (*_PACKAGES, "auto")


def problem_named(name: str, folder: Path | None = None) -> type[Problem]:
    """A built-in problem, or the user's own as `file.py:Class`."""
    if ":" not in name:
        if name not in PROBLEMS:
            raise unknown("problem", name, PROBLEMS)
        return PROBLEMS[name]
    file, attribute = plugins.locate(name, (folder or Path()).absolute())
    found = file.attribute(attribute)
    if not (isinstance(found, type) and issubclass(found, Problem)):
        raise InputError(f"{name} is not a subclass of problems.Problem")
    return found


def is_built_in(problem: type[Problem]) -> bool:
    return issubclass(problem, tuple(PROBLEMS.values()))


def methods(problem: type[Problem]) -> dict[str, Method]:
    """Every catalogued method of a problem, by name."""
    sides = _PACKAGES if is_built_in(problem) else {}
    return {name: method for side in sides for name, method in _side(problem, side).items()}


def lookup(problem: type[Problem], name: str) -> dict[str, Method]:
    """The methods that a name may stand for, best first."""
    if not is_built_in(problem):
        raise InputError(f"{problem.name} has no catalogue, so no method {name!r}: give your own")
    if name == "auto":
        return {name: Auto(function=_stages)}
    if name == "published":
        return {name: import_module("compare.catalogue.published").program(problem)}
    if name in _PACKAGES:
        return _side(problem, name, "PREFERRED")
    side = name.partition(".")[0]
    known = _side(problem, side) if side in _PACKAGES else {}
    if name not in known:
        raise unknown(f"{problem.name} method", name, [*ALIASES, *methods(problem)])
    return {name: known[name]}


@functools.cache
def _side(problem: type[Problem], side: str, listing: str = "METHODS") -> dict[str, Method]:
    listed = getattr(import_module(f"{_PACKAGES[side]}.{problem.name}"), listing)
    return {f"{side}.{method.name}": method for method in listed if method.side == side}


def _stages(instance: Any, seconds: float) -> list[Stage]:
    if isinstance(instance, Domination):
        schedule = domination_schedule.schedule(instance, seconds)
    else:
        schedule = [("classic", min(seconds * 0.6, 600)), ("cpsat", math.inf)]
    stages: list[Stage] = []
    for alias, most in schedule:
        candidates = lookup(type(instance), alias).items()
        willing = ((name, m, most) for name, m in candidates if m.refusal(instance) is None)
        stages += islice(willing, 1)
    return stages
