"""A run's journey to a Dask worker, which shares no disk, and what happens to it there."""

import functools
import os
import pickle
import shutil
import threading
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from compare.methods.plugins.imports import temporary_copy
from compare.methods.plugins.pickling import dumps
from compare.methods.specs import Command
from compare.studies.plan.planning import PlannedRun
from compare.studies.plan.software import versions
from compare.studies.run import local
from compare.workers import pool
from compare.workers.cores import usable_cores
from problems import InputError
from problems.schema import plain

Files = tuple[tuple[int, bytes], ...]  # (position among a command's words, content)

_lock = threading.Lock()
_stopped: defaultdict[str, threading.Event] = defaultdict(threading.Event)  # by study
_cores = functools.cache(local.Cores)
_is_file = os.path.isfile  # unlike Path's, it takes a word that is too long to be a name


def parcel(task: PlannedRun) -> bytes:
    """The job carries its instance and its plug-in; a command's own files are added here."""
    spec = task.job.spec
    files = _files_of(spec) if isinstance(spec, Command) else ()
    return dumps((task.job, task.setup.software, files), task.job.problem)


def perform(sent: bytes, study: str) -> bytes:
    """On a worker: the run, under the same supervisor as a local one, and the host."""
    from distributed import get_worker

    job, software, files = pickle.loads(sent)
    slots = min(get_worker().state.nthreads, usable_cores())
    host = local.description(slots)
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
    if not _is_file(words[0]):
        words[0] = shutil.which(Path(words[0]).name) or words[0]
    found = ((folder / command.words[i], content) for i, content in files)
    if folder.is_dir() and all(_is_file(path) and path.read_bytes() == c for path, c in found):
        return replace(command, words=tuple(words))
    names = {i: Path(command.words[i]).name for i, _ in files}
    copy = temporary_copy((names[i], content) for i, content in files)
    words = [str(copy / names[i]) if i in names else word for i, word in enumerate(words)]
    return replace(command, words=tuple(words), folder=str(copy))
