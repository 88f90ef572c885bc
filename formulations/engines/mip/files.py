"""LP and MPS files that hold a model exactly. OR-Tools' own writers keep only six digits."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from formulations.engines.interface import InvalidModel

_OBJECTIVE = "Obj"
_LONGEST_NAME = 100
_LINE_WIDTH = 200  # with one more term, still within the 510 characters that CPLEX reads
# What some reader takes for a number or a keyword.
_RESERVED = re.compile(
    r"\d|inf|nan|e(\d|$)|(min|max)(imi[sz]e|imum)?$|(bin|binary|binaries|bounds?|end|free|gen"
    r"|generals?|int|integers?|semis?|sos[12]?|st|subject|such|that|to|name|objsense|rows|columns"
    r"|rhs|ranges?|indicators|marker|endata)$",
    re.IGNORECASE,
)


class _Row(NamedTuple):
    name: str
    low: float
    high: float
    terms: list[tuple[str, float]]
    condition: tuple[str, int] | None = None  # of an indicator constraint: a binary, and its value


class _Names:
    """Hands out distinct names that every reader accepts, close to the modeller's own."""

    def __init__(self) -> None:
        self._repeats = {_OBJECTIVE: 0}

    def new(self, wanted: str) -> str:
        stem = re.sub(r"\W", "_", wanted[:_LONGEST_NAME], flags=re.ASCII)
        name = stem = f"_{stem}" if _RESERVED.match(stem) or not stem else stem
        while name in self._repeats:
            self._repeats[stem] += 1
            name = f"{stem}_{self._repeats[stem]}"
        self._repeats[name] = 0
        return name


def lp_text(model: Any) -> str:
    """An MPModelProto in CPLEX's LP format."""
    names = _Names()
    columns, rows = _tables(model, names)
    if model.objective_offset or not columns:  # not every reader takes a constant term
        constant = columns.add(name=names.new("Constant"), lower_bound=1, upper_bound=1)
        constant.objective_coefficient = model.objective_offset
    nothing = [(columns[0].name, 0.0)]
    costs = [(c.name, c.objective_coefficient) for c in columns if c.objective_coefficient]
    lines = [
        f"\\ {_Names().new(model.name)}",
        "Maximize" if model.maximize else "Minimize",
        *_wrapped(f" {_OBJECTIVE}:", costs or nothing),
        "Subject to",
    ]
    for row in (side for whole in rows for side in _sides(whole, names)):
        sense, limit = _relation(row)
        condition = f" {row.condition[0]} = {row.condition[1]} ->" if row.condition else ""
        lines += _wrapped(f" {row.name}:{condition}", row.terms or nothing)
        lines[-1] += f" {({'E': '=', 'G': '>=', 'L': '<='})[sense]} {_number(limit)}"
    lines.append("Bounds")
    lines += [f" {_number(c.lower_bound)} <= {c.name} <= {_number(c.upper_bound)}" for c in columns]
    for heading, is_binary in (("Binaries", True), ("Generals", False)):
        listed = [f" {c.name}" for c in columns if c.is_integer and _is_binary(c) == is_binary]
        lines += [heading, *listed] if listed else []
    return "\n".join([*lines, "End\n"])


def mps_text(model: Any) -> str:
    """An MPModelProto in free MPS format."""
    names = _Names()
    columns, whole = _tables(model, names)
    rows = [side for row in whole for side in ([row] if _is_range(row) else _sides(row, names))]
    entries = {column.name: [(_OBJECTIVE, column.objective_coefficient)] for column in columns}
    for row in rows:
        for name, weight in row.terms:
            entries[name].append((row.name, weight))

    lines = [f"NAME {_Names().new(model.name)}", *(["OBJSENSE", "    MAX"] * model.maximize)]
    lines += ["ROWS", _card("N", _OBJECTIVE), *(_card(_relation(r)[0], r.name) for r in rows)]
    lines.append("COLUMNS")
    for is_integer, group in groupby(columns, lambda column: column.is_integer):
        cards = [_card("", c.name, row, _number(w)) for c in group for row, w in entries[c.name]]
        start, end = (_card("", "MARKER", "'MARKER'", mark) for mark in ("'INTORG'", "'INTEND'"))
        lines += [start, *cards, end] if is_integer else cards
    limits = [(_OBJECTIVE, -model.objective_offset), *((r.name, _relation(r)[1]) for r in rows)]
    lines += ["RHS", *(_card("", "RHS", name, _number(limit)) for name, limit in limits if limit)]
    ranges = [_card("", "RANGE", r.name, _number(r.high - r.low)) for r in rows if _is_range(r)]
    bounds = [card for column in columns for card in _bound_cards(column)]
    conditions = [_card("IF", r.name, *map(str, r.condition)) for r in rows if r.condition]
    for heading, cards in (("RANGES", ranges), ("BOUNDS", bounds), ("INDICATORS", conditions)):
        lines += [heading, *cards] if cards else []
    return "\n".join([*lines, "ENDATA\n"])


def _tables(model: Any, names: _Names) -> tuple[Any, list[_Row]]:
    """The model's variables, which get the names that they have in the file, and its rows."""
    columns = model.variable
    for i, column in enumerate(columns):
        column.name = names.new(column.name or f"V{i}")
    rows: list[_Row] = []

    def add(name: str, linear: Any, condition: tuple[str, int] | None = None) -> None:
        pairs = zip(linear.var_index, linear.coefficient, strict=True)
        terms = [(columns[index].name, weight) for index, weight in pairs]
        name = names.new(name or f"C{len(rows)}")
        rows.append(_Row(name, linear.lower_bound, linear.upper_bound, terms, condition))

    for linear in model.constraint:
        add(linear.name, linear)
    for general in model.general_constraint:
        indicator = general.indicator_constraint
        condition = columns[indicator.var_index].name, indicator.var_value
        add(general.name, indicator.constraint, condition)
    for column in columns:
        # Readers refuse an empty domain or repair it, so a row makes the model infeasible instead.
        if (high := column.upper_bound) < column.lower_bound:
            column.upper_bound = column.lower_bound
            rows.append(_Row(names.new(column.name), -math.inf, high, [(column.name, 1)]))
    return columns, rows


def _sides(row: _Row, names: _Names) -> list[_Row]:
    """The row as an equation or as inequalities; a free row gives none."""
    if row.low == row.high or (row.low == -math.inf) != (row.high == math.inf):
        return [row]
    if row.low == -math.inf:
        return []
    return [row._replace(high=math.inf), row._replace(name=names.new(row.name), low=-math.inf)]


def _relation(row: _Row) -> tuple[str, float]:
    """Its sense, as MPS writes it, and its right-hand side."""
    if row.low == -math.inf:
        return "L", row.high
    return "E" if row.low == row.high else "G", row.low


def _is_range(row: _Row) -> bool:
    """MPS gives a range by its width, from which a reader must get the upper limit exactly."""
    width = row.high - row.low
    return 0 < width < math.inf and row.low + width == row.high and not row.condition


def _is_binary(column: Any) -> bool:
    return column.is_integer and (column.lower_bound, column.upper_bound) == (0, 1)


def _bound_cards(column: Any) -> Iterator[str]:
    """Both ends are always given, since readers differ on the defaults for an integer."""
    low, high = column.lower_bound, column.upper_bound
    if _is_binary(column):
        yield _card("BV", "BOUND", column.name)
    elif (low, high) == (-math.inf, math.inf):
        yield _card("FR", "BOUND", column.name)
    else:
        for end, finite, infinite in ((low, "LO", "MI"), (high, "UP", "PL")):
            kind, *value = (infinite,) if math.isinf(end) else (finite, _number(end))
            yield _card(kind, "BOUND", column.name, *value)


def _card(kind: str, *fields: str) -> str:
    """Short fields fall in the columns of fixed MPS, which some readers try first."""
    return f" {kind:2} {'  '.join(field.ljust(8) for field in fields)}".rstrip()


def _wrapped(start: str, terms: Iterable[tuple[str, float]]) -> list[str]:
    lines = [start]
    for name, weight in terms:
        if len(lines[-1]) > _LINE_WIDTH:
            lines.append(" ")
        lines[-1] += f" {'-' if weight < 0 else '+'}{_number(abs(weight))} {name}"
    return lines


def _number(value: float) -> str:
    """The shortest digits that read back as the same double."""
    if math.isnan(value):
        raise InvalidModel("the model has a coefficient or a bound that is not a number")
    return "+inf" if value == math.inf else repr(float(value)).removesuffix(".0")
