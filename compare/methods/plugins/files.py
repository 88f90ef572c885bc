"""Loading the user's own Python files."""

import functools
import hashlib
import linecache
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from compare.methods.plugins.imports import MODULE_PREFIX, Helpers, ImportScope, imported_by
from compare.methods.plugins.user_code import explain
from problems import InputError, Method, algorithm
from problems.errors import unknown

_importing = False


class _EndOfDefinitions(BaseException):
    pass


def stop_if_importing() -> None:
    """A script with no `__main__` guard is a plug-in too: its import ends where its work begins."""
    if _importing:
        raise _EndOfDefinitions


@contextmanager
def importing() -> Iterator[None]:
    global _importing
    _importing = True
    try:
        with suppress(_EndOfDefinitions):
            yield
    finally:
        _importing = False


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
        module = _module(self)
        if not hasattr(module, name):
            defined = [
                key
                for key, value in vars(module).items()
                if isinstance(value, Method) or getattr(value, "__module__", "") == module.__name__
            ]
            raise InputError(f"{self.path}: {unknown('name', name, defined)}")
        return getattr(module, name)

    def namespace(self) -> dict[str, Any]:
        return vars(_module(self))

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
def _module(file: File) -> ModuleType:
    digest = hashlib.sha256(file.path.encode(errors="replace") + file.source).hexdigest()
    module = ModuleType(f"{MODULE_PREFIX}{digest[:12]}")
    module.__file__ = file.path
    sys.modules[module.__name__] = module  # dataclasses and pickling look it up there
    lines = file.source.decode(errors="replace").splitlines(keepends=True)
    linecache.cache[file.path] = (len(file.source), None, lines, file.path)
    try:
        with file.at_work(), importing():
            exec(compile(file.source, file.path, "exec"), vars(module))
    except BaseException as error:
        raise InputError(f"cannot import {file.path}: {explain(error)}") from None
    return module


def as_method(found: Any, name: str) -> Method:
    if isinstance(found, Method):
        return found
    if not callable(found) or isinstance(found, type):
        raise InputError(f"{name} is not a method: expected a name or a function")
    method = algorithm(found)
    if "model" in getattr(getattr(found, "__code__", None), "co_varnames", ())[1:2]:
        raise InputError(f"{name} takes a model, so it needs the decorator @cpsat")
    return method
