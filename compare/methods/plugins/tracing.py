"""Which lines of a user's method have run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from compare.methods.plugins.user_code import is_users_file


class Lines(NamedTuple):
    """Sets of line numbers, as bit masks so that every run can carry them.

    `known` are those of the functions that were called, and of the functions inside them.
    """

    known: int = 0
    ran: int = 0

    def merged(self, other: "Lines") -> "Lines":
        return Lines(self.known | other.known, self.ran | other.ran)

    def never_run(self) -> list[int]:
        missing = self.known & ~self.ran
        return [line for line in range(missing.bit_length()) if (missing >> line) & 1]


class Tracer:
    """It follows only functions with a line still to run, so it soon costs little or nothing."""

    def __init__(self, file: str) -> None:
        self._is_followed = cache(lambda other: other == file or is_users_file(other))
        self._waiting: dict[CodeType, set[int]] = {}
        self.lines: dict[str, Lines] = {}  # by file

    @contextmanager
    def tracing(self) -> Iterator[None]:
        previous = sys.gettrace()
        if not self.lines or any(self._waiting.values()):
            sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(previous)

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if not self._is_followed(code.co_filename):
            return None
        if code not in self._waiting:
            self._learn(code)
        return self._on_line if self._waiting[code] else None

    def _on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        waiting = self._waiting[frame.f_code]
        if frame.f_lineno in waiting:
            waiting.remove(frame.f_lineno)
            self._add(frame.f_code, Lines(ran=1 << frame.f_lineno))
        return self._on_line

    def _add(self, code: CodeType, lines: Lines) -> None:
        self.lines[code.co_filename] = lines.merged(self.lines.get(code.co_filename, Lines()))

    def _learn(self, code: CodeType) -> None:
        # The first line is the `def`, or is a line of the enclosing function too.
        lines = {line for _, _, line in code.co_lines() if line and line != code.co_firstlineno}
        self._waiting[code] = lines
        self._add(code, Lines(known=sum(1 << line for line in lines)))
        for inner in code.co_consts:
            if isinstance(inner, CodeType) and inner not in self._waiting:
                self._learn(inner)
