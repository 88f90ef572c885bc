"""From a path to text: unpacking a file, decoding it, and the sheets of a workbook."""

import io
import os
import re
import sys
import warnings
from importlib import import_module
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, Any
from zipfile import ZipFile

from problems.errors import InputError, brief, listing
from problems.files import limits
from problems.files.source import FileError, Source
from problems.limits import MAX_CELLS, require_at_most

STANDARD_INPUT = "-"
_COMPRESSORS = {rb"\x1f\x8b": "gzip", rb"BZh[1-9]1AY&SY": "bz2", rb"\xfd7zXZ\0": "lzma"}
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz)$", re.I)
_ZIP, _ZIP_MEMBER = b"PK\x03\x04", b"PK\x01\x02"
_NOT_READ = {
    b"\x28\xb5\x2f\xfd": "a Zstandard file; unpack it, or use gzip, bzip2, xz or zip",
    b"7z\xbc\xaf\x27\x1c": "a 7-Zip file; unpack it, or use gzip, bzip2, xz or zip",
    b"Rar!\x1a": "a RAR file; unpack it, or use gzip, bzip2, xz or zip",
    b"\xd0\xcf\x11\xe0": "an .xls or encrypted workbook; save it as .xlsx or CSV",
}
# What collections and file managers pack beside the data. KONECT adds `meta.` and `ent.` files.
_PACKAGING = re.compile(r"\.|(readme|licen[cs]e)\b|(meta|ent)\.", re.I)
# Short files say too little to choose among all the encodings that there are.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
              "cp1252", "gb18030", "cp932", "cp1251", "koi8-r")  # fmt: skip
_XML_DECLARATION = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([-\w.]+)""")
_BOARD_CELL = re.compile(r"(?:^|\t)[-+\d.# ]+(?:\t|$)", re.M)


def name_of_file(path: str | os.PathLike[str]) -> str:
    return "<stdin>" if path == STANDARD_INPUT else os.fspath(path)


def sources(path: str | os.PathLike[str], encoding: str | None = None) -> list[Source]:
    """The text of a file, or of each sheet of a workbook; `-` is standard input."""
    name = name_of_file(path)
    try:
        data = _within_limit(sys.stdin.buffer) if path == STANDARD_INPUT else _content(Path(path))
        member, data = _unpacked(data)
        if data.startswith(_ZIP):
            if encoding:
                raise InputError("--encoding is for text files, and this is a workbook")
            return _sheets(name, data)
    except InputError as error:
        raise FileError(f"{name}: {error}") from None
    except Exception as error:  # each library has its own kinds for a damaged file
        cause = getattr(error, "strerror", None) or f"not a readable archive or workbook ({error})"
        raise FileError(f"{name}: {cause}") from None
    source = decoded(name, data, encoding, member)
    if member:
        source.remark(f"from {brief(member)} in the archive")
    return [source]


def decoded(name: str, data: bytes, encoding: str | None = None, member: str = "") -> Source:
    import chardet

    data = data.removesuffix(b"\x1a")  # the Ctrl-Z that ends a DOS file
    try:
        choices = [*_ENCODINGS, *map(bytes.decode, _XML_DECLARATION.findall(data[:200]))]
        used = (
            encoding
            or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=choices)["encoding"]
        )
        if used is None:
            raise InputError("it is binary")
        text = data.decode(used).removeprefix("\ufeff")
    except (ValueError, LookupError) as error:
        raise FileError(f"{name}: not a text file ({error}); if it is, give --encoding") from None
    if not text.isascii() and len(text) > limits.MAX_FILE_BYTES // 2:  # at four bytes a character
        raise FileError(f"{name}: the limit for text that is not all ASCII is 64M characters")
    for ending in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(ending, "\n")
    suffix = PurePath(_COMPRESSED_SUFFIX.sub("", member or name)).suffix.lower()
    source = Source(name, text.rstrip(), suffix)
    if "\0" in text:
        raise source.error(source.line_at(text.index("\0")), "this is not a text file")
    if not source.text:
        raise source.error(1, "the file is empty")
    if not (encoding or used.lower().startswith(("ascii", "utf"))):
        source.remark(f"decoded as {used}, which --encoding overrides")
    return source


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        return _within_limit(file)


def _within_limit(file: IO[bytes]) -> bytes:
    data, most = io.BytesIO(), limits.MAX_FILE_BYTES
    while block := file.read(2**20):  # one read of the limit would allocate all of it
        data.write(block)
        if data.tell() > most:
            raise InputError(f"the limit for a file is {most >> 20} MB, packed or not")
    return data.getvalue()


def _unpacked(data: bytes) -> tuple[str, bytes]:
    """The name of an archive's one file, if it is an archive, and the content. A workbook stays."""
    name, data = "", _decompressed(data)
    if data.startswith(_ZIP):
        require_at_most(data.count(_ZIP_MEMBER), limits.MAX_ARCHIVE_MEMBERS, "files in an archive")
        archive = ZipFile(io.BytesIO(data))
        if "[Content_Types].xml" in archive.namelist():
            return name, data
        name = _data_file([each.filename for each in archive.infolist() if not each.is_dir()])
        data = _decompressed(_within_limit(archive.open(name)))
    elif data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
        from tarfile import TarFile

        tar: Any = TarFile(fileobj=io.BytesIO(data))
        members = list(islice(tar, limits.MAX_ARCHIVE_MEMBERS + 1))
        require_at_most(len(members), limits.MAX_ARCHIVE_MEMBERS, "or more files in an archive")
        name = _data_file([each.name for each in members if each.isfile()])
        data = _decompressed(_within_limit(tar.extractfile(name)))
    for mark, kind in _NOT_READ.items():
        if data.startswith(mark):
            raise InputError(f"this is {kind}")
    return name, data


def _decompressed(data: bytes) -> bytes:
    for mark, module in _COMPRESSORS.items():
        if re.match(mark, data):
            return _within_limit(import_module(module).open(io.BytesIO(data)))
    return data


def _data_file(names: list[str]) -> str:
    wanted = [name for name in names if not _PACKAGING.match(PurePath(name).name)] or names
    if len(wanted) != 1:
        raise InputError(f"the archive holds {listing(wanted) or 'no file'}; unpack it first")
    return wanted[0]


def _sheets(name: str, data: bytes) -> list[Source]:
    """Each visible sheet as tab-separated text, but for notes beside sheets of numbers."""
    from openpyxl import load_workbook

    size = sum(member.file_size for member in ZipFile(io.BytesIO(data)).infolist())
    require_at_most(size, limits.MAX_WORKBOOK_BYTES, "bytes in an unpacked workbook")
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = load_workbook(io.BytesIO(data), read_only=True)
        visible = [sheet for sheet in formulas.worksheets if sheet.sheet_state == "visible"]
        texts, room = {}, MAX_CELLS
        for sheet in visible:
            texts[sheet.title] = text = _sheet_text(sheet, values[sheet.title], room)
            room -= len(text)
    filled = {title: text for title, text in texts.items() if text.strip()}
    filled = {title: text for title, text in filled.items() if _BOARD_CELL.search(text)} or filled
    if not filled:
        raise InputError("the workbook is empty")
    return [
        Source(name if len(filled) == 1 else f"{name}[{title}]", text.rstrip(), ".tsv")
        for title, text in filled.items()
    ]


def _sheet_text(formulas: Any, values: Any, room: int) -> str:
    """`room` is in characters. pandas would read a formula that was never computed as a gap."""
    for sheet in (formulas, values):
        sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    lines = []
    computed = enumerate(values.iter_rows(values_only=True))  # read only as far as a formula
    for number, row in enumerate(formulas.iter_rows(values_only=True)):
        if any(str(cell).startswith("=") for cell in row):
            results = next(cells for place, cells in computed if place == number)
            row = [old if new is None else new for old, new in zip(row, results, strict=True)]
        cells = ["" if cell is None else str(cell) for cell in row]
        room -= sum(map(len, cells)) + len(cells) + 1
        if room < 0:
            raise InputError(f"too large a workbook: the limit is {MAX_CELLS:,} characters")
        lines.append("\t".join(" ".join(cell.replace('"', "'").split()) for cell in cells))
    return "\n".join(lines)
