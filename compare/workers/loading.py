"""Inside a worker: from a spec to methods that are loaded, configured and warm."""

import functools
import gc
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from compare.methods.plugins.fingerprints import code_digest
from compare.methods.plugins.user_code import OUR_PACKAGES, explain, is_users_file
from compare.methods.specs import Spec
from compare.workers import quiet, system
from compare.workers.jobs import Job
from compare.workers.status import Phase, Status
from formulations.engines import ENGINES
from problems import InputError, Method, Problem
from problems.problem import name_of

Candidates = dict[str, tuple[Method, str]]  # by name: a method and its identity
_MOST_REFUSALS = 20


class Loader:
    def __init__(self, status: Status) -> None:
        self._status = status
        self.compiling = 0.0  # seconds so far
        self._warm: set[str] = set()
        self._refusals = 0
        self.load = functools.lru_cache(maxsize=64)(self._load_afresh)

    def _load_afresh(self, spec: Spec, problem: type[Problem]) -> Candidates:
        """Under an alias, those that take the settings."""
        if spec.is_plugin:
            self._status.enter(Phase.LOADING)
        try:
            loaded = spec.load(problem)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"cannot load {spec.name}: {explain(error)}") from None
        candidates, errors = {}, []
        for name, method in loaded.items():
            if method.problem and name_of(method.problem) != name_of(problem):
                raise InputError(f"{name} solves {name_of(method.problem)}, not {name_of(problem)}")
            try:
                configured = method.configure(**dict(spec.settings))
                candidates[name] = configured, identity_of(configured)
            except InputError as error:
                errors.append(f"{name}: {error}")
        if not candidates:
            raise InputError(
                errors[0] if errors else f"{name_of(problem)} has no {spec.name} method"
            )
        return candidates

    def is_warm(self, identity: str) -> bool:
        return identity in self._warm

    def warm_up(self, job: Job[Any], name: str, method: Method, identity: str) -> None:
        if identity in self._warm or method.missing:
            return
        started = time.monotonic()
        self._status.name(name, identity)
        with ExitStack() as turn:

            @functools.cache
            def start_compiling(phase: Phase = Phase.COMPILING) -> None:
                self._status.enter(Phase.WAITING)
                turn.enter_context(quiet.compiling(job.quiet_group))
                self._status.enter(phase)

            self._status.enter(Phase.WARMING)
            if method.compiles and job.spec.is_plugin:
                start_compiling(Phase.LOADING)
            elif method.compiles:
                turn.enter_context(_on_compiling(start_compiling))
            method.warm_up()
        self._warm.add(identity)
        if method.compiles:
            self.compiling += time.monotonic() - started
        gc.freeze()  # or a collection that walks all the libraries lands in some run's time
        system.release_memory()

    def is_compiled(self, method: Method) -> bool:
        """Whether it can warm up from the cache. A worker that is asked often says yes and
        compiles, since that then pays."""

        def refuse() -> None:
            raise _NotCompiled

        if method.compiles and self._refusals < _MOST_REFUSALS:
            self._status.enter(Phase.WARMING)
            try:
                with _on_compiling(refuse):
                    method.warm_up()
            except _NotCompiled:
                self._refusals += 1
                return False
        return True


def identity_of(method: Method) -> str:
    """`engine|code`: the same for one function however it is named, configured or sent here.

    The engine of a user's own algorithm or program is unknown, and left empty.
    """
    function = method.origin
    code = getattr(function, "__code__", None)
    if code and not is_users_file(code.co_filename) and code.co_filename != "<string>":
        # A line would move with a comment, so it serves only where there is no name.
        origin = function.__module__
        if function.__name__ == "<lambda>":
            origin += f":{code.co_firstlineno}"
        is_ours = function.__module__.partition(".")[0] in OUR_PACKAGES
    else:
        origin, is_ours = code_digest(function), False
    engine = method.engine if is_ours or method.side in ENGINES else ""
    return f"{engine}|{getattr(function, '__qualname__', '')}@{origin}"


class _NotCompiled(BaseException):
    """No Exception, so that numba lets it through."""


def _on_compiling(callback: Callable[[], None]) -> AbstractContextManager[object]:
    from classic.jit import on_compiling  # only now, as it imports numba

    return on_compiling(callback)
