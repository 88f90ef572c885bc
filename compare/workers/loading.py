"""Inside a worker: from a spec to methods that are loaded, configured and warm."""

import functools
import gc
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from compare import user_code
from compare.auto import Auto
from compare.external import Program
from compare.fingerprints import code_digest
from compare.specs import Spec
from compare.workers import system, wire
from problems import InputError, Method, Problem
from problems.algorithm import Algorithm


class Loader:
    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell = tell
        self._warm: set[str] = set()
        self.load = functools.lru_cache(maxsize=64)(self._load_afresh)

    def _load_afresh(self, spec: Spec, problem: type[Problem]) -> dict[str, tuple[Method, str]]:
        """Each candidate with its identity. Under an alias, those that take the settings."""
        if spec.is_plugin:
            self._tell(wire.LOADING)
        try:
            loaded = spec.load(problem)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"cannot load {spec.name}: {user_code.explain(error)}") from None
        candidates, errors = {}, []
        for name, method in loaded.items():
            if method.problem and method.problem.name != problem.name:
                raise InputError(f"{name} solves {method.problem.name}, not {problem.name}")
            try:
                candidates[name] = method.configure(**dict(spec.settings)), identity_of(method)
            except InputError as error:
                errors.append(f"{name}: {error}")
        if not candidates:
            raise InputError(errors[0] if errors else f"{problem.name} has no {spec.name} method")
        return candidates

    def warm_up(self, job: wire.Job, name: str, method: Method, identity: str) -> None:
        if isinstance(method, Auto) and job.instance:
            for stage_name, stage, _ in method.stages(job.instance, job.limits.seconds):
                self.warm_up(job, stage_name, stage, identity_of(stage))
        elif identity not in self._warm and job.task != "export":
            compiles = isinstance(method, Algorithm)
            self._tell(wire.LOADING if compiles and job.spec.is_plugin else wire.WARMING, name)
            with system.taking_turns() if compiles and not job.spec.is_plugin else nullcontext():
                method.warm_up()
            self._warm.add(identity)
            system.release_memory()
            gc.freeze()  # or a collection that walks all the libraries lands in some run's time


def as_seen_by(method: Method, instance: Problem) -> Problem:
    """A problem in a plug-in's file is loaded here and in the caller, and so is two classes."""
    if method.problem is None or isinstance(instance, method.problem):
        return instance
    twin = object.__new__(method.problem)
    vars(twin).update(vars(instance))
    return twin


def identity_of(method: Method) -> str:
    """The same for one function however it is named, configured or sent here."""
    if isinstance(method, Program):
        return repr(method.words)
    function = method.function
    return f"{getattr(function, '__qualname__', '')}@{_origin(function)}"


def _origin(function: Any) -> str:
    code = getattr(function, "__code__", None)
    if code and not user_code.is_users_file(code.co_filename) and code.co_filename != "<string>":
        return f"{function.__module__}:{code.co_firstlineno}"
    return code_digest(function)
