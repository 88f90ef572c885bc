"""Dates, times and decimals as whole numbers, so that they are changed and shrunk as those are."""

import math
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

_TICK = timedelta(microseconds=1)


class Scale(NamedTuple):
    origin: Any
    unit: Any

    def number(self, value: Any) -> int:
        return int((value - self.origin) // self.unit)

    def value(self, number: int | None) -> Any:
        return None if number is None else self.origin + number * self.unit


def scales_of(atoms: Sequence[Any]) -> dict[type, Scale]:
    """By class. The earliest date is 1, and the unit is the largest that measures all the atoms."""
    kinds: list[Any] = [date, datetime, timedelta, Decimal]
    dates, moments, spans, decimals = ([a for a in atoms if type(a) is kind] for kind in kinds)
    if len({moment.tzinfo for moment in moments}) > 1:
        moments = []
    gaps = [*spans, *(moment - moments[0] for moment in moments), timedelta(days=1)]
    unit = math.gcd(*(gap // _TICK for gap in gaps)) * _TICK
    scales: dict[type, Scale] = {timedelta: Scale(timedelta(), unit)}
    for kind, values, step in ((date, dates, timedelta(days=1)), (datetime, moments, unit)):
        if values and min(values).year > 1:
            scales[kind] = Scale(min(values) - step, step)
    if decimals and all(each.is_finite() for each in decimals):
        places = min(int(each.as_tuple().exponent) for each in decimals)
        scales[Decimal] = Scale(Decimal(), Decimal(1).scaleb(min(0, places)))
    return scales
