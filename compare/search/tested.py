"""A method under test: what it takes, and how far it keeps up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from compare.methods.specs import Spec
from compare.runs import Run
from compare.search.sources.source import Cost, Step
from compare.workers.jobs import Declared
from problems import Problem
from problems.boards.rectangles import sides_of
from problems.hooks import features_of, rules_of

_NO_SIGN = 0.02  # of the time limit
_WORTH_CITING = 9  # cells, or values in an instance

Words = frozenset[str]  # rules and features


@dataclass(eq=False)
class TestedMethod:
    spec: Spec
    declared: list[Declared]
    format: str | None = None  # that it reads, if it is a program in a search
    sides: range | None = None  # those that it is given, if that format is the judge's
    is_retired: bool = False  # refuted, so that the search is over for it
    start_up: float = 0.0  # seconds, such as for a program's runtime
    misses: list[Step] = field(default_factory=list)  # where it fell behind, as soon as that shows
    hangs: list[Step] = field(default_factory=list)  # the misses that a solver does not explain
    slowest: dict[int, float] = field(default_factory=dict)  # its proofs' seconds, by size

    @property
    def is_users(self) -> bool:
        """The catalogue's methods are there for comparison, unless nothing else is tested."""
        return self.spec.is_plugin or not self.spec.declares

    @property
    def is_installed(self) -> bool:
        return any(each.is_installed for each in self.declared)

    @property
    def only_counts(self) -> bool:
        return not any(each.solves for each in self.declared)

    @property
    def builds_model(self) -> bool:
        return any(each.builds_model for each in self.declared)

    def variants(
        self, problem: type[Problem], given: Words, with_features: bool
    ) -> Iterator[Words]:
        """Each set of rules that it takes: alone, with each feature, and with all of them."""
        for declared in self.declared:
            if not self.spec.declares:  # the user says which rules a program is held to
                yield given or declared.requires
                continue
            optional = declared.takes - declared.requires
            rules = [rule for rule in problem.known_rules if rule in optional and not given]
            features = [f for f in problem.known_features if f in declared.takes and with_features]
            for chosen in (c for size in range(len(rules) + 1) for c in combinations(rules, size)):
                for extra in [[], *([feature] for feature in features), features]:
                    yield (given or declared.requires).union(chosen, extra)

    def takes(self, instance: Problem) -> bool:
        words = words_of(instance)
        if self.spec.declares and not any(d.requires <= words <= d.takes for d in self.declared):
            return False
        fits = self.sides is None or max(sides_of(instance), default=0) in self.sides
        return fits and self.spec.reads(instance) and not self.is_retired

    def is_beyond_reach(self, step: Step, cost: Cost) -> bool:
        """After one miss on a like instance that was no larger, or several on others."""

        def weight(miss: Step, missed: Cost) -> float:
            if missed.size > cost.size:
                return 0
            was_harder = missed.width > cost.width or missed.inflated > cost.inflated
            if was_harder or missed.forcing < cost.forcing:
                return 1 / 12
            is_like = miss.lane == step.lane and words_of(miss.instance) <= words_of(step.instance)
            return 1 if is_like and not cost.forcing else 1 / 3

        return sum(weight(miss, miss.cost) for miss in self.misses if miss.cost) > 0.99

    def note(self, step: Step, cost: Cost, run: Run) -> None:
        if has_hung(run) and not cost.inflated:
            self.hangs.append(step)
        elif run.proved:
            self.slowest[cost.size] = max(run.wall, self.slowest.get(cost.size, 0))
            self.start_up = min(self.start_up or run.wall, run.wall) if cost.tiny else self.start_up

    def suspicious_hang(self, seconds: float) -> Step | None:
        """The smallest one, if its time on nearly as large instances gave no sign of it, or if it
        has answered only tiny ones. `seconds` is the time that it had."""
        is_citable = max(self.slowest, default=0) >= _WORTH_CITING
        sized = [(s.cost.size, s) for s in (self.hangs if is_citable else self.misses) if s.cost]
        if not sized or not self.is_users:
            return None
        size, step = min(sized, key=lambda each: each[0])
        near = [time for each, time in self.slowest.items() if 0.6 * size <= each <= 2 * size]
        is_sudden = bool(near) and max(near) < seconds * _NO_SIGN + 3 * self.start_up
        return step if is_sudden or not is_citable else None


def has_hung(run: Run) -> bool:
    """A solver that stops at its limit has done as it should."""
    gave_up = run.status in ("unknown", "feasible") and not (run.proved or run.is_modelled)
    return gave_up or run.status in ("timeout", "memout")


def words_of(instance: Problem) -> Words:
    return rules_of(instance) | features_of(instance)
