"""Starting a worker's process. This imports little, so one can start while the caller loads."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, NamedTuple

LOG_VARIABLE = "SOLVETWICE_INPUTS"  # names the log of a worker that is recorded
_STATUS_BYTES = 2**14  # enough for a `Status`
_BOOT = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]);"
    "import solvetwice;"  # so that no file of the user's stands in for one of our packages
    "from compare.workers.main import main; main(*map(int, sys.argv[2:]))"
)
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Launched(NamedTuple):
    popen: "subprocess.Popen[bytes]"
    channel: socket.socket
    lifeline: int
    dump: IO[bytes]  # for its stack, when it crashes or is asked
    status: IO[bytes]


_early: list[Launched] = []
os.register_at_fork(after_in_child=_early.clear)


def launch_early() -> None:
    """The first worker for the catalogue. It imports numba while it waits."""
    _early.append(_started(environment(), preloads=True))


def launch(variables: dict[str, str], is_plain: bool) -> Launched:
    """A plain worker is for the catalogue, and is not recorded."""
    return _early.pop() if is_plain and _early else _started(variables)


def _started(variables: dict[str, str], preloads: bool = False) -> Launched:
    channel, theirs = socket.socketpair()
    their_lifeline, lifeline = os.pipe()
    dump = tempfile.TemporaryFile(mode="a+b", buffering=0)  # noqa: SIM115
    status = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
    status.write(bytes(_STATUS_BYTES))
    descriptors = (theirs.fileno(), their_lifeline, dump.fileno(), status.fileno())
    search_path = json.dumps([str(Path(folder(), entry)) for entry in sys.path])
    popen = subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, search_path, *map(str, [*descriptors, int(preloads)])],
        stdin=subprocess.DEVNULL,
        stdout=2,  # standard output is for results alone
        pass_fds=descriptors,
        start_new_session=True,  # out of Ctrl-C's reach, and a group that can be killed whole
        env=variables,
        cwd=folder(),
    )
    theirs.close()
    os.close(their_lifeline)
    return Launched(popen, channel, lifeline, dump, status)


def environment() -> dict[str, str]:
    # One hash seed for all, or the order of a set would differ between a cluster and a laptop.
    return {**_ONE_THREAD, **os.environ, "PYTHONHASHSEED": "0"}


def folder() -> str:
    try:
        return str(Path.cwd())
    except FileNotFoundError:
        return os.sep
