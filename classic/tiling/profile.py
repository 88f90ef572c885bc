"""Counting by the broken profile."""

import math
from typing import NamedTuple

import numpy as np

from classic.hashing import intern, table_of
from classic.jit import inline, kernel, subroutine
from classic.sparse import Indices, Integers
from classic.tiling.obstacles import wrong_area
from classic.tiling.region import Region
from classic.turns import Steps, finish
from problems import Budget, Tiling
from problems.contract.algorithm import counter

_BITS = 62  # in a word of a state or a count, so that sums and shifts never reach the sign
_WORD = 2**_BITS - 1
_NEARLY_FULL = 2**40  # a top word below this survives one step's additions
_WORDS_A_SLICE = 2**21


class _Moves(NamedTuple):
    """A state is one long number: a bit for each cell ahead that is covered, then a field for
    each stock, with what it has left. Moves are the ways, and one that lays nothing."""

    covers: Integers  # the bits that each move sets
    stock_word: Integers
    stock_field: Integers  # the bits of the move's stock in that word
    draws: Integers  # what it takes from the stock, shifted into that field
    ahead: Integers  # the bits that stand for cells, in each word
    bits: int  # of a state, between two cells


def _warm_up() -> None:
    profile.count(Tiling.from_grid(6, 6), Budget())


@counter(supports=("polyominoes",), warm_up=_warm_up)
def profile(board: Tiling, budget: Budget) -> int:
    """Count the tilings by any pieces with a dynamic programme over the broken profile.

    Cells are covered in order along the short side. Partial tilings that cover the same cells
    ahead, and have the same pieces left, are merged and their counts added. L-trominoes on width
    w have under 2^(w+1) such states, and the time is that times the number of cells.
    """
    region = Region.of(board)
    return 0 if wrong_area(region) else finish(count_tilings(region, budget), budget)


def count_tilings(region: Region, budget: Budget) -> Steps[int]:
    total = 1
    for each in region.subproblems():
        total *= yield from _sweep(each, budget)
        if not total:
            break
    return total


def _sweep(region: Region, budget: Budget) -> Steps[int]:
    """Each row of `states` is a state and then its count, lowest word first."""
    budget.require(region.mask.size * len(region.ways))
    fits = np.zeros((region.mask.size, len(region.ways)), np.bool_)
    for i, way in enumerate(region.ways):
        fits[:, i] = region.anchors(way).ravel()
        yield 20_000 + 2 * region.mask.size
    moves, first = _encode(region)
    states = np.array([[*first, 1]], np.int64)
    for cell, present in enumerate(region.mask.ravel()):
        usable = np.flatnonzero(fits[cell]) if present else np.array([len(region.ways)])
        states = yield from _step(states, moves, usable, budget)
        if not len(states):
            return 0
        if states[:, -1].max() >= _NEARLY_FULL:
            budget.require(2 * states.nbytes)
            states = np.pad(states, ((0, 0), (0, 1)))
    return sum(word << (_BITS * i) for i, word in enumerate(states[0, len(first) :].tolist()))


def _encode(region: Region) -> tuple[_Moves, list[int]]:
    """The moves and the first state. A single stock needs no field: it cannot run out."""
    width = region.mask.shape[1]
    steps = [(way.offsets @ (width, 1)).tolist() for way in region.ways]
    covers = [sum(1 << step for step in each if step >= 0) for each in steps]
    span = end = max([1, *covers]).bit_length()
    first, stocks = 0, [(0, 0, 0)] * len(region.ways)
    for stock, supply in enumerate(region.supply.tolist() if region.counted else ()):
        sizes = {i: len(way.offsets) for i, way in enumerate(region.ways) if way.stock == stock}
        unit = math.gcd(supply, *sizes.values()) or 1
        bits = (max([supply, *sizes.values()]) // unit).bit_length()
        if end % _BITS + bits > _BITS:
            end += -end % _BITS
        word, shift = divmod(end, _BITS)
        for i, size in sizes.items():
            stocks[i] = word, (2**bits - 1) << shift, (size // unit) << shift
        first |= (supply // unit) << end
        end += bits

    def words(number: int) -> list[int]:
        return [(number >> shift) & _WORD for shift in range(0, end, _BITS)]

    bits = end if region.counted else span - 1
    word_of, fields, draws = np.array([*stocks, (0, 0, 0)], np.int64).T.copy()
    table = np.array([words(cover) for cover in (*covers, 0)], np.int64)
    ahead = np.array(words(2**span - 1), np.int64)
    return _Moves(table, word_of, fields, draws, ahead, bits), words(first)


def _step(states: Integers, moves: _Moves, usable: Integers, budget: Budget) -> Steps[Integers]:
    """The states after one more cell."""
    words = states.shape[1]
    chunk = max(1, _WORDS_A_SLICE // (words * (1 + len(usable) // 4)))
    after, read, filled = states[:0], 0, 0
    while read < len(states):
        if filled + len(usable) >= len(after):
            capacity = max(2 * len(after), 3 * len(states) // 2) + 2 * len(usable) + 2
            if (needed := 8 * capacity * (words + 2)) > 2**22:
                budget.require(needed)
            slots = yield from table_of(after[:filled], capacity, len(moves.ahead), moves.bits)
            after, old = np.empty((capacity, words), np.int64), after
            after[:filled] = old[:filled]
        done, filled = _extend(states[read : read + chunk], moves, usable, after, slots, filled)
        read += done
        yield 10_000 + done * (10 * words + 2 * len(usable))
    return after[:filled]


@kernel
def _extend(
    states: Integers, moves: _Moves, usable: Integers, after: Integers, slots: Indices, filled: int
) -> tuple[int, int]:
    """Make every move from these states, until `after` is full. Returns how far both got."""
    if len(moves.ahead) == 1:  # the usual case, compiled apart so that its loops over words vanish
        return _extend_words(states, moves, usable, after, slots, filled, 1)
    return _extend_words(states, moves, usable, after, slots, filled, len(moves.ahead))


@inline
def _extend_words(
    states: Integers,
    moves: _Moves,
    usable: Integers,
    after: Integers,
    slots: Indices,
    filled: int,
    words: int,
) -> tuple[int, int]:
    covers, stock_word, stock_field, draws, ahead, bits = moves
    row, fitting = 0, np.empty(len(usable) + 1, np.uint32)
    while row < len(states) and filled + len(usable) < len(after):
        # A covered cell has only the last move, which lays nothing.
        is_covered = states[row, 0] & 1
        fitting[0], count = len(covers) - 1, is_covered
        for i in range(0 if is_covered else len(usable)):
            fitting[count] = move = np.uint32(usable[i])
            clash = (states[row, np.uint32(stock_word[move])] & stock_field[move]) < draws[move]
            for word in range(words):
                clash |= (states[row, word] & covers[move, word]) != 0
            count += not clash
        for i in range(count):
            move = fitting[i]
            carry = 0
            for word in range(words - 1, -1, -1):
                cells = (states[row, word] | covers[move, word]) & ahead[word]
                after[filled, word] = (states[row, word] & ~ahead[word]) | (cells >> 1) | carry
                carry = (cells & 1) << (_BITS - 1)
            after[filled, stock_word[move]] -= draws[move]

            twin = intern(slots, after, filled, words, bits)
            if twin < filled:
                _add_count(after, twin, states, row, words)
            else:
                for word in range(words, states.shape[1]):
                    after[filled, word] = states[row, word]
                filled += 1
        row += 1
    return row, filled


@subroutine
def _add_count(after: Integers, target: int, states: Integers, source: int, words: int) -> None:
    carry = 0
    for word in range(words, states.shape[1]):
        total = after[target, word] + states[source, word] + carry
        after[target, word], carry = total & _WORD, total >> _BITS
