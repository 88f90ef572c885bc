"""Text as people save it, turned into clean numbered lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from problems.errors import InputError, brief
from problems.files.limits import MAX_LINE_CHARACTERS, MAX_LINES
from problems.limits import require_at_most

_CHUNK = 2**16
_HEAD_LINES = 200
_CONTENT = re.compile(r'(?!```)[\s,;"]*+.')  # no empty row of a sheet, and no code fence
# Narrower than NFKC, which would also turn 2 with a superscript 3 into 23.
_PLAIN: dict[int, int | None] = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys([0xA0, 0x202F, 0x3000, *range(0x2000, 0x200B)], ord(" ")),
    **dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFEFF]),
    **dict.fromkeys([0x201C, 0x201D], ord('"')),
    0x2212: ord("-"),
}


class FileError(InputError):
    """An InputError that already says where in which file."""


class AmbiguousFile(FileError):
    """A file with several readings. `readings` describes each, by the flag that chooses it."""

    def __init__(self, place: str, readings: dict[str, str]) -> None:
        self.readings = readings
        lines = "".join(f"\n  {flag}: {reading}" for flag, reading in readings.items())
        super().__init__(f"{place} can be read in more than one way. Choose with a flag:{lines}")


class Line(NamedTuple):
    number: int
    text: str


def lines_of(chunk: Line, comments: tuple[str, ...]) -> Iterator[Line]:
    for number, text in enumerate(chunk.text.split("\n"), start=chunk.number):
        plain = text if text.isascii() else text.translate(_PLAIN)
        if _CONTENT.match(plain) and not plain.lstrip().startswith(comments):
            yield Line(number, plain)


@dataclass(frozen=True)
class ReadOptions:
    """How the user asks for files to be read; see `read`."""

    format: str | None = None
    weight: str | None = None
    directed: bool = False
    header: bool | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for key in ("format", "weight", "encoding"):
            if not isinstance(value := getattr(self, key), str | None):
                raise InputError(f"{key} must be a name, not {brief(value)}")
        for key, kind in (("directed", bool), ("header", bool | None)):
            if not isinstance(value := getattr(self, key), kind):
                raise InputError(f"{key} must be true or false, not {brief(value)}")

    @property
    def flags(self) -> dict[str, str]:
        """The flag of each option that is set and that only some formats take."""
        flags = {"weight": "--weight"} if self.weight is not None else {}
        if self.directed:
            flags["directed"] = "--directed"
        if self.header is not None:
            flags["header"] = "--header" if self.header else "--no-header"
        return flags


@dataclass(frozen=True)
class Source:
    """The text of a file or a sheet.

    It `is_unmarked` if nothing names its format. A reader then takes it only if it has what sets
    that format apart from the others. `remarks` collects what a reader left out, for the user.
    """

    name: str
    text: str
    suffix: str = ""
    options: ReadOptions = ReadOptions()
    is_unmarked: bool = False
    remarks: list[str] = field(default_factory=list)

    @property
    def is_table(self) -> bool:
        return self.suffix in (".csv", ".tsv")

    @cached_property
    def lines(self) -> list[Line]:
        """The lines that hold anything, with plain digits, signs and spaces."""
        return list(self.scan())

    def scan(self, comments: tuple[str, ...] = ()) -> Iterator[Line]:
        """The same one at a time, without those that start with one of these marks."""
        for chunk in self.chunks():
            yield from lines_of(chunk, comments)

    def chunks(self) -> Iterator[Line]:
        """Runs of whole lines, so that a header can be refused before the rest is read."""
        self.require_modest_lines()
        start, number = 0, 1
        while start <= len(self.text):
            end = self.text.find("\n", start + _CHUNK)
            text = self.text[start:] if end < 0 else self.text[start:end]
            yield Line(number, text)
            start, number = start + len(text) + 1, number + text.count("\n") + 1

    def require_modest_lines(self) -> None:
        with self.at(1):
            require_at_most(self.end, MAX_LINES, "lines")
        start = 0
        while start + MAX_LINE_CHARACTERS < len(self.text):
            end = self.text.rfind("\n", start, start + MAX_LINE_CHARACTERS + 1)
            if end < 0:
                cause = f"the line is too long: the limit is {MAX_LINE_CHARACTERS:,} characters"
                raise self.error(self.line_at(start), cause)
            start = end + 1

    @cached_property
    def head(self) -> "Source":
        """The first lines, where a format's opening stands."""
        lines = self.text[:_CHUNK].split("\n")
        whole = lines if len(self.text) <= _CHUNK else lines[:-1] or lines
        return replace(self, text="\n".join(whole[:_HEAD_LINES]), remarks=[])

    @cached_property
    def end(self) -> int:
        """The number of the last line."""
        return self.line_at(len(self.text))

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)

    def error(self, line: int, cause: str) -> FileError:
        decoding = [remark for remark in self.remarks if remark.startswith("decoded")]
        return FileError("; ".join([f"{self.name}, line {line}: {cause}", *decoding]))

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Blame this line for any InputError that does not yet say where."""
        try:
            yield
        except FileError:
            raise
        except InputError as error:
            raise self.error(line, str(error)) from None
