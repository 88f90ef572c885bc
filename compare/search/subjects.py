"""A method under examination: what it takes, how far it keeps up, and what it has been tried on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from compare.methods.plugins.tracing import Lines
from compare.methods.specs import Spec
from compare.runs import Run
from compare.search.sequence import Step, Words
from compare.workers.jobs import Declared
from problems import Problem
from problems.boards.graph_problem import GraphProblem
from problems.boards.rectangles import extent, sides_of
from problems.errors import counted
from problems.hooks import features_of, rules_of, size_of


@dataclass(eq=False)
class Subject:
    spec: Spec
    declared: list[Declared]
    format: str | None = None  # that it reads, if it is a program in a search
    sides: range | None = None  # those that it is given, if that format is the judge's
    retired: bool = False  # refuted, so that the search is over for it

    boards: int = 0
    most_cells: int = 0
    longest_side: int = 0
    largest: str = ""
    longest: str = ""
    tried: set[str] = field(default_factory=set)
    lines: Lines | None = None  # None unless it is traced
    saw_graphs: bool = False
    probed: int = 0  # solutions
    declined: int = 0
    declined_because: str | None = None
    misses: list[Step] = field(default_factory=list)  # where it fell behind, as soon as that shows
    unsettled: list[Step] = field(default_factory=list)  # the boards that were left out for that
    exhausted: dict[str, str] = field(default_factory=dict)  # by lane: the sets that it finished
    _begun: set[str] = field(default_factory=set)  # lanes in which it settled a board
    _broken: set[str] = field(default_factory=set)  # lanes in which it left a board out

    @property
    def is_users(self) -> bool:
        """The catalogue's methods are there for comparison, unless nothing else is examined."""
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

    def declares(self, words: Words) -> bool:
        """A program is told nothing: the user says which rules it is held to."""
        return not self.spec.declares or any(d.requires <= words <= d.takes for d in self.declared)

    def variants(
        self, problem: type[Problem], given: Words, vary_features: bool
    ) -> Iterator[Words]:
        """Each set of rules that it takes, alone, with each feature, and with all of them."""
        for declared in self.declared:
            rules = [
                rule for rule in problem.known_rules if rule in declared.takes - declared.requires
            ]
            features = [f for f in problem.known_features if f in declared.takes and vary_features]
            subsets = (each for size in range(len(rules) + 1) for each in combinations(rules, size))
            for chosen in [()] if given or not self.spec.declares else subsets:
                for extra in [[], *([feature] for feature in features), features]:
                    yield (given or declared.requires).union(
                        chosen, extra if self.spec.declares else ()
                    )

    def is_given(self, step: Step) -> bool:
        board = step.instance
        if self.retired or not self.declares(rules_of(board) | features_of(board)):
            return False
        return (self.sides is None or max(step.shape) in self.sides) and self.spec.reads(board)

    def is_beyond_reach(self, step: Step) -> bool:
        """After one miss on a like board that was no larger, or several on others."""
        words = rules_of(step.instance) | features_of(step.instance)

        def likeness(miss: Step) -> float:
            if min(miss.shape) > min(step.shape) or miss.forcing < step.forcing:
                return 1 / 12
            is_like = (
                miss.lane == step.lane
                and rules_of(miss.instance) | features_of(miss.instance) <= words
            )
            return 1 / (1 if is_like and not step.forcing else 3)

        return sum(likeness(miss) for miss in self.misses if miss.cells <= step.cells) > 0.99

    def record(self, instance: Problem, run: Run, settled: bool) -> None:
        if run.lines:
            self.lines = Lines(*run.lines).merged(self.lines or Lines())
        if run.status == "skipped":
            self.declined += 1
            self.declined_because = self.declined_because or run.note
        elif settled:
            self.boards += 1
            self.saw_graphs |= not sides_of(instance)
            self.tried |= rules_of(instance) | features_of(instance)
            shown = measurements(instance)
            if size_of(instance) > self.most_cells:
                self.most_cells, self.largest = size_of(instance), shown
            side = max(sides_of(instance), default=0)
            if side > self.longest_side or (
                side == self.longest_side > 0 and shown == self.largest
            ):
                self.longest_side, self.longest = side, shown

    def advance(self, step: Step, settled: bool, skipped: bool) -> None:
        if settled:
            self._begun.add(step.lane)
        elif not skipped:
            self._broken.add(step.lane)
        if step.completes and step.lane in self._begun - self._broken:
            rules = " + ".join(sorted(rules_of(step.instance)))
            self.exhausted[step.lane] = step.completes + f" under {rules}" * bool(rules)


def measurements(instance: Problem) -> str:
    if isinstance(instance, GraphProblem):
        return extent(instance) or f"of {counted(size_of(instance), 'node')}"
    unit = " characters" * (type(instance).size is Problem.size)
    return extent(instance) or f"of size {size_of(instance)}{unit}"
