"""Tracing a CP-SAT model by wrapping its methods, which costs far less than tracing every line."""

import functools
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any, Self

from formulations.analysis.traced import Group, Kind, Members, Stack, TracedModel
from formulations.engines.formulation import Formulation

_WRAPPED = ("add", "new_", "minimize", "maximize", "clone")
_Record = tuple[dict[tuple[str, int, Kind], Members], dict[int | None, Stack]]


@dataclass
class CallTracer:
    """As a `Tracer`, but it sees all the models that are made in its block."""

    engine: Formulation
    follows: Callable[[str], bool]
    model: Any = None
    note: Callable[[FrameType], Any] = lambda frame: None

    def __enter__(self) -> Self:
        from ortools.sat.python.cp_model import Constraint, CpModel, IntervalVar, IntVar

        self._class, self._constraint, self._variable = CpModel, (Constraint, IntervalVar), IntVar
        self._block = sys._getframe(1)
        self._records: dict[Any, _Record] = defaultdict(lambda: (defaultdict(dict), {}))
        # The old spellings, such as `Add`, are bound to these when a model is made.
        self._methods = {k: v for k, v in vars(CpModel).items() if k.startswith(_WRAPPED)}
        for name, method in self._methods.items():
            setattr(CpModel, name, self._wrapped(name, method))
        return self

    def __exit__(self, *_: object) -> None:
        for name, method in self._methods.items():
            setattr(self._class, name, method)

    def traced(self) -> TracedModel:
        lines, stacks = self._records[self.model]
        groups = {Group.at(*line): members for line, members in lines.items()}
        return TracedModel(self.engine, self.model, groups, stacks=stacks)

    def _wrapped(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        """This runs for every constraint, so the usual case takes no further call."""
        records, follows, note = self._records, self.follows, self.note

        @functools.wraps(method)
        def call(model: Any, /, *arguments: Any, **keywords: Any) -> Any:
            made = method(model, *arguments, **keywords)
            frame: FrameType | None = sys._getframe(1)
            while frame and not follows(file := frame.f_code.co_filename):
                frame = frame.f_back
            if frame and type(made) in self._constraint:
                records[model][0][file, frame.f_lineno, "constraint"][made.index] = note(frame)
            elif frame:
                self._record(model, name, made, frame)
            return made

        return call

    def _record(self, model: Any, name: str, made: Any, frame: FrameType) -> None:
        lines, stacks = self._records[model]
        stack = self.stack(frame)
        if name in ("minimize", "maximize"):
            stacks[None] = stack
        elif name == "clone":
            self._records[made][0].update({line: dict(each) for line, each in lines.items()})
            self._records[made][1].update(stacks)
        elif name.startswith(("new_int_var", "new_bool_var")):
            for variable in [made] if isinstance(made, self._variable) else made:
                stacks[index := variable.index] = stack
                if name in self.engine.range_makers:
                    lines[*stack[0], "lower bound"][index] = noted = self.note(frame)
                    lines[*stack[0], "upper bound"][index] = noted

    def stack(self, frame: FrameType | None) -> Stack:
        """As far as the block, since what lies beyond is the same for all."""
        lines = []
        while frame:
            if self.follows(file := frame.f_code.co_filename):
                lines.append((file, frame.f_lineno))
            frame = None if frame is self._block else frame.f_back
        return tuple(lines)
