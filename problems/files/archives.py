"""The one file inside a compressed file or an archive."""

import io
import re
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from problems.errors import InputError, listing
from problems.limits import MAX_FILE_BYTES

_COMPRESSORS = {rb"\x1f\x8b": "gzip", rb"BZh[1-9]1AY&SY": "bz2", rb"\xfd7zXZ\0": "lzma"}
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz)$", re.I)
_UNREAD = {b"\x28\xb5\x2f\xfd": "Zstandard", b"7z\xbc\xaf\x27\x1c": "7-Zip", b"Rar!\x1a": "RAR"}
# What collections and file managers pack beside the data. KONECT adds `meta.` and `ent.` files.
_PACKAGING = re.compile(r"\.|(readme|licen[cs]e)\b|(meta|ent)\.", re.I)
ZIP = b"PK\x03\x04"


class Content(NamedTuple):
    filename: str
    data: bytes
    is_member: bool = False


def unpacked(filename: str, data: bytes) -> Content:
    """The content, known by its first bytes and not by its name. A workbook stays as it is."""
    for mark, kind in _UNREAD.items():
        if data.startswith(mark):
            raise InputError(f"this is a {kind} file; unpack it, or use gzip, bzip2, xz or zip")
    try:
        content = Content(filename, _decompressed(data))
        if content.data.startswith(ZIP):
            content = _zip_member(content)
        elif content.data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in content.data[:257]:
            content = _tar_member(content)
        if content.is_member:
            content = content._replace(data=_decompressed(content.data))
    except InputError:
        raise
    except Exception as error:  # each library has its own kinds for a damaged file
        raise InputError(f"not a readable archive or workbook ({error})") from None
    return content._replace(filename=_COMPRESSED_SUFFIX.sub("", content.filename))


def _decompressed(data: bytes) -> bytes:
    from importlib import import_module

    for mark, module in _COMPRESSORS.items():
        if re.match(mark, data):
            return _within_limit(import_module(module).open(io.BytesIO(data)))
    return data


def _zip_member(content: Content) -> Content:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(content.data)) as archive:
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        if "[Content_Types].xml" in names:
            return content
        name = _only_data(names)
        return Content(name, _within_limit(archive.open(name)), is_member=True)


def _tar_member(content: Content) -> Content:
    import tarfile

    with tarfile.open(fileobj=io.BytesIO(content.data), mode="r:") as archive:
        name = _only_data([member.name for member in archive if member.isfile()])
        file = archive.extractfile(name)
        assert file is not None
        return Content(name, _within_limit(file), is_member=True)


def _only_data(names: list[str]) -> str:
    wanted = [name for name in names if not _PACKAGING.match(PurePosixPath(name).name)] or names
    if not wanted:
        raise InputError("the archive holds no file")
    if len(wanted) > 1:
        raise InputError(f"the archive holds {listing(wanted)}; unpack it and name one of them")
    return wanted[0]


def _within_limit(file: IO[bytes]) -> bytes:
    with file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"unpacked, it passes the limit for a file, {MAX_FILE_BYTES // 2**20} MB")
    return data
