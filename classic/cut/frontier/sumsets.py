"""The sets of sums of one layer, one for each column and state, as bits in a shared ring of words.

Sum s is bit s % 64 of word s // 64. A set has only the words that its window touches, and a zero
word on either side for shifts to read. Columns are written from the last to the first, so a new
layer can overwrite the one below as it goes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classic.connectivity import DEAD
from classic.cut.frontier.pairs import Pair
from classic.cut.frontier.windows import FIRST, LAST
from classic.jit import inline, kernel

Span = tuple[int, int, int]  # a set's first word, the word after its last, its start in the ring

_LOG_BITS, _LAST_BIT = 6, 63  # s >> _LOG_BITS is s // 64, and s & _LAST_BIT is s % 64
_GUARDS = 2
_ZEROS = 1024  # words after the ring, which stand for those outside a window


def new_ring(capacity: int) -> np.ndarray:
    """A ring whose first set, that of the diagram's end, has the sum 0."""
    ring = np.empty(capacity + 1 + _ZEROS, np.uint64)
    ring[capacity:] = 0
    ring[:3] = 0, 1, 0
    return ring


class SumSets(NamedTuple):
    windows: np.ndarray
    starts: np.ndarray  # of each set in the ring
    ring: np.ndarray

    def holds(self, left: int, state: int, total: int) -> bool:
        if state == DEAD or not 0 <= left < len(self.windows):
            return False
        first, last = self.windows[left, state].tolist()
        at = self.starts[left, state] + (total >> _LOG_BITS) - (first >> _LOG_BITS)
        return first <= total <= last and bool((int(self.ring[at]) >> (total & _LAST_BIT)) & 1)

    def entries(self, state: int) -> Iterator[tuple[int, int]]:
        """Each of the state's columns that has a sum within its window, with its least such sum."""
        for left, (first, last) in enumerate(self.windows[:, state].tolist()):
            if first <= last:
                length = (last >> _LOG_BITS) - (first >> _LOG_BITS) + 1
                words = self.ring[self.starts[left, state] :][:length].astype("<u8")
                bits = int.from_bytes(words.tobytes(), "little") >> (first & _LAST_BIT)
                lowest_bit = (bits & -bits).bit_length() - 1
                if bits and first + lowest_bit <= last:
                    yield left, first + lowest_bit


@kernel
def column_words(windows: np.ndarray) -> np.ndarray:
    sizes = np.zeros(len(windows), np.int64)
    for left in range(len(windows)):
        for state in range(windows.shape[1]):
            words = _words(windows, left, state)
            if words:
                sizes[left] += words + _GUARDS
    return sizes


@kernel
def lay_out(windows: np.ndarray, written: int, capacity: int) -> tuple[np.ndarray, int]:
    """Where a layer's sets start in a ring of `capacity` words, and the words written by then."""
    starts = np.empty(windows.shape[:2], np.int64)
    at = written % capacity
    for left in range(len(windows) - 1, -1, -1):
        for state in range(windows.shape[1]):
            words = _words(windows, left, state)
            size = words + _GUARDS if words else 0
            if at + size > capacity:
                written, at = written + capacity - at, 0
            starts[left, state] = at + 1
            written, at = written + size, at + size
    return starts, written


@kernel
def fill(pair: Pair, below: SumSets, layer: SumSets) -> None:
    """A state's sums are those of its children, each raised by what its choice adds."""
    children, taken, added = pair
    windows, starts, ring = layer
    theirs, places, _ = below
    bits = (added[1] & _LAST_BIT, added[2] & _LAST_BIT, added[3] & _LAST_BIT)
    for left in range(len(windows) - 1, -1, -1):
        for state in range(len(children)):
            words = _words(windows, left, state)
            if words:
                first, start = windows[left, state, FIRST] >> _LOG_BITS, starts[left, state]
                sources = (
                    _raised(theirs, places, left - taken[0], children[state, 0], added[0]),
                    _raised(theirs, places, left - taken[1], children[state, 1], added[1]),
                    _raised(theirs, places, left - taken[2], children[state, 2], added[2]),
                    _raised(theirs, places, left - taken[3], children[state, 3], added[3]),
                )
                ring[start - 1] = ring[start + words] = 0
                _unite(ring, (first, first + words, start), sources, bits)


@inline
def _words(windows: np.ndarray, left: int, state: int) -> int:
    first, last = windows[left, state, FIRST], windows[left, state, LAST]
    return (last >> _LOG_BITS) - (first >> _LOG_BITS) + 1 if first <= last else 0


@kernel
def _raised(windows: np.ndarray, starts: np.ndarray, left: int, state: int, added: int) -> Span:
    """A set moved up by the whole words in `added`, with one more for the bits to spill into."""
    if state == DEAD or not 0 <= left < len(windows):
        return 0, 0, 0
    first = (windows[left, state, FIRST] >> _LOG_BITS) + (added >> _LOG_BITS)
    words = _words(windows, left, state)
    return first, first + (words + 1 if words else 0), starts[left, state]


@inline
def _unite(ring: np.ndarray, target: Span, sources: tuple, bits: tuple) -> None:
    """Write the union of four sets, the last three moved up by their `bits`, in a single pass."""
    zeros, word = len(ring) - _ZEROS, target[0]
    while word < target[1]:
        into, end = _stretch(target, word, word + _ZEROS, zeros)
        a, end = _stretch(sources[0], word, end, zeros)
        b, end = _stretch(sources[1], word, end, zeros)
        c, end = _stretch(sources[2], word, end, zeros)
        d, end = _stretch(sources[3], word, end, zeros)
        for i in range(np.uint64(end - word)):  # unsigned indices let the compiler vectorise
            ring[into + i] = (
                ring[a + i]
                | _shifted(ring, b + i, bits[0])
                | _shifted(ring, c + i, bits[1])
                | _shifted(ring, d + i, bits[2])
            )
        word = end


@kernel
def _shifted(ring: np.ndarray, at: np.uint64, by: int) -> np.uint64:
    one, bits = np.uint64(1), np.uint64(by)
    # In two steps, because one shift by 64 is undefined.
    carried = (ring[at - one] >> one) >> (np.uint64(_LAST_BIT) - bits)
    return (ring[at] << bits) | carried


@kernel
def _stretch(span: Span, word: int, end: int, zeros: int) -> tuple[np.uint64, int]:
    """Where a set is read from `word` on, and how far before `end` that holds."""
    first, last, start = span
    if word < first:
        return np.uint64(zeros), min(end, first)
    if word < last:
        return np.uint64(start + word - first), min(end, last)
    return np.uint64(zeros), end
