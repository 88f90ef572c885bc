"""The helper modules that a plug-in imports: finding them, and keeping them apart from others'."""

import ast
import atexit
import importlib
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from compare.methods.plugins.user_code import OUR_PACKAGES, is_users_file

Helpers = tuple[tuple[str, bytes], ...]  # (path relative to the plug-in's folder, source)

MODULE_PREFIX = "plugin_"  # of the names under which plug-in files are loaded

_modules_as_of = time.time()


def imported_by(source: bytes, folder: Path) -> Helpers:
    """The files under `folder` that import statements lead to, inside functions too.

    `modulefinder` fails on a package that has no `__init__.py`.
    """
    found: dict[Path, bytes] = {}
    unread = [(source, Path())]
    while unread:
        for name in _import_paths(*unread.pop()):
            for part in (name, *name.parents[:-1]):
                for file in (Path(f"{part}.py"), part / "__init__.py"):
                    path = folder / file
                    if file not in found and path.is_file() and is_users_file(str(path)):
                        found[file] = path.read_bytes()
                        unread.append((found[file], file.parent))
    return tuple(sorted((str(file), content) for file, content in found.items()))


def imports(source: bytes) -> Iterator[tuple[int, list[str]]]:
    """Each name that a file imports: its number of leading dots, and its dotted parts."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # running it will say so
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            yield from ((node.level, [*module, alias.name]) for alias in node.names)


def _import_paths(source: bytes, package: Path) -> Iterator[Path]:
    """What may be modules among the names that a file imports, as paths without a suffix."""
    for dots, parts in imports(source):
        start = package.parts[: len(package.parts) + 1 - dots] if dots else ()
        if (*start, *parts)[0] not in OUR_PACKAGES:
            yield Path(*start, *parts)


class ImportScope:
    """A plug-in's folder and the modules imported from it. Two plug-ins in one worker may each
    have a `helper.py`, so these are in `sys.modules` only while their own plug-in is at work."""

    def __init__(self, folder: Path, helpers: Helpers) -> None:
        self._folder = _folder_with(folder, helpers)
        self._tops = {Path(name).parts[0].removesuffix(".py") for name, _ in helpers}
        self._modules: dict[str, ModuleType] = {}
        importlib.invalidate_caches()

    @contextmanager
    def entered(self) -> Iterator[None]:
        clashing = (
            [n for n in sys.modules if n.partition(".")[0] in self._tops] if self._tops else []
        )
        shadowed = {name: sys.modules.pop(name) for name in clashing}
        before = set(sys.modules)
        sys.modules.update(self._modules)
        sys.path.insert(0, str(self._folder))
        # Bytecode is dated to the second, so a quick edit of a helper could go unseen.
        wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            yield
        finally:
            sys.dont_write_bytecode = wrote
            ours = [name for name in sys.modules.keys() - before if self._holds(name)]
            self._modules = {name: sys.modules.pop(name) for name in ours}
            sys.modules.update(shadowed)
            if str(self._folder) in sys.path:
                sys.path.remove(str(self._folder))

    def _holds(self, name: str) -> bool:
        file = getattr(sys.modules[name], "__file__", None) or ""
        is_here = is_users_file(file) and Path(file).is_relative_to(self._folder)
        return is_here or name.partition(".")[0] in self._tops


def _folder_with(folder: Path, helpers: Helpers) -> Path:
    """The plug-in's own folder if its helpers are there as sent; otherwise a copy of them."""
    files = {folder / name: source for name, source in helpers}
    if all(file.is_file() and file.read_bytes() == source for file, source in files.items()):
        return folder
    return temporary_copy(helpers)


def temporary_copy(files: Iterable[tuple[str, bytes]]) -> Path:
    copy = Path(tempfile.mkdtemp(prefix="solvetwice-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for name, source in files:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(source)
        (copy / name).chmod(0o700)  # it may be a program
    return copy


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
            if not name.startswith(MODULE_PREFIX):
                del sys.modules[name]
    importlib.invalidate_caches()
