"""A study's results, suite by suite, in one measure and for all its methods or some."""

from dataclasses import replace

from compare import verdicts
from compare.studies.analysis.judged import JudgedRuns
from compare.studies.analysis.suites import SuiteResults
from compare.studies.store.database import PathLike
from compare.studies.store.measuring import MEASURES
from compare.studies.store.naming import Names, chosen
from compare.studies.store.records import PlannedSuite, Store, read_store
from compare.verdicts import Verdict


class Results(JudgedRuns):
    def __init__(self, store: Store, measure: str | None = "time", only: Names = ()) -> None:
        """The methods that `only` leaves out still judge the others."""
        super().__init__(store, measure)
        self._only = only
        suites = self._narrowed(only) if only else self.plan.suites
        self.suites = [SuiteResults(self, suite, store) for suite in suites]

    def counterpart(self, old: Store) -> "Results":
        """An older store's results, in the same measure and of the same methods, if it has them."""
        measure = next(name for name, each in MEASURES.items() if each is self.measure)
        shown = {name for suite in self.suites for name in suite.methods} if self._only else set()
        names = {name for suite in old.plan().suites for name in suite.methods}
        return Results(old, measure, shown & names)

    def _narrowed(self, only: Names) -> list[PlannedSuite]:
        """The suites with only these methods, whose runs alone stay."""
        labels = {
            suite.name: {name: self.setups[number].method for name, number in suite.methods.items()}
            for suite in self.plan.suites
        }
        wanted = chosen(only, labels, "only")
        is_wanted = [each in wanted for each in zip(self.runs.suite, self.runs.method, strict=True)]
        self.runs = self.runs.loc[is_wanted]
        return [
            replace(suite, methods=methods)
            for suite in self.plan.suites
            if (methods := {k: v for k, v in suite.methods.items() if (suite.name, k) in wanted})
        ]

    @property
    def verdict(self) -> Verdict:
        return verdicts.worst(suite.verdict for suite in self.suites)


def read_results(db: PathLike) -> Results:
    with read_store(db) as store:
        return Results(store)
