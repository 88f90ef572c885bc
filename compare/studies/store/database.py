"""Opening the store's file without harm: whose it is, who else writes it, and what can fail."""

import errno
import fcntl
import json
import os
import re
import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from compare.studies.store import schema
from problems import InputError

PathLike = str | os.PathLike[str]
_HEADER = struct.Struct(">16s44xi4xi")  # SQLite's mark, user_version, application_id
_BUSY_SECONDS = 60.0
_DRAFT = "-solvetwice-draft"
# File systems that other machines may share. Any "fuse.NAME" is taken for one too.
_NETWORK = re.compile(
    r"nfs\d?|cifs|smb\w*|afs|afpfs|webdav|davfs|9p|virtiofs|vboxsf|drvfs|lustre|gpfs|beegfs|ceph"
    r"|glusterfs|panfs|pvfs2|wekafs|gfs2|ocfs2|fuse(\..*)?|macfuse"
)
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP)
_LOCK_OR_LOG_FAILED = re.compile(r"SQLITE_(PROTOCOL|IOERR_(\w*LOCK|SHMOPEN|SHMMAP))")
_USE_LOCAL_DISK = "Keep the store on a local disk, and copy it when the bench has ended"
_being_written: set[Path] = set()


@contextmanager
def reading(path: PathLike) -> Iterator[sqlite3.Connection]:
    """One consistent view of the store, even while a bench is writing it."""
    with _explained(path, "read"):
        file = Path(path).resolve()
        # Closing any descriptor of a file drops this process's SQLite locks on it.
        if file not in _being_written:
            _require_ours(file, path)
        connect = _snapshot if _on_network(file) else _connected
        with closing(connect(file, path)) as connection:
            connection.executescript("PRAGMA query_only = ON; BEGIN")
            yield connection


@contextmanager
def writing(path: PathLike, force: bool = False) -> Iterator[sqlite3.Connection]:
    """The store, made if missing, for this caller alone. `force` replaces a foreign file.

    A write-ahead log makes a commit cheap and safe from a killed process. It is folded back in
    at the end, so that a finished store is one file, which can be copied or made read-only.
    The log needs memory that all its users share, so a network file system gets a rollback journal.
    """
    file = Path(path).resolve()
    with _explained(path, "write"), _locked(file, path):
        if (
            not file.exists()
            or (file.is_file() and not file.stat().st_size)
            or (force and file.is_file() and _version_of(file) is None)
        ):
            _create(file)
        _require_ours(file, path)
        with closing(_connected(file, path)) as connection:
            mode, sync = ("DELETE", "FULL") if _on_network(file) else ("WAL", "NORMAL")
            connection.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA synchronous = {sync}")
            _being_written.add(file)
            try:
                yield connection
            finally:
                _being_written.discard(file)
                with suppress(sqlite3.Error):  # with a reader or a full disk, the log just stays
                    connection.rollback()
                    connection.executescript(
                        "PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE"
                    )


def _connected(file: Path, path: PathLike) -> sqlite3.Connection:
    # Even a reader may have to finish what a killed writer left; SQLite falls back to read-only.
    connection = sqlite3.connect(f"{file.as_uri()}?mode=rw", timeout=_BUSY_SECONDS, uri=True)
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        _require_version(connection.execute("PRAGMA user_version").fetchone()[0], path)
    except BaseException:
        connection.close()
        raise
    return connection


def _snapshot(file: Path, path: PathLike) -> sqlite3.Connection:
    """A temporary copy. Without the log, a reader of the store itself would hold up the bench."""
    if _sibling(file, "-wal").exists():
        raise InputError(
            f"cannot read {path}: it has a write-ahead log, which does not work on a network file "
            f"system. Run its bench again, or copy it and {path}-wal to a local disk"
        )
    with closing(_connected(file, path)) as connection:
        # `backup` would wait for a lock without end, so take the lock first.
        connection.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        copy = sqlite3.connect("")
        copy.execute("PRAGMA trusted_schema = OFF")
        connection.backup(copy)
    return copy


def _on_network(file: Path) -> bool:
    kinds = {}
    with suppress(OSError):
        kinds = {Path(m.mountpoint): m.fstype for m in psutil.disk_partitions(all=True)}
    kind = next((kinds[place] for place in (file, *file.parents) if place in kinds), "")
    return _NETWORK.fullmatch(kind) is not None


def _require_ours(file: Path, path: PathLike) -> None:
    if file.exists() and not file.is_file():
        raise InputError(f"{path} is not a file, so it cannot be a store")
    if (version := _version_of(file)) is None:
        raise InputError(f"{path} is not a solvetwice database; it has been left as it is")
    _require_version(version, path)


def _version_of(file: Path) -> int | None:
    """By the header alone, since SQLite may change a database just by opening it."""
    mark, version, application = _HEADER.unpack(_start_of(file, _HEADER.size).ljust(_HEADER.size))
    return version if (mark, application) == (b"SQLite format 3\0", schema.APPLICATION_ID) else None


def _start_of(file: Path, size: int) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def _require_no_namesakes(file: Path) -> None:
    """These files beside a store are overwritten and deleted, so none may be the user's text."""
    for other in (_sibling(file, suffix) for suffix in ("-lock", "-journal", "-wal")):
        if other.is_file() and (start := _start_of(other, 64)) and b"\0" not in start:
            raise InputError(f"a store of this name would replace {other.name}; choose another")


def _require_version(version: int, path: PathLike) -> None:
    if version > schema.VERSION:
        raise InputError(
            f"{path} is from a newer version of solvetwice (format {version}, and this one knows "
            f"{schema.VERSION}); upgrade to use it"
        )


def _create(file: Path) -> None:
    """Made whole under another name, so that no kill leaves half a store."""
    draft = _sibling(file, _DRAFT)
    # A log that outlived a deleted store would be replayed into the new one.
    for leftover in (_DRAFT, f"{_DRAFT}-journal", "-journal", "-wal", "-shm"):
        _sibling(file, leftover).unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(f"BEGIN; {schema.TABLES} COMMIT;")
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _locked(file: Path, path: PathLike) -> Iterator[None]:
    """The kernel frees the lock of a killed process, so a file left behind stops nobody."""
    _require_no_namesakes(file)
    name = _sibling(file, "-lock")
    while True:
        with name.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"{path} is in use by another bench; wait for it, or choose another file"
                ) from None
            except OSError as error:
                if error.errno not in _NO_LOCKS:
                    raise OSError(error.errno, error.strerror, str(name)) from None
                name.unlink(missing_ok=True)
                raise InputError(
                    f"cannot write {path}: its file system has no locks, as happens on a network "
                    f"file system. {_USE_LOCAL_DISK}"
                ) from None
            if _is_named(lock.fileno(), name):  # or else its last holder has just removed it
                try:
                    yield
                finally:
                    name.unlink(missing_ok=True)
                return


def _is_named(descriptor: int, name: Path) -> bool:
    """The count of links would not tell: NFS only renames a removed file that is still open."""
    try:
        return os.path.samestat(os.fstat(descriptor), name.stat())
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ESTALE):
            return False
        raise


@contextmanager
def _explained(path: PathLike, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not str(error.filename).startswith(str(Path(path).resolve())):
            raise
        raise InputError(f"cannot {verb} {path}: {error.strerror}") from None
    except (sqlite3.Error, zlib.error, json.JSONDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if _LOCK_OR_LOG_FAILED.fullmatch(getattr(error, "sqlite_errorname", "")):
            raise InputError(
                f"cannot {verb} {path}: SQLite's locks or shared memory do not work there, as "
                f"happens on a network file system ({error}). {_USE_LOCAL_DISK}"
            ) from None
        if code != sqlite3.SQLITE_FULL and _on_network(Path(path).resolve()):
            raise InputError(
                f"cannot {verb} {path}: {error}. It is on a network file system, which may be "
                "the cause; try a copy on a local disk"
            ) from None
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise InputError(
                f"cannot {verb} {path}: the disk is full or failing ({error}). The runs stored so "
                "far are safe; make room, and the same command goes on from there"
            ) from None
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_BUSY):
            raise InputError(f"cannot {verb} {path}: {error}") from None
        raise InputError(f"{path} is damaged: {error}") from None


def _sibling(file: Path, suffix: str) -> Path:
    return file.with_name(file.name + suffix)
