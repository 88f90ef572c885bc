"""The sets of sums of one layer, one for each column and state, as bits in a shared ring of words.

Sum s is bit s % 64 of word s // 64, and a set has only the words that its window touches. Columns
are written from the last to the first, so a new layer can overwrite the one below as it goes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classic.cut.frontier.states import DEAD
from classic.cut.frontier.windows import FIRST, LAST
from classic.cut.sums import IN, OUT
from classic.jit import inline, kernel

Span = tuple[int, int, int]  # a set's first word, the word after its last, its start in the ring

_ZEROS = 1024  # words after the ring, which stand for those outside a window


def new_ring(room: int) -> np.ndarray:
    ring = np.empty(room + _ZEROS, np.uint64)
    ring[room:] = 0
    return ring


class SumSets(NamedTuple):
    windows: np.ndarray
    starts: np.ndarray  # of each set in the ring
    ring: np.ndarray

    def holds(self, left: int, state: int, total: int) -> bool:
        if state == DEAD or left >= len(self.windows):
            return False
        first, last = self.windows[left, state].tolist()
        at = self.starts[left, state] + (total >> 6) - (first >> 6)
        return first <= total <= last and bool(int(self.ring[at]) >> (total & 63) & 1)

    def entries(self, state: int) -> Iterator[tuple[int, int]]:
        """Each of the state's columns that has a sum within its window, with its least such sum."""
        for left, (first, last) in enumerate(self.windows[:, state].tolist()):
            if first <= last:
                words = self.ring[self.starts[left, state] :][: (last >> 6) - (first >> 6) + 1]
                bits = int.from_bytes(words.astype("<u8").tobytes(), "little") >> (first & 63)
                if bits and (total := first + (bits & -bits).bit_length() - 1) <= last:
                    yield left, total


@kernel
def column_words(windows: np.ndarray) -> np.ndarray:
    sizes = np.zeros(len(windows), np.int64)
    for left in range(len(windows)):
        for state in range(windows.shape[1]):
            sizes[left] += _words(windows, left, state)
    return sizes


@kernel
def lay_out(windows: np.ndarray, written: int, room: int) -> tuple[np.ndarray, int]:
    """Where a layer's sets start in a ring of `room` words, and the words written by then."""
    starts = np.empty(windows.shape[:2], np.int64)
    at = written % room
    for left in range(len(windows) - 1, -1, -1):
        for state in range(windows.shape[1]):
            size = _words(windows, left, state)
            if at + size > room:
                written, at = written + room - at, 0
            starts[left, state] = at
            written, at = written + size, at + size
    return starts, written


@kernel
def fill(children: np.ndarray, value: int, step: int, below: SumSets, layer: SumSets) -> None:
    """A state's sums are those of its child OUT, and those of its child IN plus `value`."""
    windows, starts, ring = layer
    their_windows, their_starts, _ = below
    for left in range(len(windows) - 1, -1, -1):
        for state in range(len(children)):
            if windows[left, state, FIRST] <= windows[left, state, LAST]:
                _unite(
                    ring,
                    _span(windows, starts, left, state, 0),
                    _span(their_windows, their_starts, left, children[state, OUT], 0),
                    _span(
                        their_windows, their_starts, left - step, children[state, IN], value >> 6
                    ),
                    np.uint64(value & 63),
                )


@inline
def _words(windows: np.ndarray, left: int, state: int) -> int:
    first, last = windows[left, state, FIRST], windows[left, state, LAST]
    return (last >> 6) - (first >> 6) + 1 if first <= last else 0


@inline
def _span(windows: np.ndarray, starts: np.ndarray, left: int, state: int, moved: int) -> Span:
    """A set, moved up by whole words."""
    if state == DEAD or not 0 <= left < len(windows):
        return 0, 0, 0
    first = (windows[left, state, FIRST] >> 6) + moved
    return first, first + _words(windows, left, state), starts[left, state]


@inline
def _unite(ring: np.ndarray, target: Span, plain: Span, raised: Span, bits: np.uint64) -> None:
    """`target = plain | raised << bits`. Memory is the bottleneck, so each word is written once."""
    carried = (raised[0] + 1, raised[1] + 1, raised[2])
    zeros, one, rest = len(ring) - _ZEROS, np.uint64(1), np.uint64(63) - bits
    word = target[0]
    while word < target[1]:
        into, end = _stretch(target, word, word + _ZEROS, zeros)
        a, end = _stretch(plain, word, end, zeros)
        b, end = _stretch(raised, word, end, zeros)
        c, end = _stretch(carried, word, end, zeros)
        for i in range(np.uint64(end - word)):  # unsigned indices let the compiler vectorise
            ring[into + i] = ring[a + i] | ring[b + i] << bits | ring[c + i] >> one >> rest
        word = end


@kernel
def _stretch(span: Span, word: int, end: int, zeros: int) -> tuple[np.uint64, int]:
    """Where a set is read from `word` on, and how far before `end` that holds."""
    first, last, start = span
    if word < first:
        return np.uint64(zeros), min(end, first)
    if word < last:
        return np.uint64(start + word - first), min(end, last)
    return np.uint64(zeros), end
