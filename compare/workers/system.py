"""A worker's dealings with the operating system: its life, its children and its memory."""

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

import psutil

from problems.contract.budget import own_file

_ON_LINUX = sys.platform == "linux"
_PR_SET_CHILD_SUBREAPER = 36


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
