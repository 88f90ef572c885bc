"""A worker's dealings with the operating system: its life, its children and its memory."""

import _thread
import contextlib
import ctypes
import fcntl
import gc
import os
import resource
import signal
import sys
import threading
import time
from typing import Literal

import psutil

from problems.contract.budget import own_file

_ON_LINUX = sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36
_MOST_LEFT = 64
_SAMPLE_SECONDS = 0.005


def die_with_parent(lifeline: int) -> None:
    """End this process group when the parent's end of the pipe closes, however that happens."""

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, name="solvetwice lifeline", daemon=True).start()
    if _ON_LINUX:
        # The thread cannot run while native code holds the GIL, so let the kernel do it too.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans become ours


def kill_descendants(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.Error):
        for child in process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()


def adopt(folder: str, environment: dict[str, str]) -> None:
    """A worker outlives changes to its caller's folder and environment; users' code sees them."""
    os.chdir(folder)
    if os.environ != environment:
        os.environ.clear()
        os.environ.update(environment)


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def reset_peak_memory() -> bool:
    """Whether `peak_memory` now measures from here. If not, the supervisor's samples serve."""
    try:
        os.write(own_file("clear_refs", os.O_WRONLY), b"5")
    except OSError:
        return False
    return True


def peak_memory() -> int:
    status = os.pread(own_file("status"), 2**16, 0)
    return int(status.partition(b"VmHWM:")[2].split(None, 1)[0]) * 1024


def release_memory() -> None:
    """Hand freed memory back, or the next run would reuse it without being charged for it."""
    gc.collect()
    with contextlib.suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)


def leftovers(may_stay: bool) -> Literal["clean", "occupied", "worn out"]:
    """Threads and processes that outlast a run must take no time from the next one.

    A plug-in may keep an idle pool for its next run. All else is ended, or ends the worker.
    """
    if not may_stay:
        _end_children()
        return "clean"
    ours = sum(thread.name.startswith("solvetwice") for thread in threading.enumerate())
    if _thread._count() <= ours and not _has_children():
        return "clean"
    children = psutil.Process().children(recursive=True)
    if len(children) + _thread._count() > _MOST_LEFT:
        return "worn out"
    return "worn out" if all(_is_busy(children) for _ in range(4)) else "occupied"


def _has_children() -> bool:
    if not hasattr(os, "waitid"):
        return bool(psutil.Process().children())
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _is_busy(children: list[psutil.Process]) -> bool:
    before = time.process_time()
    time.sleep(_SAMPLE_SECONDS)
    for child in children:
        with contextlib.suppress(psutil.Error):
            if child.status() == psutil.STATUS_RUNNING:
                return True
    return time.process_time() - before > _SAMPLE_SECONDS / 5


def _end_children() -> None:
    """Kill and reap whatever a run has left behind."""
    with contextlib.suppress(ChildProcessError):
        for _ in range(1000):
            if os.waitpid(-1, os.WNOHANG) == (0, 0):
                kill_descendants(psutil.Process())
                time.sleep(0.001)
