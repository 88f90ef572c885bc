"""Runs stored before a method changed: keeping them, or saying why they are repeated."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

from compare.studies.plan.methods import matching
from compare.studies.plan.section import listed
from compare.studies.plan.study import Study
from compare.studies.store.records import Plan, RunKey
from compare.studies.store.setups import Setup, by_change
from problems import InputError
from problems.errors import brief, counted, unknown

Named = tuple[str, str]  # a suite, and a method in it


def methods_to_keep(study: Study, keep: Any) -> set[Named]:
    """From one name or several, as the user gave them."""
    chosen: set[Named] = set()
    for wanted in listed(keep, "keep") if keep else ():
        if not isinstance(wanted, str):
            raise InputError(f"keep takes the names of methods, not {brief(wanted)}")
        found = {
            (s, name) for s in study.suites for name in matching(wanted, study.suites[s].methods)
        }
        if not found:
            names = dict.fromkeys(name for suite in study.suites.values() for name in suite.methods)
            raise unknown("method to keep", wanted, names)
        chosen |= found
    return chosen


def kept(plan: Plan, setups: dict[int, Setup], chosen: Container[Named]) -> dict[int, list[int]]:
    """For the setup of each chosen method, the earlier ones that differ only in code."""
    earlier = defaultdict(list)
    for number in plan.earlier:
        earlier[setups[number].conditions].append(number)
    namesakes = Counter(setups[number].conditions for number in plan.names)
    found = {}
    for suite in plan.suites:
        for name, number in suite.methods.items():
            setup = setups[number]
            if (suite.name, name) in chosen and setup.conditions in earlier:
                if namesakes[setup.conditions] > 1:
                    raise InputError(
                        f"cannot keep the runs of {name}: several functions are called "
                        f"{setup.method}, so it is not known whose they are"
                    )
                found[number] = earlier[setup.conditions]
    return found


def repeats(
    plan: Plan, setups: dict[int, Setup], to_do: Iterable[RunKey], stored: Container[RunKey]
) -> Iterator[str]:
    """Lines that say which methods will run again where they have a stored run, and why."""
    earlier = defaultdict(list)
    for number in plan.earlier:
        earlier[setups[number].problem, setups[number].method].append(number)
    replaced = []
    for instance, new, seed in sorted(to_do):
        alike = earlier[setups[new].problem, setups[new].method]
        if old := next((n for n in alike if (instance, n, seed) in stored), None):
            replaced.append((plan.names[new], new, old))
    for change, methods in by_change(replaced, setups).items():
        yield f"To run again (changed: {change}):"
        yield from (f"  {name}: {counted(runs, 'run')}" for name, runs in methods.items())
    if any(setups[new].conditions == setups[old].conditions for _, new, old in replaced):
        yield (
            "If a change of code cannot affect a method, stop now and add --keep NAME "
            "(in Python, keep=) to count its stored runs."
        )
