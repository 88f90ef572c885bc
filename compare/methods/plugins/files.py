"""Loading the user's own Python files."""

import functools
import hashlib
import linecache
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from compare.methods.plugins.imports import MODULE_PREFIX, Helpers, ImportScope, imported_by
from compare.methods.plugins.scripts import LoadedFile
from compare.methods.plugins.user_code import explain
from problems import InputError, Method, algorithm
from problems.errors import unknown


@dataclass(frozen=True)
class File:
    """A plug-in's source and that of its helpers, so that it needs no disk where it runs."""

    path: str
    source: bytes
    helpers: Helpers

    @property
    def paths(self) -> list[Path]:
        path = Path(self.path)
        return [path, *(path.parent / name for name, _ in self.helpers)]

    def attribute(self, name: str) -> Any:
        script = _loaded(self)
        module = script.module
        if lacking := script.lacks(name):
            raise InputError(
                f"{self.path}: {name} needs {lacking}. Put the script's work under "
                '`if __name__ == "__main__":`, and the definitions outside it'
            )
        if not hasattr(module, name):
            defined = [
                key
                for key, value in vars(module).items()
                if isinstance(value, Method) or getattr(value, "__module__", "") == module.__name__
            ]
            raise InputError(f"{self.path}: {unknown('name', name, defined)}")
        return getattr(module, name)

    def namespace(self) -> dict[str, Any]:
        return vars(_loaded(self).module)

    def at_work(self) -> AbstractContextManager[None]:
        return _import_scope(self).entered()


def locate(reference: str, folder: Path) -> tuple[File, str]:
    """The file and the attribute behind `file.py:name`."""
    file, _, name = reference.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"name a function in the file, as in {file or reference}:my_model")
    return read_file(file, folder), name


def read_file(file: str, folder: Path) -> File:
    path = folder / file
    try:
        source = path.read_bytes()
        return File(str(path), source, imported_by(source, path.parent))
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None


@functools.lru_cache(maxsize=64)
def _import_scope(file: File) -> ImportScope:
    return ImportScope(Path(file.path).parent, file.helpers)


@functools.lru_cache(maxsize=64)
def _loaded(file: File) -> LoadedFile:
    digest = hashlib.sha256(file.path.encode(errors="replace") + file.source).hexdigest()
    module = ModuleType(f"{MODULE_PREFIX}{digest[:12]}")
    module.__file__ = file.path
    sys.modules[module.__name__] = module  # dataclasses and pickling look it up there
    lines = file.source.decode(errors="replace").splitlines(keepends=True)
    linecache.cache[file.path] = (len(file.source), None, lines, file.path)
    try:
        with file.at_work():
            return LoadedFile(file.source, module)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise InputError(f"cannot import {file.path}: {explain(error)}") from None


def as_method(found: Any, name: str) -> Method:
    if isinstance(found, Method):
        return found
    if not callable(found) or isinstance(found, type):
        raise InputError(f"{name} is not a method: expected a name or a function")
    method = algorithm(found)
    if "model" in getattr(getattr(found, "__code__", None), "co_varnames", ())[1:2]:
        raise InputError(f"{name} takes a model, so it needs the decorator @cpsat")
    return method
