"""What a whole cross-check found."""

import io
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from html import escape

from rich.console import Console
from rich.text import Text

from compare.display.tables import (
    LONGEST_LINE,
    counterexample_lines,
    outcome_lines,
    print_lines,
    reason_lines,
)
from compare.outcomes import Counterexample, Outcome
from compare.search.coverage import Coverage
from compare.verdicts import EXIT_STATUS, Verdict, counts_towards_whole, judge, worst
from problems.drawing.text import printable
from problems.errors import brief
from problems.hooks import complexity_of, key_of

_MOST_COUNTEREXAMPLES = 3
_HOW_TO_SEARCH = (
    "Only what was given has been checked. To search from it, add --search-time 30 "
    "(in Python, search_time=30)."
)


class CheckFailed(AssertionError):
    """A cross-check ended in anything but agreement."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a cross-check. `report` has what was done until then."""

    def __init__(self, report: "Report") -> None:
        super().__init__(report.summary)
        self.report = report


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of each instance, in input order. `print` shows it as `check` does."""

    outcomes: tuple[Outcome, ...]
    notes: tuple[str, ...] = ()
    coverage: list[Coverage] = field(default_factory=list, hash=False)
    # The rest are not public.
    statement: tuple[str, ...] = ()  # of coverage, after a search or a sweep
    is_only_given: bool = False
    noun: str = "board"
    unlisted: int = 0  # instances that agree, and whose outcomes were not kept
    unanswered: tuple[str, ...] = ()  # named methods with no confirmed answer in a search

    @property
    def verdict(self) -> Verdict:
        """The worst one. A board that a named method skips counts only if it shows a failure."""
        verdicts: list[Verdict] = [
            o.verdict for o in self.outcomes if counts_towards_whole(o.verdict, bool(o.skipped))
        ]
        verdicts += ["agree"] if self.unlisted else []
        return worst([*verdicts, "inconclusive"] if self._never_ran() else verdicts)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    @property
    def counterexamples(self) -> list[Counterexample]:
        """The distinct ones, smallest first."""
        found = {
            (key_of(c.instance), c.reason): c for o in self.outcomes for c in o.counterexamples
        }
        return sorted(
            found.values(), key=lambda counterexample: complexity_of(counterexample.instance)
        )

    @property
    def assumptions(self) -> list[str]:
        """What each method relies on in the data, with an instance on which it fails without."""
        return [sentence for each in self.coverage for sentence in each["assumptions"]]

    @property
    def summary(self) -> str:
        tally = Counter(outcome.verdict for outcome in self.outcomes)
        tally["agree"] += self.unlisted
        parts = [f"{tally[verdict]} {verdict}" for verdict in EXIT_STATUS if tally[verdict]]
        total = f"{tally.total()} {self.noun}{'' if tally.total() == 1 else 's'}"
        lines = [f"{total}: {', '.join(parts) or 'nothing was checked'}."]
        lines += self._failed_methods()
        reasons = {name: why for o in self.outcomes for name, why in o.skipped.items()}
        for name, times in Counter(n for o in self.outcomes for n in o.skipped).items():
            lines.append(f"{name} skipped {times} of them: {reasons[name]}.")
        if self._never_ran() and self.verdict == "inconclusive":
            why = "a method that you named never ran"
            if self.unanswered:
                why = f"no answer of {', '.join(self.unanswered)} was confirmed by a second method"
            lines.append(f"So the whole is inconclusive: {why}.")
        if self.is_only_given and self.verdict in ("agree", "inconclusive"):
            lines.append(_HOW_TO_SEARCH)
        return "\n".join(lines)

    def _failed_methods(self) -> list[str]:
        """A method is disputed if it contradicts another, and no witness settles which is right."""
        failed: dict[str, set[str]] = {"Refuted": set(), "Disputed": set(), "Crashed": set()}
        for outcome in (each for each in self.outcomes if each.verdict != "agree"):
            runs = outcome.runs
            failed["Refuted"].update(outcome.blamed if outcome.verdict == "wrong" else ())
            failed["Disputed"].update(
                runs[i].method for i in judge(runs).disputed if runs[i].checked is None
            )
            failed["Crashed"].update(run.method for run in runs if run.status == "crashed")
        failed["Disputed"] -= failed["Refuted"]
        return [f"{how}: {', '.join(sorted(names))}." for how, names in failed.items() if names]

    def raise_on_failure(self) -> None:
        """Raise CheckFailed, with the counterexamples, unless the verdict is `agree`."""
        __tracebackhide__ = True  # pytest then shows the caller's line, and not this one
        if self.verdict != "agree":
            raise CheckFailed(self._failure())

    def _failure(self) -> str:
        worst_ones = [outcome for outcome in self.outcomes if outcome.verdict == self.verdict]
        blamed = ", ".join(dict.fromkeys(name for each in worst_ones for name in each.blamed))
        console, lines = _plain_console(io.StringIO()), []
        for found in self._shown[: len({found.runs[0].method for found in self._shown})]:
            lines += [line.plain for line in counterexample_lines(console, found)]
            is_short = len(found.replay) < 2 * LONGEST_LINE
            lines.append(f"To replay: {found.replay if is_short else 'see `counterexamples`'}")
        if not lines and worst_ones:
            smallest = min(worst_ones, key=lambda outcome: complexity_of(outcome.instance))
            lines = [
                f"On {smallest.name}, {brief(smallest.instance, LONGEST_LINE)}:",
                smallest.reason,
            ]
        closing = [*(f"{note}." for note in self.notes), self.summary]
        heading = f"{self.verdict}: {blamed}" if blamed else self.verdict
        return printable("\n".join([heading, *lines, *closing]))

    def show(
        self,
        console: Console,
        every_board: bool = False,
        advice: Callable[[Counterexample], str] | None = None,
        already_shown: Container[Counterexample] = (),
    ) -> None:
        """`advice` gives the lines to put under a counterexample."""
        failures = [
            counterexample_lines(console, found)
            + ([Text(printable(advice(found)))] if advice else [])
            for found in self._shown
            if found not in already_shown
        ]
        table = self._table(console, every_board)
        for part in [*failures, table] if self.statement else [table, *failures]:
            print_lines(console, [*part, Text()] if part else [])
        print_lines(console, [Text(printable(self._closing))])

    def _table(self, console: Console, every_board: bool = False) -> list[Text]:
        """A search or a sweep has no timings to show: its runs share the machine."""
        if self.statement and not every_board:
            return reason_lines(self.outcomes)
        return outcome_lines(console, self.outcomes, every_board)

    @property
    def _shown(self) -> list[Counterexample]:
        """The smallest counterexample to each suspect, and others if there is space."""
        firsts = {found.runs[0].method: found for found in reversed(self.counterexamples)}
        others = [found for found in self.counterexamples if found not in firsts.values()]
        return [*reversed(firsts.values()), *others][: max(_MOST_COUNTEREXAMPLES, len(firsts))]

    @property
    def _closing(self) -> str:
        notes, assumed = ([f"{each}." for each in part] for part in (self.notes, self.assumptions))
        return "\n".join([*notes, self.summary, *assumed, *self.statement])

    def __str__(self) -> str:
        with io.StringIO() as text:
            self.show(_plain_console(text))
            return text.getvalue().rstrip()

    def _repr_html_(self) -> str:
        table = Text("\n").join(self._table(_plain_console(io.StringIO())))
        drawn = (found._repr_html_() for found in self._shown)
        return f"{''.join(drawn)}<pre>{escape(table.plain)}\n\n{escape(self._closing)}</pre>"

    def __repr__(self) -> str:
        return f"<Report: {self.summary.splitlines()[0]}>"

    def _never_ran(self) -> bool:
        skips = Counter(name for outcome in self.outcomes for name in outcome.skipped)
        return bool(self.unanswered) or len(self.outcomes) + self.unlisted in skips.values()


def _plain_console(file: io.StringIO) -> Console:
    return Console(file=file, width=160, color_system=None, force_jupyter=False)
