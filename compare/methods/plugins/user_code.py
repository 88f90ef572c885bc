"""Telling the user's code from ours and from libraries, and pointing into it when it fails."""

import re
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

OUR_PACKAGES = ("problems", "classic", "formulations", "compare", "solvetwice")
ROOT = Path(__file__).parents[3]
_NOT_THE_USERS = (
    *(f"{ROOT / package}/" for package in OUR_PACKAGES),
    f"{sysconfig.get_path('stdlib')}/",
    "<frozen",
    "<string>",
)


def is_users_file(path: str) -> bool:
    installed = "site-packages" in path or "dist-packages" in path
    return bool(path) and not installed and not path.startswith(_NOT_THE_USERS)


def module_of(definition: Any) -> ModuleType | None:
    if isinstance(definition, ModuleType):
        return definition
    return sys.modules.get(getattr(definition, "__module__", None) or "")


def place_of(module: ModuleType) -> str:
    """Its file; for a package without one, its folder."""
    own = vars(module)
    return own.get("__file__") or next(iter(own.get("__path__", ())), "")


def is_users_module(module: ModuleType) -> bool:
    return module.__name__ == "__main__" or is_users_file(place_of(module))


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


def line_of(error: BaseException) -> str:
    """The file and the line of the user's code that raised it, or ""."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    users = [f"{Path(file).name}, line {line}" for file, line in places if is_users_file(file)]
    return users[-1] if users else ""


def place_in_dump(dump: str) -> str:
    """The innermost place in the user's code in one of faulthandler's stack dumps, or ""."""
    for file, line, function in re.findall(r'File "(.*)", line (\d+) in (.*)', dump):
        path = file.encode().decode("unicode_escape")
        if is_users_file(path):
            return f" ({path}, line {line}, in {function})"
    return ""
