"""Loading the user's own Python files, and pointing into them when they fail."""

import atexit
import functools
import hashlib
import importlib
import linecache
import re
import shutil
import sys
import sysconfig
import tempfile
import time
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from problems import InputError, Method, algorithm
from problems.errors import unknown

Helpers = tuple[tuple[str, bytes], ...]  # (path relative to the plug-in's folder, source)

_ROOT = Path(__file__).parents[1]
_NOT_THE_USERS = (
    *(f"{_ROOT / package}/" for package in ("problems", "classic", "formulations", "compare")),
    f"{sysconfig.get_path('stdlib')}/",
    "<frozen",
    "<string>",
)


_importing = False
_modules_as_of = time.time()


class _EndOfDefinitions(BaseException):
    pass


def stop_if_importing() -> None:
    """A script with no `__main__` guard is a plug-in too: its import ends where its work begins."""
    if _importing:
        raise _EndOfDefinitions


def forget_edited_modules() -> None:
    """If one of the user's modules has changed on disk, let them all be imported afresh."""
    global _modules_as_of
    files = {name: getattr(module, "__file__", None) for name, module in sys.modules.copy().items()}
    users = {
        name: Path(file)
        for name, file in files.items()
        if isinstance(file, str) and file.endswith(".py") and is_users_file(file)
    }
    if any(file.is_file() and file.stat().st_mtime > _modules_as_of for file in users.values()):
        _modules_as_of = time.time() - 0.01  # file systems keep a coarser clock
        for name in users:
            if not name.startswith("plugin_"):
                del sys.modules[name]
    importlib.invalidate_caches()


def is_users_file(path: str) -> bool:
    installed = "site-packages" in path or "dist-packages" in path
    return bool(path) and not installed and not path.startswith(_NOT_THE_USERS)


def locate(reference: str, folder: Path) -> tuple[str, str, bytes]:
    """The absolute path, the attribute and the source behind `file.py:name`."""
    file, _, name = reference.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"name a function in the file, as in {file or reference}:my_model")
    try:
        return str(folder / file), name, (folder / file).read_bytes()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None


def attribute(path: str, source: bytes, helpers: Helpers, name: str) -> Any:
    module, _ = load(path, source, helpers)
    if not hasattr(module, name):
        defined = [
            key
            for key, value in vars(module).items()
            if isinstance(value, Method) or getattr(value, "__module__", "") == module.__name__
        ]
        raise InputError(f"{path}: {unknown('name', name, defined)}")
    return getattr(module, name)


@functools.lru_cache(maxsize=32)
def load(path: str, source: bytes, helpers: Helpers) -> tuple[ModuleType, Helpers]:
    """Run a file's source as a module; also gives the modules that it imported from beside it."""
    global _importing
    folder = _folder_with(Path(path).parent, helpers)
    module = ModuleType(f"plugin_{hashlib.sha256(path.encode() + source).hexdigest()[:12]}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses and pickling look it up there
    lines = source.decode(errors="replace").splitlines(keepends=True)
    linecache.cache[path] = (len(source), None, lines, path)
    sys.path.insert(0, str(folder))
    before = set(sys.modules)
    # Bytecode is dated to the second, so a quick edit of a helper could go unseen.
    wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        _importing = True
        exec(compile(source, path, "exec"), vars(module))
    except _EndOfDefinitions:
        pass
    except BaseException as error:
        raise InputError(f"cannot import {path}: {explain(error)}") from None
    finally:
        _importing = False
        sys.dont_write_bytecode = wrote
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for imports inside functions
        files = {
            name: getattr(sys.modules[name], "__file__", "") for name in set(sys.modules) - before
        }
        beside = {
            name: Path(file)
            for name, file in files.items()
            if file and is_users_file(file) and Path(file).is_relative_to(folder)
        }
        # Forgotten, so that the next plug-in gets its own helpers, as they are by then.
        for name in beside:
            del sys.modules[name]
    found = ((str(file.relative_to(folder)), file.read_bytes()) for file in beside.values())
    return module, tuple(sorted(found))


def as_method(found: Any, name: str) -> Method:
    if isinstance(found, Method):
        return found
    if not callable(found) or isinstance(found, type):
        raise InputError(f"{name} is not a method: expected a name or a function")
    method = algorithm(found)
    if "model" in getattr(getattr(found, "__code__", None), "co_varnames", ())[1:2]:
        raise InputError(f"{name} takes a model, so it needs the decorator @cpsat")
    return method


def explain(error: BaseException) -> str:
    """The exception in a line, with the last place in the user's code that it went through."""
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error.msg} ({error.filename}, line {error.lineno})"
    if isinstance(error, SystemExit):
        what = f"it called exit({error.code!r})"
    else:
        what = f"{type(error).__name__}: {str(error)[:500]}".removesuffix(": ")
    frames = traceback.extract_tb(error.__traceback__)
    for frame in reversed([each for each in frames if is_users_file(each.filename)] or frames):
        return f"{what} ({frame.filename}, line {frame.lineno}, in {frame.name})"
    return what


def place_in_dump(dump: str) -> str:
    """The innermost place in the user's code in one of faulthandler's stack dumps, or ""."""
    for file, line, function in re.findall(r'File "(.*)", line (\d+) in (.*)', dump):
        path = file.encode().decode("unicode_escape")
        if is_users_file(path):
            return f" ({path}, line {line}, in {function})"
    return ""


def are_on_disk(folder: Path, helpers: Helpers) -> bool:
    files = {folder / name: source for name, source in helpers}
    return all(file.is_file() and file.read_bytes() == source for file, source in files.items())


def _folder_with(folder: Path, helpers: Helpers) -> Path:
    """The plug-in's own folder if its helpers are there as sent; otherwise a copy of them."""
    if are_on_disk(folder, helpers):
        return folder
    copy = Path(tempfile.mkdtemp(prefix="solvetwice-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for name, source in helpers:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(source)
    return copy
