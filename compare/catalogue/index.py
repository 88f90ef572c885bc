"""The built-in problems and methods by name."""

import functools
from importlib import import_module

from compare.catalogue import brute, published
from compare.catalogue.schedule import schedule
from formulations.engines import ENGINES
from problems import Cut, Domination, InputError, Method, Problem, Tiling
from problems.contract.method import Stage
from problems.errors import unknown
from problems.problem import name_of

PROBLEMS: dict[str, type[Problem]] = {each.name: each for each in (Tiling, Cut, Domination)}
_PACKAGES = {"classic": "classic", **dict.fromkeys(ENGINES, "formulations")}
SIDES = ("classic", "cpsat")  # the two that are compared unless others are named
BRUTE = "brute"
ALIASES = (*_PACKAGES, "auto")


def is_built_in(problem: type[Problem]) -> bool:
    return issubclass(problem, tuple(PROBLEMS.values()))


def changes_checker(problem: type[Problem]) -> bool:
    """Whether it is a subclass of a built-in problem with other solutions than the catalogue's."""
    return any(issubclass(problem, p) and problem.check is not p.check for p in PROBLEMS.values())


def references(problem: type[Problem]) -> tuple[str, ...]:
    """The methods that others are checked against."""
    own = (BRUTE,) if hasattr(problem, "all_witnesses") else ()
    return SIDES if is_built_in(problem) and not (own and changes_checker(problem)) else own


def methods(problem: type[Problem]) -> dict[str, Method]:
    """Every catalogued method of a problem, by name."""
    sides = _PACKAGES if is_built_in(problem) else {}
    found = {name: method for side in sides for name, method in _side(problem, side).items()}
    return {**found, **lookup(problem, BRUTE)} if hasattr(problem, "all_witnesses") else found


def lookup(problem: type[Problem], name: str) -> dict[str, Method]:
    """The methods that a name may stand for, best first."""
    if name == BRUTE:
        if not hasattr(problem, "all_witnesses"):
            raise InputError(f"{BRUTE} needs a problem that has a method all_witnesses()")
        return {name: brute.method(problem)}
    if not is_built_in(problem):
        advice = f"give your own, or {BRUTE}" if methods(problem) else "give your own"
        raise InputError(f"{name_of(problem)} has no catalogue, so no method {name!r}: {advice}")
    if name == "published":
        return {name: published.program(problem)}
    if name in _PACKAGES:
        return _side(problem, name, "PREFERRED")
    side = name.partition(".")[0]
    known = _side(problem, side) if side in _PACKAGES else {}
    if name not in known:
        raise unknown(f"{name_of(problem)} method", name, [*ALIASES, *methods(problem)])
    return {name: known[name]}


@functools.cache
def _side(problem: type[Problem], side: str, listing: str = "METHODS") -> dict[str, Method]:
    listed = getattr(import_module(f"{_PACKAGES[side]}.{name_of(problem)}"), listing)
    return {f"{side}.{method.name}": method for method in listed if method.side == side}


def stages(instance: Problem, seconds: float) -> list[Stage]:
    """What `auto` runs on an instance."""

    def choose(alias: str) -> Stage | None:
        candidates = lookup(type(instance), alias).items()
        return next((Stage(name, m) for name, m in candidates if m.refusal(instance) is None), None)

    return schedule(instance, seconds, choose)
