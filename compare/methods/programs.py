"""An external program that reads an instance and prints an answer, as a method."""

import os
import signal
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from typing import IO, Any

from problems import Budget, InputError, Method, Problem, Result
from problems.boards.board import Board
from problems.errors import MethodFailed, brief, counted
from problems.files import exchange
from problems.files.instances import formats_of
from problems.hooks import size_of

_ERROR_BYTES = 2**26  # debugging output is no fault, until it floods the disk
_OUTPUT_BYTES = 2**20
_OUTPUT_BYTES_PER_CELL = 12  # a tiling's answer has a label for each cell
_MOST_QUOTED = 200  # characters


class ProgramTimedOut(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Program(Method):
    """It is told nothing of the rules: the user says which ones it is meant to solve."""

    side = "exec"

    words: tuple[str, ...]
    folder: str
    format: str | None
    earlier: tuple[str, ...] = ()  # cases in the judge's format, sent before the instance

    @property
    def origin(self) -> Any:
        return self.words

    def refusal(self, instance: Problem, task: Any = "solve") -> str | None:
        if task != "solve":
            return "a program only solves"
        if exchange.input_text(instance, format := self._format_for(instance)):
            return None
        other = next(each for each in exchange.FORMATS if exchange.input_text(instance, each))
        return f"the {format} format cannot express this board; --exec-format {other} can"

    def warm_up(self) -> None:
        pass

    def solve(self, instance: Problem, budget: Budget) -> Result:
        cap = _OUTPUT_BYTES + _OUTPUT_BYTES_PER_CELL * (size_of(instance) + len(self.earlier))
        format = self._format_for(instance)
        sent = "".join([*self.earlier, exchange.input_text(instance, format) or ""])
        output = self._run(sent, cap, budget)
        try:
            answers = _one_for_each(output, len(self.earlier) + 1) if self.earlier else [output]
            claims = [exchange.claim(instance, format, answer) for answer in answers]
        except InputError as error:
            raise MethodFailed(
                f"its output has the wrong shape: {error}. Sent {brief(sent, _MOST_QUOTED)}; "
                f"expected {exchange.expected(instance, format)}; "
                f"the program printed {_quoted(output)}. A wrapper can drop prompts or change "
                "conventions: see docs/programs.md"
            ) from None
        value, witness = claims[-1]
        details = {"optima": [optimum for optimum, _ in claims]} if self.earlier else {}
        status: Any = "infeasible" if value is None and witness is None else "optimal"
        return Result(status, value, witness=witness, details=details)

    def _format_for(self, instance: Problem) -> str:
        is_graph = isinstance(instance, Board) and not instance.shape
        return self.format or (
            "pace" if is_graph and "pace" in formats_of(type(instance)) else "judge"
        )

    def _run(self, text: str, cap: int, budget: Budget) -> str:
        # Files, not pipes: a child left behind cannot hold the run open, nor a full pipe stall it.
        with (
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            given.write(text.encode())
            given.seek(0)
            try:
                process = subprocess.Popen(
                    self.words, stdin=given, stdout=output, stderr=errors, cwd=self.folder
                )
            except OSError as error:
                raise MethodFailed(f"cannot run {self.words[0]}: {error.strerror}") from None
            ended = threading.Event()

            def flooded() -> bool:
                return _size(output) > cap or _size(errors) > _ERROR_BYTES

            def watch() -> None:
                while not ended.wait(0.005):
                    if flooded() or budget.expired():
                        process.kill()

            watcher = threading.Thread(target=watch)
            watcher.start()
            code = process.wait()
            ended.set()
            watcher.join()
            if flooded():
                file, most = (output, cap) if _size(output) > cap else (errors, _ERROR_BYTES)
                start = brief(_text(file, 200))
                raise MethodFailed(f"the program printed more than {most:,} bytes: {start}")
            if code == -signal.SIGKILL and budget.expired():
                raise ProgramTimedOut
            if code:
                said = _text(errors, _ERROR_BYTES).strip()[-200:] or _text(output, 200).strip()
                raise MethodFailed(f"the program {ending(code)}" + (f": {said!r}" if said else ""))
            return _text(output, cap)


def ending(code: int) -> str:
    """A process's return code in words."""
    if code >= 0:
        return f"exited with status {code}"
    return f"was ended by signal {-code} ({signal.strsignal(-code)})"


def _one_for_each(output: str, cases: int) -> list[str]:
    if len(answers := output.split()) != cases:
        raise InputError(
            f"it has {counted(len(answers), 'answer')} for {cases} cases, "
            "which in this format go on to the end of the input"
        )
    return answers


def _quoted(output: str) -> str:
    return brief(output.strip(), _MOST_QUOTED) if output.strip() else "nothing"


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _text(file: IO[bytes], most: int) -> str:
    file.seek(0)
    return file.read(most).decode("utf-8-sig", errors="replace")
