"""A problem's files."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

from problems.errors import InputError
from problems.files.cells import whole_number
from problems.files.source import Source


class FileMembers:
    formats: ClassVar[tuple[str, ...]] = ()
    judge_no: ClassVar[int] = -1  # what the judge expects when there is no solution
    judge_cases_repeat: ClassVar[bool] = False

    @classmethod
    def detect_format(cls, source: Source) -> str:
        return "json"

    @classmethod
    def parse(cls, source: Source, format: str, forced: bool) -> Sequence[Self]:
        raise InputError("this problem reads only JSON")

    def judge_input(self) -> str | None:
        """The instance in the judge's format, or None if that cannot express it."""
        return None

    def plain_text(self) -> str | None:
        """The instance in some other format that a person can type, or None."""
        return None

    def _text_in(self, format: str) -> str | None:
        """The instance for a program that reads `picture` or `pace`, or None."""
        return self.plain_text() if format == "picture" else None

    @property
    def _answer_shape(self) -> str:
        return f"one number: the optimum, or {self.judge_no} if there is no solution"

    def judge_lines(self, value: int | None, witness: Any, format: str) -> Iterable[str] | None:
        """What the judge expects for an optimal answer to a file of this format.

        None if that takes a witness and there is none.
        """
        return [str(value)]

    def judge_claim(self, output: str) -> Any:
        """What a program's output claims: an optimum, a witness, or None for no solution."""
        words = output.split()
        if len(words) != 1:
            raise InputError("it is not one number")
        number = whole_number(words[0])
        return None if number == self.judge_no else number

    def parse_witness(self, source: Source) -> Any:
        """A witness from a text file; JSON is read elsewhere."""
        raise InputError("a witness of this problem is given as JSON")
