"""Running a plug-in file for its definitions, even if it is a script with no `__main__` guard.

It runs to its end, since a later definition replaces an earlier one. But its own work is not ours
to repeat. Once that has begun, a top-level statement is dropped if it would do more of it, if it
would change anything outside this process, or if it fails, as it must without the work's results.
"""

import __future__

import ast
import dis
import functools
import io
import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, redirect_stdout
from contextvars import ContextVar
from types import CodeType, ModuleType
from typing import Any

from compare.methods.plugins.user_code import ROOT, explain

# Audit events, which Python raises before it acts.
_EFFECTS = re.compile(
    r"os\.(remove|rename|rmdir|mkdir|truncate|link|symlink|chmod|system|exec|fork|posix_spawn|kill)"
    r"|shutil\..*|subprocess\.Popen|sqlite3\.connect|socket\.connect|builtins\.input"
)
_MAY_HAVE_EFFECTS = ("<frozen importlib", f"{ROOT}/compare/workers/")

_loading: ContextVar["LoadedFile | None"] = ContextVar("loading", default=None)


class _Dropped(BaseException):
    pass


def stop_if_importing() -> None:
    """For the functions with which a script checks its methods."""
    if script := _loading.get():
        script.has_checked = script.is_at_work = True
        raise _Dropped


def before_a_run() -> None:
    """Until its first check a script may really solve, and its definitions may use the results."""
    if script := _loading.get():
        script.is_at_work = True
        if script.has_checked:
            raise _Dropped
        _watch_effects()


class LoadedFile:
    def __init__(self, source: bytes, module: ModuleType) -> None:
        self.module, self._path = module, str(module.__file__)
        self.is_at_work = self.has_checked = self.names_a_check = False
        self._reads: dict[str, frozenset[str]] = {}  # by name, the globals behind it
        self._dropped: dict[str, str] = {}  # by name, where and why
        flags = compile(source, self._path, "exec").co_flags & __future__.annotations.compiler_flag
        token = _loading.set(self)
        try:
            for statement in ast.parse(source).body:
                if not (self.is_at_work and _only_acts(statement, vars(module))):
                    self._run(compile(ast.Module([statement], []), self._path, "exec", flags))
        finally:
            _loading.reset(token)

    def lacks(self, name: str) -> str | None:
        """What the name's definition needs from a dropped statement."""
        missing = self._dropped.keys() - vars(self.module).keys()
        reasons = (f"`{n}` of {self._dropped[n]}" for n in self._behind([name]) if n in missing)
        return next(reasons, None)

    def _behind(self, names: Iterable[str]) -> list[str]:
        needed = list(names)
        for each in needed:
            needed += sorted(self._reads.get(each, frozenset()).difference(needed))
        return needed

    def _run(self, code: CodeType) -> None:
        # Such a statement may open a file for the report before it comes to the check.
        used = self._behind(_names(code, "LOAD_NAME", "LOAD_ATTR", "LOAD_METHOD"))
        self.names_a_check = "crosscheck" in used or "bench" in used
        if self.is_at_work or self.names_a_check:
            _watch_effects()
        self._reads |= dict.fromkeys(_names(code, "STORE_NAME"), frozenset(_globals_read(code)))
        try:
            with redirect_stdout(io.StringIO()) if self.is_at_work else nullcontext():
                exec(code, vars(self.module))
        except (_Dropped, Exception, SystemExit) as error:
            if not (self.is_at_work or isinstance(error, _Dropped)):
                raise
            self.is_at_work = True
            stop: Any = error.__traceback__.tb_next  # type: ignore[union-attr]
            why = "it is part of the script's work" if type(error) is _Dropped else explain(error)
            for name in _names(code, "STORE_NAME", after=stop.tb_lasti):
                vars(self.module).pop(name, None)  # an earlier value must not stand in for it
                self._dropped[name] = f"line {stop.tb_lineno}, which was left out ({why})"


def _only_acts(statement: ast.stmt, namespace: dict[str, Any]) -> bool:
    """Like `plt.show()`, which defines nothing and may wait for ever."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)), [])):
            return isinstance(namespace.get(name), ModuleType)
    return False


def _names(code: CodeType, *operations: str, after: int = -1) -> list[str]:
    instructions = dis.get_instructions(code)
    return [i.argval for i in instructions if i.opname in operations and i.offset > after]


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from _names(code, "LOAD_NAME", "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)


@functools.cache
def _watch_effects() -> None:
    """Only when it is needed, since the hook cannot be removed."""

    def hook(event: str, arguments: Any) -> None:
        script = _loading.get()
        if not (script and (script.is_at_work or script.names_a_check)):
            return
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or _EFFECTS.fullmatch(event):
            for frame, _ in traceback.walk_stack(sys._getframe()):
                if frame.f_code.co_filename.startswith(_MAY_HAVE_EFFECTS):
                    return
                if frame.f_code is LoadedFile._run.__code__:
                    raise _Dropped

    sys.addaudithook(hook)
