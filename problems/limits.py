"""The largest instance that is accepted. docs/formats.md states the same figures."""

from problems.errors import InputError, brief

MAX_K = 14
MAX_CELLS = 2**22
MAX_EDGES = 2**23
MAX_PIECE_CELLS = 64
MAX_TOTAL = 2**53  # solvers report objectives as floats, which are exact below this


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        size = f"{count:,}" if count < 10**30 else brief(count)
        raise InputError(f"{size} {what}: the limit is {limit:,}")


def require_exact_total(total: int, what: str) -> None:
    if total >= MAX_TOTAL:
        raise InputError(f"the {what} add up to {brief(total)} in size: the limit is below 2^53")
