"""The software that can change a run's answer or time, and the version of each part."""

import ast
import functools
import hashlib
import platform
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from compare import catalogue
from compare.methods.plugins.fingerprints import code_digest
from compare.methods.plugins.imports import imports
from compare.methods.plugins.user_code import OUR_PACKAGES, ROOT
from compare.methods.specs import PluginFile, Spec
from compare.runs import Limits
from compare.studies.store.setups import Setup
from compare.workers.pool import declared_by
from formulations.engines import ENGINES
from problems import Problem
from problems.hooks import sense_of
from problems.problem import name_of

# These only read, make, shrink or show instances, and a run is stored by its instance's content.
# Any other file counts, so a new one can cost a repeated run, but never a stale one.
UNRELATED = (
    *("problems/__init__.py", "problems/files/**/*.py", "problems/*/formats.py"),
    *("problems/instance_json.py", "problems/schema/**/*.py", "problems/drawing/**/*.py"),
    *("problems/generating.py", "problems/variants.py", "problems/*/families.py"),
    *("problems/*/space.py", "problems/*/forcing.py", "problems/*/shrinking.py"),
    *("problems/boards/patterns.py", "problems/cut/shapes.py", "problems/tiling/printed.py"),
    *("problems/domination/graphs.py", "problems/domination/unblocked.py"),
    *("formulations/analysis/**/*.py", "compare/catalogue/tour.py", "compare/catalogue/flags.py"),
)
SOURCES = {
    "source of problems": ("problems/**/*.py", "compare/workers/answers.py"),
    "source of classic": ("classic/**/*.py",),
    "source of formulations": ("formulations/**/*.py",),
    "source of the catalogue": ("compare/catalogue/**/*.py", "compare/methods/auto/*.py"),
    "source of the exchange with programs": (
        "compare/methods/programs.py",
        "problems/files/exchange.py",
        "problems/files/judge.py",
        "problems/files/pictures.py",
        "problems/*/formats.py",
        "problems/tiling/printed.py",
    ),
}
_FOR_PROGRAMS = ("source of problems", "source of the exchange with programs")
_SHARED = ("python", "source of problems", "numpy", "networkx")
_SIDES = {
    "classic": ("source of classic", "numba"),
    **{name: ("source of formulations", engine.package) for name, engine in ENGINES.items()},
}
# `auto` and `published` are put together from both sides, and a plug-in may call any method.
EVERYTHING = (*_SHARED, *_SIDES["classic"], *_SIDES["cpsat"], "source of the catalogue")


def setup_of(problem: type[Problem], spec: Spec, limits: Limits) -> Setup:
    code = spec.fingerprint
    if problem not in catalogue.PROBLEMS.values():
        code += f"+{code_digest(problem)}"
    allowed = limits.seconds, limits.memory_mb, limits.workers
    software = versions(_needs(problem, spec))
    return Setup(name_of(problem), spec.label, code, *allowed, software, sense_of(problem))


def versions(names: Iterable[str]) -> dict[str, str]:
    return {name: _version(name) for name in names}


def files_of(source: str) -> list[Path]:
    """Of a whole folder, all but the unrelated ones."""
    folders = {pattern for pattern in SOURCES[source] if "**" in pattern}
    named = _matching(set(SOURCES[source]) - folders)
    return sorted(named | (_matching(folders) - _matching(UNRELATED)))


@functools.cache
def _version(name: str) -> str:
    if name == "python":
        return platform.python_version()
    if name in SOURCES:
        code = "".join(map(_bare_code, files_of(name)))
        return hashlib.sha256(code.encode()).hexdigest()[:12]
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "not installed"


def _matching(patterns: Iterable[str]) -> set[Path]:
    return {file for pattern in patterns for file in ROOT.glob(pattern)}


def _bare_code(file: Path) -> str:
    """Without its comments, docstrings and layout, nor any reader that it holds."""
    statements: list[ast.AST] = [tree := ast.parse(file.read_bytes())]
    for node in statements:  # `ast.walk` would spend most of its time in expressions
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            node.body = [each for each in body if not _is_reader(each)]
        statements += (
            each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)
        )
    return ast.unparse(tree)


def _is_reader(node: ast.stmt) -> bool:
    """A function that takes a file's `Source`."""
    arguments = node.args.args if isinstance(node, ast.FunctionDef) else []
    return any(getattr(each.annotation, "id", None) == "Source" for each in arguments)


def _needs(problem: type[Problem], spec: Spec) -> list[str]:
    if spec.is_program:
        return list(_FOR_PROGRAMS)
    if not spec.is_plugin and (side := _SIDES.get(spec.name.partition(".")[0])):
        return [*_SHARED, *side]
    declared = declared_by(spec, problem) if spec.is_plugin else []
    imported = _imported_packages(spec) if isinstance(spec, PluginFile) else []
    return [*EVERYTHING, *(name for each in declared for name in each.packages), *imported]


def _imported_packages(spec: PluginFile) -> list[str]:
    """The installed distributions that a plug-in imports: they may be its solver."""
    sources = [spec.file.source, *(source for _, source in spec.file.helpers)]
    ours = {*sys.stdlib_module_names, *EVERYTHING, *OUR_PACKAGES}
    modules = {parts[0] for source in sources for dots, parts in imports(source) if not dots} - ours
    return sorted({name for module in modules for name in _distributions().get(module, ())})


_distributions = functools.cache(metadata.packages_distributions)
