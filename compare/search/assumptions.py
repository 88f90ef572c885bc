"""A failure on an instance that may not be a valid one blames nobody. It shows an assumption."""

from random import Random

from compare.methods.specs import Spec
from compare.search.panel import Panel, Trial
from compare.search.shrinking import Shrinker
from problems.drawing.text import one_line
from problems.hooks import expression_of
from problems.schema.neighbours import Neighbours
from problems.schema.regularities.evidence import Regularity

_LONGEST_PART = 400  # characters
_SHRINK_SECONDS = 1.5
_NEIGHBOURS, _NEIGHBOUR_SECONDS = 12, 0.3


class Assumptions:
    def __init__(self, panel: Panel, neighbours: Neighbours | None) -> None:
        self._panel, self._neighbours = panel, neighbours
        self._found: dict[tuple[Spec, Regularity], str] = {}
        self._blamed: set[Spec] = set()

    def of(self, spec: Spec) -> list[str]:
        """None for a method that fails on valid instances too, which may be all that these show."""
        found = {} if spec in self._blamed else self._found
        return [sentence for (method, _), sentence in found.items() if method == spec]

    def sifted(self, trial: Trial) -> Trial | None:
        """The trial to report, if any. Shrinking may show that a failure needs no irregularity."""
        if kept := self._unexcused(trial):
            self._blamed.update(kept.specs[i] for i in kept.judgement.to_shrink)
        return kept

    def _unexcused(self, trial: Trial) -> Trial | None:
        if self._neighbours is None:
            return trial
        if trial.is_meaningless:
            return None
        if not (excuses := self._excuses(trial)):
            return trial
        for suspect in trial.judgement.to_shrink:
            spec = trial.specs[suspect]
            if spec in self._blamed or any((spec, each) in self._found for each in excuses):
                continue
            shrinker = Shrinker(self._panel, _SHRINK_SECONDS, schema=self._neighbours.schema)
            smallest = shrinker.shrink(trial, suspect)
            if not (left := [each for each in self._excuses(smallest) if each in excuses]):
                return trial if self._excuses(smallest) else smallest
            if regular := self._regular_failure_near(smallest):
                return regular
            instance = one_line(expression_of(smallest.instance), _LONGEST_PART)
            reason = one_line(smallest.judgement.reason.partition("\n")[0], _LONGEST_PART)
            reliance = f"{spec.label} relies on {left[0].text}"
            self._found[spec, left[0]] = f"{reliance}. On {instance}, {reason}"
        return None

    def _regular_failure_near(self, trial: Trial) -> Trial | None:
        assert self._neighbours is not None
        panel = self._panel.only(trial.specs, _NEIGHBOUR_SECONDS)
        tree, rng = self._neighbours.schema.root.tree(trial.instance), Random(0)
        for found in filter(
            None, (self._neighbours.changed(tree, rng) for _ in range(_NEIGHBOURS))
        ):
            near = panel.try_on(found[1])
            if 0 in near.judgement.to_shrink and not (near.is_meaningless or self._excuses(near)):
                return near
        return None

    def _excuses(self, trial: Trial) -> list[Regularity]:
        """A crash, or a failure of every method, is also excused by what may hold by chance."""
        assert self._neighbours is not None
        if self._neighbours.is_validated:
            return []
        is_general = len(trial.judgement.culprits) == len(trial.runs) > 1
        is_doubtful = is_general or trial.judgement.verdict == "error"
        broken = sorted(self._neighbours.broken(trial.instance), key=lambda each: not each.sure)
        return [each for each in broken if each.sure or is_doubtful]
