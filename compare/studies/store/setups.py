"""What makes two runs the same experiment: the method's code and settings, limits and software."""

import functools
import hashlib
import json
import platform
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from importlib import metadata
from itertools import chain
from typing import Any

from compare import catalogue
from compare.methods.plugins.fingerprints import code_digest
from compare.methods.plugins.imports import imports
from compare.methods.plugins.user_code import OUR_PACKAGES, ROOT
from compare.methods.specs import Command, PluginFile, Spec
from compare.runs import Limits
from compare.workers.jobs import Load
from compare.workers.pool import execute
from formulations.engines import ENGINES
from problems import Problem
from problems.hooks import sense_of
from problems.problem import name_of

_SOURCE = "source of "
_PLUGIN, _CLASS = "plug-in or program", "the problem's class"
# What each side's answers and times depend on. `auto` and plug-ins may use both sides.
_SHARED = ("python", "solvetwice", f"{_SOURCE}problems", "numpy", "networkx")
_CLASSIC = (f"{_SOURCE}classic", "numba")
_MODELS = {name: (f"{_SOURCE}formulations", engine.package) for name, engine in ENGINES.items()}
_SIDES = {"classic": _CLASSIC, **_MODELS}
# `auto` and `published` are put together outside the two sides, and a plug-in may call them.
_CATALOGUE = f"{_SOURCE}the catalogue"
_FILES = {_CATALOGUE: ("compare/catalogue/**/*.py", "compare/methods/auto/*.py")}
EVERYTHING = tuple(
    dict.fromkeys(chain(_SHARED, *map(_SIDES.__getitem__, catalogue.SIDES), [_CATALOGUE]))
)


@dataclass(frozen=True)
class Setup:
    """A run is an instance, a setup and a seed. `method` has its settings in it."""

    problem: str
    method: str
    fingerprint: str
    time_limit: float
    memory_mb: float
    workers: int
    software: dict[str, str]
    sense: int = 1  # -1 if the problem maximises

    @classmethod
    def of(cls, problem: type[Problem], spec: Spec, limits: Limits) -> "Setup":
        code = spec.fingerprint
        if problem not in catalogue.PROBLEMS.values():
            code += f"+{code_digest(problem)}"
        software = versions(_needs(problem, spec))
        allowed = limits.seconds, limits.memory_mb, limits.workers
        return cls(name_of(problem), spec.label, code, *allowed, software, sense_of(problem))

    @property
    def document(self) -> dict[str, Any]:
        """The usual sense is left out, so that the digests in older stores still hold."""
        fields = asdict(self)
        if self.sense == 1:
            del fields["sense"]
        return fields

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.document, sort_keys=True).encode()).hexdigest()

    @property
    def class_digest(self) -> str:
        """Of the user's own problem; empty for a built-in one."""
        return self.fingerprint.partition("+")[2]

    def changes_since(self, old: "Setup") -> list[str]:
        before, now = old._facts(), self._facts()
        return [
            f"{name} {before[name]} to {now[name]}"
            if name in before and name not in (_PLUGIN, _CLASS) and not name.startswith(_SOURCE)
            else name
            for name in now
            if before.get(name) != now[name]
        ] or ["the packages that it uses"] * (before != now)

    def _facts(self) -> dict[str, str]:
        return {
            "method": self.method,
            _PLUGIN: self.fingerprint.partition("+")[0],
            _CLASS: self.class_digest,
            "time limit": f"{self.time_limit:g} s",
            "memory limit": f"{self.memory_mb:g} MB",
            "workers": str(self.workers),
            **self.software,
        }


def versions(names: Iterable[str]) -> dict[str, str]:
    return {name: _version(name) for name in names}


@functools.cache
def _version(name: str) -> str:
    if name == "python":
        return platform.python_version()
    if name.startswith(_SOURCE):
        patterns = _FILES.get(name, [f"{name.removeprefix(_SOURCE)}/**/*.py"])
        files = sorted(file for pattern in patterns for file in ROOT.glob(pattern))
        return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:12]
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"


def _needs(problem: type[Problem], spec: Spec) -> list[str]:
    if isinstance(spec, Command):
        return ["solvetwice", f"{_SOURCE}problems"]
    if not spec.is_plugin and (side := _SIDES.get(spec.name.partition(".")[0])):
        return [*_SHARED, *side]
    declared = execute(Load(spec, None, Limits(seconds=1), problem)) if spec.is_plugin else []
    imported = _imported_packages(spec) if isinstance(spec, PluginFile) else []
    return [*EVERYTHING, *(name for each in declared for name in each.packages), *imported]


def _imported_packages(spec: PluginFile) -> list[str]:
    """The installed distributions that a plug-in imports: they may be its solver."""
    sources = [spec.file.source, *(source for _, source in spec.file.helpers)]
    ours = {*sys.stdlib_module_names, *EVERYTHING, *OUR_PACKAGES}
    modules = {parts[0] for source in sources for dots, parts in imports(source) if not dots} - ours
    return sorted({name for module in modules for name in _distributions().get(module, ())})


_distributions = functools.cache(metadata.packages_distributions)
