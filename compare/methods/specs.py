"""From a name to a spec of a method. Only a worker loads a spec, so the caller cannot be hurt."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from compare import catalogue
from compare.methods.auto import Auto
from compare.methods.plugins import files as plugins
from compare.methods.plugins.imports import forget_edited_modules
from compare.methods.plugins.pickling import Pickled, share_with_children
from compare.methods.programs import Program
from problems import InputError, Method, Problem
from problems.errors import brief, unknown
from problems.files import exchange

MethodLike = str | Method | Callable[..., Any]
_COMMAND = re.compile(r"exec(?:\.(?!py:)(?P<format>\w+))?:(?P<line>.*)", re.S)
_SWITCHES = {"true": True, "on": True, "false": False, "off": False}


@dataclass(frozen=True, kw_only=True)
class Spec(ABC):
    is_plugin: ClassVar[bool] = False
    is_program: ClassVar[bool] = False

    name: str
    settings: tuple[tuple[str, Any], ...] = ()
    is_recorded: bool = False  # whether its worker logs what it loads and reads

    @property
    def declares(self) -> bool:
        """Whether its methods say which rules and features they take. A program cannot."""
        return not self.is_program and self.name != "published"

    @property
    def label(self) -> str:
        return self.name + self.suffix

    @property
    def suffix(self) -> str:
        """The settings, as they show in a method's name and may be typed."""
        pairs = (f"{k}={str(v).lower() if isinstance(v, bool) else v}" for k, v in self.settings)
        return f"[{','.join(pairs)}]" if self.settings else ""

    @property
    def expression(self) -> str:
        """How it is named in Python."""
        return repr(self.label)

    @property
    def fingerprint(self) -> str:
        """Changes when the user's code behind the name does; empty for the catalogue's."""
        return ""

    @property
    def home(self) -> Path:
        """The folder that its files move with."""
        return Path(os.sep)

    @property
    def files(self) -> list[Path]:
        """The user's files that the name leads to."""
        return []

    def configured(self, settings: Mapping[str, Any]) -> Self:
        frozen = {k: tuple(v) if isinstance(v, list) else v for k, v in settings.items()}
        return replace(self, settings=tuple(sorted({**dict(self.settings), **frozen}.items())))

    def refusal(self, problem: type[Problem]) -> str | None:
        """Why none of its methods takes any instance of the problem."""
        return None

    def reads(self, board: Problem) -> bool:
        """Whether a drawn board can be handed to it at all."""
        return True

    def at_work(self) -> AbstractContextManager[None]:
        """What must be in place while its method runs."""
        return nullcontext()

    @abstractmethod
    def load(self, problem: type[Problem]) -> dict[str, Method]:
        """The methods that the name may stand for, best first."""


@dataclass(frozen=True, kw_only=True)
class Catalogued(Spec):
    def refusal(self, problem: type[Problem]) -> str | None:
        if catalogue.changes_checker(problem) and self.name != "brute":
            return f"{problem.__name__} has a checker of its own, so it is another problem"
        return None

    def load(self, problem: type[Problem]) -> dict[str, Method]:
        if self.name == "auto" and catalogue.is_built_in(problem):
            for side in catalogue.SIDES:  # imported now, and not on the clock
                catalogue.lookup(problem, side)
            return {
                self.name: Auto(
                    function=catalogue.stages,
                    supports=(*problem.known_rules, *problem.known_features),
                )
            }
        return catalogue.lookup(problem, self.name)


@dataclass(frozen=True, kw_only=True)
class PluginFile(Spec):
    is_plugin = True

    file: plugins.File
    attribute: str

    @cached_property
    def fingerprint(self) -> str:
        return _digest(self.file.source, *(source for _, source in self.file.helpers))

    @property
    def home(self) -> Path:
        return Path(self.file.path).parent

    @property
    def files(self) -> list[Path]:
        return self.file.paths

    def load(self, problem: type[Problem]) -> dict[str, Method]:
        return {self.name: plugins.as_method(self.file.attribute(self.attribute), self.name)}

    def at_work(self) -> AbstractContextManager[None]:
        share_with_children(self.file)
        return self.file.at_work()


@dataclass(frozen=True, kw_only=True)
class PythonObject(Spec):
    is_plugin = True

    pickled: Pickled
    search_path: tuple[str, ...]

    @property
    def fingerprint(self) -> str:
        return self.pickled.digest

    @property
    def expression(self) -> str:
        name = self.name.partition("#")[0]
        return f"{name}.configure(**{dict(self.settings)})" if self.settings else name

    def load(self, problem: type[Problem]) -> dict[str, Method]:
        forget_edited_modules()
        sys.path += [folder for folder in self.search_path if folder not in sys.path]
        return {self.name: self.pickled.method()}

    def at_work(self) -> AbstractContextManager[None]:
        share_with_children(self.pickled)
        return nullcontext()


@dataclass(frozen=True, kw_only=True)
class Command(Spec):
    is_program = True

    words: tuple[str, ...]
    folder: str
    format: str | None = None  # by default the judge's for a board, and PACE's for a graph
    earlier: tuple[str, ...] = ()  # the cases that it is sent before each instance

    @staticmethod
    def require_usable(workers: int, seed: int = 0) -> None:
        if workers != 1 or seed:
            unused = "the seed" if seed else "the number of workers"
            raise InputError(f"a program is not told {unused}; give it in the program's command")

    @property
    def drawn_format(self) -> str:
        """The one format that drawn boards must fit, since a program seldom reads two."""
        return self.format or "judge"

    def reads(self, board: Problem) -> bool:
        return self.format == "json" or bool(exchange.input_text(board, self.drawn_format))

    def reads_several(self, instance: Problem) -> bool:
        """Whether it is sent this instance in a format whose files may hold more."""
        repeats = self.drawn_format == "judge" and exchange.judge_of(instance).cases_repeat
        return repeats and self.reads(instance)

    @property
    def fingerprint(self) -> str:
        return _digest(*(file.read_bytes() for file in self.files))

    @property
    def files(self) -> list[Path]:
        named = (Path(self.folder, word) for word in self.words)
        return list(filter(os.path.isfile, named))

    @property
    def home(self) -> Path:
        return Path(self.folder)

    def load(self, problem: type[Problem]) -> dict[str, Method]:
        program = Program(
            function=lambda instance: None,
            words=self.words,
            folder=self.folder,
            format=self.format,
            earlier=self.earlier,
        )
        return {self.name: program}


def parse(method: MethodLike | Spec, folder: Path | None = None) -> Spec:
    """From `cpsat.tree[border=off]`, `file.py:name`, `exec:COMMAND` or a Python object.

    Paths are relative to `folder`, by default the current one.
    """
    if isinstance(method, Spec):
        return method
    if not isinstance(method, str):
        return _from_object(plugins.as_method(method, brief(method)))
    if command := _COMMAND.fullmatch(method):
        return _from_command(method, command["format"], command["line"], absolute(folder))
    name, settings = re.fullmatch(r"(.*?)(?:\[([^\[\]]*)\])?", method.strip(), re.S).groups("")  # type: ignore[union-attr]
    if ":" in name or name.endswith(".py"):
        file, attribute = plugins.locate(name, absolute(folder))
        spec: Spec = PluginFile(name=name, file=file, attribute=attribute)
    else:
        spec = Catalogued(name=name)
    pairs = [parse_setting(pair) for pair in settings.split(",") if pair.strip()]
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"{method} has the same setting twice")
    return spec.configured(dict(pairs))


def problem_named(name: str, folder: Path | None = None) -> type[Problem]:
    """A built-in problem, or the user's own as `file.py:Class`."""
    if ":" not in name:
        if name not in catalogue.PROBLEMS:
            raise unknown("problem", name, catalogue.PROBLEMS)
        return catalogue.PROBLEMS[name]
    file, attribute = plugins.locate(name, absolute(folder))
    found = file.attribute(attribute)
    if not (isinstance(found, type) and issubclass(found, Problem)):
        raise InputError(f"{name} is not a subclass of solvetwice.Problem")
    return found


def files_behind(
    problem: str, methods: Iterable[MethodLike | Spec], folder: Path | None = None
) -> list[Path]:
    """The user's code that these names lead to, which no output may replace."""
    own = plugins.locate(problem, absolute(folder))[0].paths if ":" in problem else []
    return [*own, *(file for method in methods for file in parse(method, folder).files)]


def in_format(names: Sequence[str], format: str | None) -> list[str]:
    """The names, with this format for each program that has none."""
    if format is None:
        return list(names)
    _require_format(format)
    if not any(name.startswith("exec:") for name in names):
        raise InputError("--exec-format is for a program; name one with --exec COMMAND")
    return [re.sub("^exec:", f"exec.{format}:", name) for name in names]


def absolute(folder: Path | None = None) -> Path:
    """By default the current folder."""
    try:
        return (folder or Path()).absolute()
    except FileNotFoundError:
        raise InputError("the current folder has been deleted; change to another one") from None


def listed(methods: Any) -> list[MethodLike]:
    """One method or several, as a list."""
    return list(methods) if isinstance(methods, list | tuple) else [methods]


def _from_object(method: Method) -> Spec:
    spec = PythonObject(
        name=method.name,
        pickled=Pickled.of(method),
        search_path=tuple(sys.path),
    )
    return spec.configured(method.settings)


def _require_format(format: str | None) -> None:
    if format is not None and format not in exchange.FORMATS:
        raise unknown("format for a program:", format, exchange.FORMATS)


def _from_command(name: str, format: str | None, line: str, folder: Path) -> Spec:
    _require_format(format)
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise InputError(f"cannot read the command {name!r}: {error}") from None
    if not words:
        raise InputError("the command is empty")
    program = shutil.which(folder / words[0] if os.sep in words[0] else words[0])
    if program is None:
        hint = f"; try ./{words[0]}" if shutil.which(folder / words[0]) else ""
        raise InputError(f"cannot run {words[0]!r}: no such program, or not executable{hint}")
    return Command(name=name, words=(str(program), *words[1:]), folder=str(folder), format=format)


def parse_setting(pair: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in pair.partition("="))
    if not (key and equals and text):
        raise InputError(f"a setting is written key=value, not {pair!r}")
    for number in (int, float):
        try:
            return key, number(text)
        except ValueError:
            continue
    return key, _SWITCHES.get(text.lower(), text)


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]
