"""What passes between the supervisor and a worker, and how."""

import pickle
import socket
import struct
import threading
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from compare.methods.plugins.pickling import dumps
from compare.runs import Run

_HEADER, _LENGTH = struct.Struct("!QQ"), struct.Struct("!Q")


class Listed(NamedTuple):
    """One solution of a list. The worker then waits for any message, which asks for the next."""

    packed: Any


class Incumbent(NamedTuple):
    """A solution to fall back on, should the method not return."""

    packed: Any


class Done(NamedTuple):
    run: Run
    product: Any  # of a job that gives something other than a run
    state: Literal["clean", "occupied", "worn out"]  # occupied: by a plug-in's threads or children


class Refused(NamedTuple):
    """Comes instead of `Done`, with the message of an InputError."""

    reason: str


class Channel:
    """A worker's end of its socket."""

    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._sending = threading.Lock()  # a method may hand in solutions from several threads

    def tell(self, message: Any) -> None:
        arrays: list[pickle.PickleBuffer] = []
        with self._sending:
            send(self._socket, dumps(message, arrays=arrays), arrays)

    def receive(self) -> Any:
        return receive(self._socket)


def send(
    channel: socket.socket, pickled: bytes, arrays: Sequence[pickle.PickleBuffer] = ()
) -> None:
    """`arrays` were left out of the pickle, so that neither end holds a large witness twice."""
    header = _HEADER.pack(len(pickled), len(arrays))
    if len(pickled) < 2**16:
        channel.sendall(header + pickled)
    else:
        channel.sendall(header)
        channel.sendall(pickled)
    for array in arrays:
        channel.sendall(_LENGTH.pack(array.raw().nbytes))
        channel.sendall(array.raw())


def receive(channel: socket.socket) -> Any:
    """The next message; raises EOFError if the other side has gone."""
    length, count = _HEADER.unpack(_exactly(channel, _HEADER.size))
    pickled = _exactly(channel, length)
    lengths = (_LENGTH.unpack(_exactly(channel, _LENGTH.size))[0] for _ in range(count))
    return pickle.loads(pickled, buffers=[_exactly(channel, each) for each in lengths])


def _exactly(channel: socket.socket, length: int) -> bytearray:
    data = bytearray(length)
    view = memoryview(data)
    while view:
        received = channel.recv_into(view)
        if not received:
            raise EOFError
        view = view[received:]
    return data
