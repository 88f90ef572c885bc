"""In a worker: run a script up to its first solve, and take the model with its lines."""

import inspect
import linecache
import pickle
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple
from unittest.mock import patch

from compare.methods.plugins.imports import MODULE_PREFIX
from compare.methods.plugins.scripts import LoadedFile
from compare.methods.plugins.user_code import explain, is_users_file
from compare.scripts.isolation import isolated, seeded
from compare.scripts.script import Script, package_of
from formulations.analysis.cpsat.calls import CallTracer
from formulations.analysis.traced import Stack, TracedModel
from formulations.engines.cpsat.driver import CpSatFormulation
from problems import InputError
from problems.errors import unknown

Note = Callable[[FrameType], Any]
ENGINE = CpSatFormulation(function=lambda instance, model: None)
_ARGUMENTS_HINT = "; if it needs arguments, give them after --"
_CATCHES_ALL = re.compile(r"\s*except\s*(:|BaseException)")


class ScriptFailed(InputError):
    """It raised an exception, or built a model that CP-SAT would refuse."""


class Captured(NamedTuple):
    traced: TracedModel
    is_random: bool
    stack: Stack  # of its solve; empty if a function returned the model


class _Solving(BaseException):
    """Ends the script, as Ctrl-C would."""


def capture(script: Script, seed: int, data: bytes = b"", note: Note | None = None) -> Captured:
    """`data` is a pickle, for a function. A script that misses a file is run in its own folder."""
    try:
        return _capture(script, Path.cwd(), seed, data, note)
    except ScriptFailed as failure:
        home = Path(script.file.path).parent if script.file else Path.cwd()
        if home == Path.cwd() or not isinstance(failure.__context__, FileNotFoundError):
            raise
    return _capture(script, home, seed, data, note)


def _capture(script: Script, folder: Path, seed: int, data: bytes, note: Note | None) -> Captured:
    from ortools.sat.python.cp_model import CpModel, CpSolver

    tracer = CallTracer(ENGINE, cache(is_users_file), note=note or (lambda frame: None))
    stack: Stack = ()

    def solve(solver: CpSolver, model: CpModel, *_: Any, **__: Any) -> None:
        nonlocal stack
        if tracer.model is None:
            stack = tracer.stack(sys._getframe(1))
            are_fixed = solver.parameters.fix_variables_to_their_hinted_value
            tracer.model = _settled(model.clone(), are_fixed)  # a `finally` may yet change it
        _pass_handlers()
        raise _Solving

    with isolated(script, folder), seeded(seed) as has_drawn, tracer:
        try:
            with patch.object(CpSolver, "solve", solve), suppress(_Solving):
                function = _load(script)
                if script.is_function:
                    tracer.model, stack = None, ()  # it may have solved as it was imported
                    returned = _call(function, script, data)
                    members = returned if isinstance(returned, tuple | list) else [returned]
                    for model in [each for each in members if isinstance(each, CpModel)][:1]:
                        tracer.model = _settled(model, False)
        except _Misuse as error:
            raise InputError(f"{script.name}: {error}") from None
        except BaseException as error:
            has_ended = isinstance(error, SystemExit) and not error.code
            if tracer.model is None and not has_ended:
                lacks_words = isinstance(error, SystemExit | IndexError) and not script.arguments
                hint = _ARGUMENTS_HINT if lacks_words and not data else ""
                raise ScriptFailed(f"{script.name} failed: {explain(error)}{hint}") from error
        finally:
            sys.settrace(None)
        if tracer.model is None:
            if script.is_function:
                raise ScriptFailed(f"{script.name} neither solves a CP-SAT model nor returns one")
            advice = f"if a function in it builds one, name that, as in {script.name}:build"
            raise ScriptFailed(f"{script.name} never solves a CP-SAT model; {advice}")
        if complaint := tracer.model.validate():
            raise ScriptFailed(f"CP-SAT rejects the model of {script.name}: {complaint[:300]}")
        return Captured(tracer.traced(), has_drawn(), stack)


class _Misuse(Exception):
    pass


def _load(script: Script) -> Any:
    """Run its file, and give its function, if it has one."""
    if script.file is None:
        return pickle.loads(script.pickled)
    module = ModuleType(f"{MODULE_PREFIX}script" if script.function else "__main__")
    module.__file__ = path = script.file.path
    module.__package__ = ".".join(folder.name for folder in package_of(Path(path)))
    previous, sys.modules[module.__name__] = sys.modules.get(module.__name__, module), module
    try:
        with suppress(_Solving):
            LoadedFile(script.file.source, module)
    finally:
        sys.modules[module.__name__] = previous
    if script.function and not callable(vars(module).get(script.function)):
        defined = [name for name, value in vars(module).items() if inspect.isfunction(value)]
        raise _Misuse(unknown("function", script.function, defined))
    return vars(module).get(script.function)


def _call(function: Callable[..., Any], script: Script, data: bytes) -> Any:
    """The data go in by keyword if they can, and otherwise as the one argument."""
    signature, arguments = inspect.signature(function), [pickle.loads(data)] if data else []
    if arguments and isinstance(keywords := arguments[0], Mapping) and keywords:
        with suppress(TypeError):
            signature.bind(**keywords)
            arguments = []
    keywords = keywords if data and not arguments else {}
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        need = "the data fit neither as one argument nor by keyword" if data else "it needs data"
        raise _Misuse(f"it takes {signature}, and {need}") from None
    return function(*arguments, **keywords)


def _settled(model: Any, hints_are_fixed: bool) -> Any:
    """All that restricts its solutions becomes a constraint. Hints do not, as a rule."""
    proto = model.proto
    if len(proto.assumptions):
        model.add_bool_and([]).proto.bool_and.literals.extend(list(proto.assumptions))
    if hints_are_fixed:
        for index, value in zip(proto.solution_hint.vars, proto.solution_hint.values, strict=True):
            model.add(model.get_int_var_from_proto_index(index) == value)
    if proto.has_objective() and len(proto.objective.domain):
        linear = proto.constraints.add().linear
        for field in ("vars", "coeffs", "domain"):
            getattr(linear, field).extend(list(getattr(proto.objective, field)))
    proto.assumptions.clear()
    proto.clear_solution_hint()
    proto.clear_name()
    return model


def _pass_handlers() -> None:
    """A script that catches everything must not go on as if its solve had failed."""

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        if event == "line" and _CATCHES_ALL.match(line):
            raise _Solving
        return on_line

    sys.settrace(lambda *_: None)
    frame: FrameType | None = sys._getframe()
    while frame := frame and frame.f_back:
        if is_users_file(frame.f_code.co_filename):
            frame.f_trace = on_line
