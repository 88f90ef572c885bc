"""Tracing a CP-SAT model by wrapping its methods, which costs far less than tracing every line."""

import functools
import sys
from collections import defaultdict
from collections.abc import Callable
from copy import deepcopy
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
        @functools.wraps(method)
        def call(model: Any, /, *arguments: Any, **keywords: Any) -> Any:
            made = method(model, *arguments, **keywords)
            if frame := self._followed(sys._getframe(1)):
                self._record(model, name, made, frame)
            return made

        return call

    def _record(self, model: Any, name: str, made: Any, frame: FrameType) -> None:
        lines, stacks = self._records[model]
        file, line = frame.f_code.co_filename, frame.f_lineno
        if isinstance(made, self._constraint):
            lines[file, line, "constraint"][made.index] = self.note(frame)
        elif name in ("minimize", "maximize"):
            stacks[None] = self._stack(frame)
        elif name == "clone":
            self._records[made] = deepcopy((lines, stacks))
        elif name.startswith(("new_int_var", "new_bool_var")):
            for variable in [made] if isinstance(made, self._variable) else made:
                stacks[variable.index] = self._stack(frame)
                if name in self.engine.range_makers:
                    lines[file, line, "lower bound"][variable.index] = noted = self.note(frame)
                    lines[file, line, "upper bound"][variable.index] = noted

    def _followed(self, frame: FrameType | None) -> FrameType | None:
        while frame and not self.follows(frame.f_code.co_filename):
            frame = frame.f_back
        return frame

    def _stack(self, frame: FrameType | None) -> Stack:
        lines = []
        while frame:
            lines.append((frame.f_code.co_filename, frame.f_lineno))
            frame = self._followed(frame.f_back)
        return tuple(lines)
