"""The worker process: take a job, answer it, wait for the next."""

import contextlib
import faulthandler
import os
import signal
import sys
from importlib import import_module

from compare.workers import system


def main(channel_fd: int, lifeline_fd: int, dump_fd: int, status_fd: int, preloads: int) -> None:
    system.die_with_parent(lifeline_fd)
    for descriptor in (channel_fd, lifeline_fd, dump_fd, status_fd):
        os.set_inheritable(descriptor, False)
    faulthandler.enable(dump_fd)
    faulthandler.register(signal.SIGUSR1, dump_fd)
    sys.stdout = sys.stderr  # descriptor 1 is already the parent's standard error

    from compare.workers import wire
    from compare.workers.launching import LOG_VARIABLE
    from compare.workers.performer import Performer
    from compare.workers.status import Status
    from problems import InputError

    if preloads:
        with contextlib.suppress(ImportError):  # it is raised again where it can be reported
            import_module("numba")
    if log := os.environ.get(LOG_VARIABLE):
        os.truncate(log, 0)  # starting a worker is no part of any method
    channel = wire.Channel(channel_fd)
    performer = Performer(channel, Status.in_file(status_fd))
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            try:
                performer.perform(channel.receive())
            except (InputError, ImportError) as error:
                channel.tell(wire.Refused(str(error)))
