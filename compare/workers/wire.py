"""What passes between the supervisor and a worker, and how."""

import pickle
import socket
import struct
from dataclasses import dataclass
from typing import Any, Literal

from compare.runs import Limits
from compare.specs import Spec
from problems import Problem

Task = Literal["solve", "count", "solutions", "inspect", "diagnose", "export"]
_LENGTH = struct.Struct("!Q")


@dataclass(frozen=True)
class Job:
    """`argument` is the problem for inspect, a witness for diagnose and a format for export."""

    spec: Spec
    instance: Problem | None
    limits: Limits
    task: Task = "solve"
    keep_witness: bool = True
    argument: Any = None
    world: tuple[str, dict[str, str]] | None = None  # the caller's folder and environment

    @property
    def problem(self) -> type[Problem]:
        return self.argument if self.instance is None else type(self.instance)

    def unpacked(self, witness: Any) -> Any:
        if witness is None or self.instance is None:
            return witness
        return self.instance.unpacked(witness)


# A worker answers a job with (kind, content) messages, in this order:
LOADING = "loading"  # the user's code is being imported
WARMING = "warming"  # our own libraries and kernels are; content: the method's name
STARTED = "started"  # the clock runs; content: the Run so far, resident bytes, CPU seconds
SOLUTION = "solution"  # any number, for the task `solutions`
STOPPED = "stopped"  # the method has returned, and the checker is at work
DONE = "done"  # content: the Run, and whether the worker should be replaced
REFUSED = "refused"  # at any point instead; content: the message of an InputError


def send(channel: socket.socket, pickled: bytes) -> None:
    if len(pickled) < 2**16:
        channel.sendall(_LENGTH.pack(len(pickled)) + pickled)
    else:
        channel.sendall(_LENGTH.pack(len(pickled)))
        channel.sendall(pickled)


def receive(channel: socket.socket) -> Any:
    """The next message; raises EOFError if the other side has gone."""
    (length,) = _LENGTH.unpack(_exactly(channel, _LENGTH.size))
    return pickle.loads(_exactly(channel, length))


def _exactly(channel: socket.socket, length: int) -> bytearray:
    data = bytearray(length)
    view = memoryview(data)
    while view:
        received = channel.recv_into(view)
        if not received:
            raise EOFError
        view = view[received:]
    return data
