"""What `diff` found, in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from os.path import relpath
from typing import Any

from rich.console import Console

from compare.outcomes import Counterexample
from compare.quoting import indented, quoted
from compare.reports import Report
from compare.verdicts import Verdict
from formulations.analysis.difference.comparison import Comparison, Relation
from formulations.analysis.traced import Group
from problems import Problem
from problems.drawing.text import printable
from problems.errors import brief, counted
from problems.schema import plain

_MOST_NAMES, _MOST_VALUES, _MOST_CHARACTERS = 4, 20, 2000
_MEANINGS = {
    "same": "NEW has the same solutions as OLD",
    "subset": "NEW has only some of OLD's solutions",
    "superset": "NEW has all of OLD's solutions, and more",
    "different": "NEW does not mean what OLD means",
}


@dataclass(frozen=True, repr=False, kw_only=True)
class DiffReport(Report):
    """`data` are those that show a difference, if data were given."""

    data: Any = None
    # The rest are not public.
    found: Comparison
    instance: Problem | None = None  # that holds the data

    @property
    def verdict(self) -> Verdict:
        return self.found.verdict

    @property
    def relation(self) -> Relation | None:
        """NEW's solutions, as against OLD's; None if that could not be told."""
        return self.found.relation

    @property
    def proved(self) -> bool:
        return self.found.proved

    @property
    def counterexamples(self) -> list[Counterexample]:
        return [Counterexample(self.instance, (), str(self))] if self.instance else []

    @property
    def summary(self) -> str:
        found = self.found
        if found.relation is None or self.verdict == "inconclusive":
            return f"{self.verdict}: {found.error or found.undecided}."
        basis = (
            "proved" if found.proved else f"not proved; {counted(found.tried, 'solution')} tried"
        )
        meaning = _MEANINGS[found.relation]
        if found.relation == "subset" and found.prunes:
            keeps = "keeps" if found.proved else "seems to keep"
            meaning += f", and {'loses' if found.lost_optimum else keeps} the optimum"
        return f"{found.relation} ({basis}): {meaning}."

    def to_json(self) -> dict[str, Any]:
        found = self.found
        parts = ("lost", "gained", "misranking", "lost_optimum")
        return {
            "verdict": self.verdict,
            "relation": self.relation,
            "proved": self.proved,
            "tried": found.tried,
            "matched": list(found.matched),
            **{part: _plain(getattr(found, part)) for part in parts},
            "optima": found.optima,
            "summary": self.summary,
            "data": plain(self.data),
            "notes": list(self.notes),
        }

    def show(self, console: Console, *_: Any, **__: Any) -> None:
        console.print(str(self), markup=False, highlight=False, soft_wrap=True)

    def _failure(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"

    def __str__(self) -> str:
        lines = [self.summary]
        if self.data is not None:
            lines.append(f"On the data {brief(self.data, _MOST_CHARACTERS)}")
        lines += [*_evidence(self.found), *_matching(self.found)]
        if self.relation == "subset" and not self.found.prunes:
            lines.append("If NEW is meant to prune, as symmetry breaking does, add --prunes.")
        return printable("\n".join([*lines, *(f"{note}." for note in self.notes)]))


def _evidence(found: Comparison) -> Iterator[str]:
    if lost := found.lost_optimum:
        best = "solution" if lost.value is None else f"solution with OLD's optimum, {lost.value}"
        yield from (f"NEW rejects every {best}:", *_lines(lost.lines))
    for rejection, has, lacks in ((found.lost, "OLD", "NEW"), (found.gained, "NEW", "OLD")):
        if rejection and not lost:
            yield f"{has} has a solution with {_values(rejection.values) or 'whatever values'}"
            yield from (f"{lacks} rejects it:", *_lines(rejection.lines))
    if pair := found.misranking:
        yield "The objectives do not rank these two solutions alike:"
        for values, old, new in zip(pair.solutions, pair.old, pair.new, strict=True):
            yield f"  {old} in OLD and {new} in NEW: {_values(values)}"
        yield from _lines(pair.lines)
    elif found.is_rescaled and found.proved and found.relation != "different":
        yield "The objectives are not written alike, but rank the solutions alike."


def _matching(found: Comparison) -> Iterator[str]:
    if found.matched:
        by_order = f" ({found.by_order:,} by order)" if found.by_order else ""
        yield f"Matched {counted(len(found.matched), 'variable')}{by_order}: {_few(found.matched)}."
    elif found.helpers:
        yield "No variable has the same name in both, so only the optima are compared."
    if found.optima:
        old, new = ("no solution" if each is None else each for each in found.optima)
        yield f"OLD has {old}, and NEW has {new}."
    for side, names in zip(("OLD", "NEW"), found.helpers, strict=False):
        if names:
            yield f"Only in {side}, and not compared: {_few(names)}."
    if found.is_random:
        yield "Random numbers are drawn, so the seed was fixed where none was set."


def _few(words: Sequence[str], most: int = _MOST_NAMES) -> str:
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def _values(values: Mapping[str, int]) -> str:
    """If there are too many, those that are not zero come first."""
    names = sorted(values, key=lambda name: len(values) > _MOST_VALUES and not values[name])
    return _few([f"{name} = {values[name]}" for name in names], _MOST_VALUES)


def _lines(groups: Iterable[Group]) -> list[str]:
    return indented(quoted(g, lambda file: min(relpath(file), file, key=len)) for g in groups)


def _plain(evidence: Any) -> dict[str, Any] | None:
    if evidence is None:
        return None
    places = dict.fromkeys(group[:3] for group in evidence.lines)
    lines = [{"file": file, "line": line, "text": text} for file, line, text in places]
    return {**evidence._asdict(), "lines": lines}
