"""Text as people save it, turned into clean numbered lines."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from problems.errors import InputError, brief
from problems.limits import MAX_CELLS, MAX_EDGES, require_at_most

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,100}\sencoding\s*=\s*["']([-\w.]+)""")
_HEAD_CHARACTERS = 2**16
_CONTENT = re.compile(r'[^\s,;"]')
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


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Reading:
    """How the user asks for files to be read."""

    format: str | None = None
    weight: str | None = None
    directed: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.weight, str | None):
            raise InputError(f"weight must be the name of an attribute, not {brief(self.weight)}")
        if not isinstance(self.directed, bool):
            raise InputError(f"directed must be true or false, not {brief(self.directed)}")


@dataclass(frozen=True)
class Source:
    """`remarks` collects what a reader assumed or left out, for the user to be told."""

    name: str
    text: str
    suffix: str = ""
    stem: str = ""
    reading: Reading = Reading()
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def decode(cls, name: str, data: bytes, filename: str = "") -> "Source":
        """`filename` is that of the content, where the file itself is compressed."""
        try:
            text = data.decode(_encoding(data))
        except (UnicodeError, LookupError) as error:
            raise FileError(f"{name}: not readable as text ({error})") from None
        if "\r" in text:
            text = re.sub(r"\r+\n|\r", "\n", text)
        path = PurePath(filename or name)
        source = cls(name, text.rstrip("\x1a\n "), path.suffix.lower(), path.stem)
        if "\0" in text:
            raise source.error(text.count("\n", 0, text.index("\0")) + 1, "this is not a text file")
        if not source.text.strip():
            raise source.error(1, "the file is empty")
        return source

    @cached_property
    def lines(self) -> list[Line]:
        """The lines that hold anything, with plain digits, signs and spaces."""
        with self.at(1):
            require_at_most(self.text.count("\n"), MAX_CELLS + MAX_EDGES, "lines")
        return list(self.scan())

    def scan(self) -> Iterator[Line]:
        """The same lines one at a time, so that a header can be refused before the rest is read."""
        start, number = 0, 1
        while start <= len(self.text):
            end = self.text.find("\n", start + 2**16)
            end = len(self.text) if end < 0 else end
            for text in self.text[start:end].split("\n"):
                plain = text if text.isascii() else text.translate(_PLAIN)
                if _CONTENT.search(plain):
                    yield Line(number, plain)
                number += 1
            start = end + 1

    @cached_property
    def head(self) -> "Source":
        """The first lines, which are enough to tell a format by."""
        text = self.text[:_HEAD_CHARACTERS]
        lines = text.split("\n")
        whole = lines if text == self.text else lines[:-1] or lines
        return Source(self.name, "\n".join(whole[:200]), self.suffix, self.stem)

    @property
    def end(self) -> int:
        """The number of the last line."""
        return self.text.count("\n") + 1

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)

    def error(self, line: int, cause: str) -> FileError:
        return FileError(f"{self.name}, line {line}: {cause}")

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Blame this line for any InputError that does not yet say where."""
        try:
            yield
        except FileError:
            raise
        except InputError as error:
            raise self.error(line, str(error)) from None


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start.count(0) > len(start) // 3:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    if data.isascii():
        return "ascii"
    if declared := _XML_ENCODING.match(data):
        with suppress(UnicodeError):  # an editor may have saved it again, in another encoding
            if data.decode(declared[1].decode()).lstrip().startswith("<?xml"):
                return declared[1].decode()
    # Western no-break spaces between digits would pass for four-byte GB18030 characters.
    if data.replace(b"\xa0", b"").isascii():
        return "latin-1"
    for encoding in ("utf-8", "gb18030"):
        try:
            data.decode(encoding)
        except UnicodeError:
            continue
        return encoding
    return "latin-1"
