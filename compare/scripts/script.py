"""A script, or a function, that builds a CP-SAT model. Only a worker runs it."""

import os
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compare.methods.plugins.files import File, read_file
from compare.methods.plugins.fingerprints import modules_used_by
from compare.methods.plugins.imports import imports
from compare.methods.plugins.pickling import dumps
from compare.methods.specs import absolute
from problems import InputError
from problems.errors import brief

ScriptLike = str | os.PathLike[str] | Callable[..., Any]
_OTHER_LIBRARIES = {
    "amplpy", "cplex", "cpmpy", "cvxpy", "docplex", "gurobipy", "highspy", "linear_solver",
    "linopy", "math_opt", "minizinc", "mip", "constraint_solver", "pulp", "pycsp3", "pyomo",
    "pysat", "pyscipopt", "z3",
}  # fmt: skip


@dataclass(frozen=True)
class Script:
    """A `file`, perhaps with one `function` in it to call; or else a `pickled` function."""

    name: str
    arguments: tuple[str, ...]
    search_path: tuple[str, ...]
    file: File | None = None
    function: str = ""
    pickled: bytes = b""

    @property
    def is_function(self) -> bool:
        return bool(self.function or self.pickled)


def parse(script: ScriptLike, arguments: Sequence[str] = ()) -> Script:
    """From `script.py`, `script.py:function` or a function. `arguments` are its command line."""
    words = tuple(shlex.split(arguments) if isinstance(arguments, str) else map(str, arguments))
    if callable(script):
        name = getattr(script, "__name__", type(script).__name__)
        return Script(name, words, tuple(sys.path), pickled=pickled(script))
    if not isinstance(script, str | os.PathLike):
        raise InputError(f"expected script.py, script.py:function or a function: {brief(script)}")
    name = os.fspath(script)
    path, _, function = name.rpartition(":")
    if not (path and function.isidentifier()):
        path, function = name, ""
    if path.endswith(".ipynb"):
        raise InputError(
            f"{path} is a notebook; export it as a script, or call diff(old, new) in it"
        )
    file = read_file(path, absolute())
    _require_cp_sat(name, file)
    return Script(name, words, (*_roots(Path(file.path)), *sys.path), file, function)


def pickled(value: Any) -> bytes:
    """With the user's modules that it needs."""
    return dumps(value, *modules_used_by(value))


def package_of(path: Path) -> list[Path]:
    """The folders of the package that holds a file, the outermost first."""
    is_inside = (path.parent / "__init__.py").is_file() and path.parent != path
    return [*package_of(path.parent), path.parent] if is_inside else []


def _roots(path: Path) -> list[str]:
    """Where its own project is imported from, ahead of another copy that may be installed."""
    roots = [folder.parent for folder in package_of(path)[:1]]
    for folder in path.resolve().parents:
        if (folder / ".git").exists() or (folder / "pyproject.toml").exists():
            return list(map(str, [*roots, folder, folder / "src"]))
    return list(map(str, roots))


def _require_cp_sat(name: str, file: File) -> None:
    """Before it runs, since nothing would stop it at its solve."""
    sources = [file.source, *(source for _, source in file.helpers)]
    imported = {word for source in sources for _, words in imports(source) for word in words}
    own = {part.removesuffix(".py") for path, _ in file.helpers for part in Path(path).parts}
    if "cp_model" not in imported and (others := sorted((imported - own) & _OTHER_LIBRARIES)):
        raise InputError(f"{name} uses {others[0]}; only models of OR-Tools' CP-SAT can be read")
