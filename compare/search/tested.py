"""A method under test: what it takes, and how far it keeps up."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from compare.methods.specs import Spec
from compare.search.sources.source import Cost, Step
from compare.workers.jobs import Declared
from problems import Problem
from problems.boards.rectangles import sides_of
from problems.hooks import features_of, rules_of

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
            if missed.width > cost.width or missed.forcing < cost.forcing:
                return 1 / 12
            is_like = miss.lane == step.lane and words_of(miss.instance) <= words_of(step.instance)
            return 1 if is_like and not cost.forcing else 1 / 3

        return sum(weight(miss, miss.cost) for miss in self.misses if miss.cost) > 0.99


def words_of(instance: Problem) -> Words:
    return rules_of(instance) | features_of(instance)
