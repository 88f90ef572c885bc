"""A run's journey to a Dask worker, which shares no disk, and what happens to it there."""

import atexit
import functools
import pickle
import shutil
import tempfile
import threading
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from compare.methods.plugins.pickling import dumps
from compare.methods.specs import Command
from compare.runs import Run
from compare.studies.plan.planning import PlannedRun
from compare.studies.plan.software import versions
from compare.studies.run import local, machine
from compare.workers import pool
from problems import InputError
from problems.schema import plain

Files = tuple[tuple[int, bytes], ...]  # (position among a command's words, content)

_lock = threading.Lock()
_stopped: defaultdict[str, threading.Event] = defaultdict(threading.Event)  # by study


def parcel(task: PlannedRun) -> bytes:
    """The job carries its instance and its plug-in; a command's own files are added here."""
    spec = task.job.spec
    files = _files_of(spec) if isinstance(spec, Command) else ()
    return dumps((task.job, task.setup.software, files), task.job.problem)


def unwrapped(answer: bytes) -> tuple[Run, dict[str, Any]]:
    return pickle.loads(answer)


def perform(sent: bytes, study: str) -> bytes:
    """On a worker: the run, under the same supervisor as a local one, and the host."""
    from distributed import get_worker

    job, software, files = pickle.loads(sent)
    slots = min(get_worker().state.nthreads, machine.usable_cores())
    host = {**machine.description(), "jobs": slots}
    for name, version in versions(software).items():
        if version != software[name]:
            raise InputError(
                f"the worker on {host['name']} has {name} {version}, but the coordinator has "
                f"{software[name]}; install the same on both, or their times would be mixed"
            )
    with _lock:
        cores, stopped = _cores(slots), _stopped[study]
        if isinstance(job.spec, Command):
            job = replace(job, spec=_installed(job.spec, files))
    result = replace(local.perform(job, cores, stopped), instance=None)
    if not hasattr(result.witness, "nbytes"):  # it may be of a class that only a plug-in knows
        result = replace(result, witness=plain(result.witness))
    return pickle.dumps((result, host))


def abandon(study: str) -> None:
    """On a worker: end the study's runs. Another study's are cancelled too, and it repeats them."""
    with _lock:
        _stopped[study].set()
    pool.shutdown()


@functools.cache
def _cores(count: int) -> machine.Cores:
    return machine.Cores(count)


@functools.lru_cache(maxsize=16)
def _files_of(command: Command) -> Files:
    """Those that it names, but for a program from the PATH, which each worker has for itself."""
    paths = [Path(command.folder, word) for word in command.words]
    on_path = shutil.which(paths[0].name) == command.words[0]
    named = ((i, path) for i, path in enumerate(paths) if (i or not on_path) and _is_file(path))
    return tuple((i, path.read_bytes()) for i, path in named)


@functools.cache
def _installed(command: Command, files: Files) -> Command:
    """The command as it stands if its files are here too, or else with copies of them."""
    words, folder = list(command.words), Path(command.folder)
    if not _is_file(Path(words[0])):
        words[0] = shutil.which(Path(words[0]).name) or words[0]
    found = ((folder / command.words[i], content) for i, content in files)
    if folder.is_dir() and all(_is_file(path) and path.read_bytes() == c for path, c in found):
        return replace(command, words=tuple(words))
    copy = Path(tempfile.mkdtemp(prefix="solvetwice-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for i, content in files:
        path = copy / Path(command.words[i]).name
        path.write_bytes(content)
        path.chmod(0o700)
        words[i] = str(path)
    return replace(command, words=tuple(words), folder=str(copy))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a word too long to be a name
        return False
