"""The instances that a Hypothesis strategy draws."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from problems import InputError, Problem
from problems.errors import brief
from problems.files.instances import Case
from problems.hooks import key_of

_EXAMPLES_A_ROUND = 200


def is_strategy(thing: Any) -> bool:
    strategies = sys.modules.get("hypothesis.strategies")
    return strategies is not None and isinstance(thing, strategies.SearchStrategy)


def drawn_by(strategy: Any, seed: int) -> Iterator[Case[Problem]]:
    """Distinct ones, until a whole round brings nothing new. There is at least one."""
    rng, seen = Random(seed), set()
    while fresh := {
        key_of(each): each for each in _round(strategy, rng) if key_of(each) not in seen
    }:
        for key, instance in fresh.items():
            seen.add(key)
            yield Case(f"#{len(seen)}", instance)
    if not seen:
        raise InputError("the strategy draws no instance")


def _round(strategy: Any, rng: Random) -> list[Problem]:
    from hypothesis import HealthCheck, Phase, Verbosity, errors, find, settings

    chosen = settings(
        max_examples=_EXAMPLES_A_ROUND,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    examples: list[Any] = []
    with suppress(errors.NoSuchExample, errors.Unsatisfiable):
        find(strategy, examples.append, settings=chosen, random=Random(rng.getrandbits(64)))
    for stranger in (each for each in examples if not isinstance(each, Problem)):
        raise InputError(f"a strategy must draw instances, not {brief(stranger)}")
    return examples
