"""What a variable may stand for in a witness. Each *view* counts one kind of feature."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import combinations, pairwise
from numbers import Integral
from typing import Any

from problems.schema import identity, leaves

Features = Mapping[Any, int]
View = Callable[[Any], Features]
_MOST_PAIRED = 60  # members of one sequence


def members(witness: Any) -> Features:
    return Counter(map(identity, witness.items() if isinstance(witness, dict) else witness))


def places(witness: Any) -> Features:
    """The number at each place, and each pair of a place and what is there."""
    atoms = list(leaves(witness))
    numbers = {("number", path): int(atom) for path, atom in atoms if isinstance(atom, Integral)}
    return {**numbers, **Counter((path, identity(atom)) for path, atom in atoms)}


def groups(witness: Any) -> Features:
    """Which group each member is in, as a number and as a pair."""
    found = [(path[0], identity(atom)) for path, atom in leaves(witness)]
    numbers = {("number", atom): group for group, atom in found if isinstance(group, int)}
    return {**numbers, **Counter(found)}


def positions(witness: Any) -> Features:
    """Where each member stands in its sequence."""
    return {(path[:-1], identity(atom)): int(path[-1]) for path, atom in leaves(witness)}


def paths(witness: Any) -> Features:
    """Who follows whom. None stands at both ends, as a depot would."""
    return _steps([pair for each in _sequences(witness) for pair in pairwise([None, *each, None])])


def cycles(witness: Any) -> Features:
    return _steps([pair for each in _sequences(witness) for pair in pairwise(each + each[:1])])


def pairs(witness: Any) -> Features:
    """Who comes before whom, in one sequence."""
    short = (each for each in _sequences(witness) if len(each) <= _MOST_PAIRED)
    return Counter(pair for each in short for pair in combinations(each, 2))


def _either_way(view: View) -> View:
    def undirected(witness: Any) -> Features:
        steps = Counter({key: n for key, n in view(witness).items() if len(key) == 2})
        return Counter(map(frozenset, steps.elements()))

    return undirected


def _steps(steps: list[tuple[Any, Any]]) -> Features:
    successors = {(a,): b for a, b in steps if a is not None and isinstance(b, int)}
    return {**Counter(steps), **successors}


def _sequences(witness: Any) -> Iterator[list[Hashable]]:
    """The witness itself or, if it is a collection of routes or groups, each of those."""
    inner = list(witness.values() if isinstance(witness, dict) else witness)
    is_nested = all(isinstance(each, list | tuple | set | frozenset) for each in inner)
    return (list(map(identity, each)) for each in (inner if is_nested else [inner]))


VIEWS = [members, places, groups, paths, cycles, pairs, *map(_either_way, (paths, cycles, pairs))]
