"""Writing files without losing any of the user's.

An input is never replaced. Another file is replaced only if it is our own earlier output, unedited,
or with `--force`. We know our output by its digest, which is kept in the user's cache folder.
"""

import os
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path

from problems import InputError


@dataclass(frozen=True)
class Output:
    """Call `require` before the work, so that a refusal costs none, and `write` after it."""

    inputs: Collection[str | Path] = ()  # a name that is no file is harmless; "-" is stdin
    force: bool = False

    def require(self, *paths: Path) -> None:
        """Raises InputError unless each of them may be written."""
        ours = _digests_written()
        for path in paths:
            if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a very long name)
                raise InputError(f"cannot write {path}: it is a folder")
            nearest = next(filter(os.path.exists, [path, *path.absolute().parents]))
            if nearest != path and not nearest.is_dir():
                raise InputError(f"cannot write {path}: {nearest} is not a folder")
            if not os.access(nearest, os.W_OK):
                raise InputError(f"cannot write {path}: Permission denied")
            if nearest != path or not path.is_file():  # a device or a pipe has nothing to lose
                continue
            if any(_is_same_file(path, each) for each in self.inputs):
                raise InputError(f"{path} is an input of this command; choose another name")
            if path.resolve().suffix == ".py":  # a plug-in may import it from anywhere
                raise InputError(f"{path} is Python code, which is never replaced")
            if not self.force and path.stat().st_size and _digest_of(path) not in ours:
                raise InputError(
                    f"{path} exists, and is not a file as solvetwice wrote it here; "
                    "choose another name, or replace it with --force"
                )

    def write(self, files: Mapping[Path, str | bytes]) -> None:
        """None is written if one may not be. Missing folders are made."""
        contents = {
            path: each.encode(errors="backslashreplace") if isinstance(each, str) else each
            for path, each in files.items()
        }
        changed = {path: each for path, each in contents.items() if not _holds(path, each)}
        self.require(*changed)
        _record([sha256(each).hexdigest() for each in contents.values()])
        for path, content in changed.items():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from None


def is_ours(path: Path) -> bool:
    """Whether it is a file just as we wrote it, which may therefore be deleted."""
    return path.is_file() and _digest_of(path) in _digests_written()


def _holds(path: Path, content: bytes) -> bool:
    with suppress(OSError):
        return path.is_file() and path.read_bytes() == content
    return False


def _is_same_file(path: Path, other: str | Path) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(path.stat(), os.fstat(0) if other == "-" else Path(other).stat())
    return False


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _ledgers() -> list[Path]:
    """The second is for an account whose home cannot be written, as in many containers."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    spare = Path(tempfile.gettempdir(), f"solvetwice-{os.getuid()}")
    return [Path(cache, "solvetwice", "written"), spare / "written"]


def _digests_written() -> set[str]:
    digests: set[str] = set()
    for ledger in _ledgers():
        with suppress(OSError):
            if ledger.stat().st_uid == os.getuid():
                digests.update(ledger.read_text(errors="replace").split())
    return digests


def _record(digests: list[str]) -> None:
    new = set(digests) - _digests_written()
    for ledger in _ledgers():
        with suppress(OSError):
            ledger.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if ledger.parent.stat().st_uid == os.getuid():
                with ledger.open("a") as file:
                    file.writelines(f"{digest}\n" for digest in new)
                return
