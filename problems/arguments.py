"""Strict conversion of what users pass to constructors: lists, numpy arrays and DataFrames."""

import math
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise, starmap
from numbers import Integral, Real
from operator import lt
from typing import Any

import numpy as np

from problems.errors import InputError, brief
from problems.limits import MAX_CELLS, require_at_most

Cell = tuple[int, int]


def integer(value: Any, what: str, least: int | None = None) -> int:
    """`value` as an int. 12.0 passes; 1.5, NaN, True and "12" do not."""
    if type(value) is not int:
        is_finite = isinstance(value, Real | Decimal) and value == value and abs(value) != math.inf
        whole = isinstance(value, Integral) or (is_finite and value % 1 == 0)
        if not whole or isinstance(value, bool):
            shown = value.item() if isinstance(value, np.generic) else value
            raise InputError(f"{what} must be a whole number, not {brief(shown)}")
        value = int(value)
    if least is not None and value < least:
        raise InputError(f"{what} must be at least {least}, not {brief(value)}")
    return value


def boolean(value: Any, what: str) -> bool:
    """0, None and "no" do not pass: `header=0` means the opposite to pandas."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{what} must be True or False, not {brief(value)}")
    return bool(value)


def sequence(items: Any, what: str) -> list[Any]:
    """The items of a collection as a list; a DataFrame gives its rows."""
    if hasattr(items, "to_numpy"):
        items = items.to_numpy()
    if isinstance(items, np.ndarray):
        require_at_most(items.size, 2 * MAX_CELLS, f"entries in {what}")
        items = items.tolist()
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list or an array, not {brief(items)}")
    return list(items)


def table(values: Any, what: str) -> list[list[Any]]:
    """A non-empty rectangle of entries, as a list of rows."""
    rows = sequence(values, what)
    if isinstance(values, Set) or any(isinstance(row, Set) for row in rows):
        raise InputError(f"{what} must be in order, and a set has none")
    width = len(sequence(rows[0], f"row 0 of {what}")) if rows else 0
    if not width:
        raise InputError(f"{what} must have at least one row and one column")
    require_at_most(len(rows) * width, MAX_CELLS, "cells")
    rows = [sequence(row, f"row {r} of {what}") for r, row in enumerate(rows)]
    for r, row in enumerate(rows):
        if len(row) != width:
            raise InputError(f"row {r} of {what} has {len(row)} entries, but row 0 has {width}")
    return rows


def cell(value: Any, what: str) -> Cell:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InputError(f"a {what} must be a (row, column) pair, not {brief(value)}")
    return integer(value[0], f"the row of a {what}"), integer(value[1], f"the column of a {what}")


def cells_within(values: Any, rows: int, columns: int, what: str) -> frozenset[Cell]:
    """Cells of a board, given as (row, column) pairs or as a Boolean mask of its shape."""
    items = sequence(values, f"the list of {what}s")
    if isinstance(values, tuple) and items and all(isinstance(i, np.ndarray) for i in items):
        raise InputError(f"give {what}s as pairs, as np.argwhere does and np.where does not")
    if items and _is_mask_row(items[0]):
        mask = np.array(table(items, f"the mask of {what}s"), dtype=object)
        if mask.shape != (rows, columns) or not all(map(_is_mask_row, items)):
            raise InputError(f"a mask of {what}s must be {rows}x{columns} values True or False")
        items = np.argwhere(mask).tolist()
    elif _is_numeric_mask(items, rows, columns):
        _require_one_reading(items, what)
    found = frozenset(cell(item, what) for item in items)
    outside = [(r, c) for r, c in found if not (0 <= r < rows and 0 <= c < columns)]
    if outside:
        raise InputError(
            f"{what} {brief(min(outside))} is outside the {rows}x{columns} board "
            "(rows and columns count from 0)"
        )
    return found


def pairs_from_json(values: Any) -> Any:
    """JSON has no tuples. There, pairs in ascending order, as we write them, are coordinates."""
    with suppress(TypeError, LookupError):
        if all(type(each[0]) is int for each in values) and all(starmap(lt, pairwise(values))):
            return list(map(tuple, values))
    return values


def _is_numeric_mask(items: list[Any], rows: int, columns: int) -> bool:
    """Distinct tuples are how coordinates are written, so they are never taken for one."""
    if len(items) != rows or not all(isinstance(row, list | tuple | np.ndarray) for row in items):
        return False
    if not all(len(row) == columns and all(map(_is_bit, row)) for row in items):
        return False
    return columns != 2 or any(type(row) is not tuple for row in items) or len(set(items)) < rows


def _is_bit(entry: Any) -> bool:
    return isinstance(entry, Real) and entry in (0, 1)


def _require_one_reading(items: list[Any], what: str) -> None:
    as_mask = sorted(map(tuple, np.argwhere(items).tolist()))
    advice = "A mask must be Boolean, as from `.astype(bool)`, or true and false in JSON"
    if len(items[0]) != 2:
        raise InputError(f"the {what}s are not (row, column) pairs. {advice}")
    as_pairs = sorted({cell(item, what) for item in items})
    if as_mask != as_pairs:
        raise InputError(
            f"the {what}s can be read as a mask, {brief(as_mask)}, or as coordinates, "
            f"{brief(as_pairs)}. {advice}; give coordinates as distinct tuples, or in JSON sorted"
        )


def _is_mask_row(row: Any) -> bool:
    return (
        isinstance(row, list | tuple | np.ndarray)
        and len(row) > 0
        and all(isinstance(entry, bool | np.bool_) for entry in row)
    )
