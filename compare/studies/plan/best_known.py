"""Published optima and bounds, by the name of the instance."""

import csv
import io
import math
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from compare.studies.store.naming import stem_of
from problems.errors import InputError, brief, unknown
from problems.files.documents import require_keys
from problems.files.loading import sources

Bounds = tuple[int | None, int | None]  # lower and upper; an optimum is both
_KEYS = ("optimum", "lower", "upper")
_FORMS = "an optimum, [lower, upper], or a table with optimum, lower or upper"


def read_best_known(given: Any, names: Sequence[str], folder: Path) -> dict[str, Bounds]:
    """From a table by name, or a CSV file. A name may leave out a file's folder and suffix."""
    if not isinstance(given, Mapping | str | os.PathLike):
        raise InputError(f"best_known is a table by name, or a CSV file, not {brief(given)}")
    meanings = defaultdict(list)
    for name in names:
        for form in {Path(name).name, stem_of(name)}:
            meanings[form].append(name)
    meanings.update({name: [name] for name in names})
    found: dict[str, Bounds] = {}
    for key, value in given.items() if isinstance(given, Mapping) else _rows(folder / given):
        if (name := str(key)) not in meanings:
            raise unknown("instance in best_known", name, meanings)
        first, *others = meanings[name]
        if others:
            raise InputError(f"in best_known, {name!r} may mean {first} or {others[0]}")
        if first in found:
            raise InputError(f"best_known has {first} twice")
        try:
            found[first] = _bounds(value)
        except InputError as error:
            raise InputError(f"best_known of {name}: {error}") from None
    return found


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """The first column has the names. Those that are no key, such as a source, are comments."""
    text = sources(path)[0].text
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    try:
        table = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{path.name}: {error}") from None
    header, *rows = [row for row in table if "".join(row).strip()] or [[]]
    columns = [column.strip().lower().removesuffix("bound").strip(" _") for column in header]
    if not set(columns[1:]) & set(_KEYS):
        raise InputError(f"{path.name} needs a header: instance,optimum or instance,lower,upper")
    for row in rows:
        if "".join(row[len(columns) :]).strip():
            raise InputError(f"{path.name}: the row of {row[0]} has more cells than the header")
        cells = zip(columns[1:], map(str.strip, row[1:]), strict=False)
        yield row[0].strip(), {key: cell for key, cell in cells if key in _KEYS and cell.strip("-")}


def _bounds(value: Any) -> Bounds:
    """Objectives are whole numbers, so a fractional bound is tightened."""
    if isinstance(value, list | tuple) and len(value) == 2:
        value = {"lower": value[0], "upper": value[1]}
    table = dict(value) if isinstance(value, Mapping) else {"optimum": value}
    require_keys(table, [], _KEYS)
    numbers = {key: _number(each) for key, each in table.items() if each is not None}
    lower = max((math.ceil(numbers[key]) for key in numbers if key != "upper"), default=None)
    upper = min((math.floor(numbers[key]) for key in numbers if key != "lower"), default=None)
    if lower is not None and upper is not None and lower > upper:
        raise InputError(f"no whole number fits {brief(table)}")
    return lower, upper


def _number(value: Any) -> Fraction:
    """Exact, as a float would not be above 2^53."""
    try:
        return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"expected {_FORMS}, not {brief(value)}") from None
