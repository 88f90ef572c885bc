"""Which columns of an edge list hold the two ends, by the names in its header."""

import re

from problems.errors import InputError, listing
from problems.files.cells import Row, counts_from, is_number

Ends = tuple[int, int]
# Words in the names of the tail's and the head's column. The first two can mean nothing else.
_NAMES = (
    ("source|src", "target|tgt|trg|dst|dest|destination|sink"),
    ("from", "to"),
    ("u", "v"),
    ("i", "j"),
    ("start|origin", "end|dest|destination"),
    ("tail", "head"),
    ("parent", "child"),
    ("sender", "receiver|recipient"),
    ("follower", "followee|followed|following"),
    ("citing", "cited"),
)
_DATUM = re.compile(
    r"|unnamed: \d+|id|index|key|edge.?id|label|type|kind|relation|interaction|sign|colou?r|w|"
    r"weights?|value|cost|length|dist(ance)?|capacity|count|score|rating|year|date|time.*|"
    r"rows?|col(umn)?s?",
    re.I,
)


def standard_ends(header: list[str]) -> Ends | None:
    """The columns of a header with `source` and `target`, or with `from` and `to`."""
    return _with_words(header, _NAMES[:2])


def named_ends(header: list[str]) -> Ends | None:
    """The same for other usual names, and for twins such as `user1` and `user2`."""
    stems = [re.sub(r"[012AB]$|_[ab]$", "#", name) for name in header[:100]]
    twins = [i for i, stem in enumerate(stems) if stem[1:].endswith("#") and stems.count(stem) == 2]
    return _with_words(header, _NAMES) or ((twins[0], twins[1]) if len(twins) == 2 else None)


def ends_of(header: list[str], rows: list[Row]) -> Ends:
    """Those named as ends, or the two with names in common, or the first two not named as data."""
    if ends := named_ends(header):
        return ends
    others = [i for i, name in enumerate(header) if not _DATUM.fullmatch(name)]
    cells = {i: [cell for row in rows for cell in row.cells[i : i + 1]] for i in others[:100]}
    words = {i: {cell for cell in cells[i] if cell and not is_number(cell)} for i in cells}
    sharing = [i for i in words if any(words[i] & words[j] for j in words if j != i)]
    if len(sharing) == 2:
        return sharing[0], sharing[1]
    may_be_index = others[2:] and any(counts_from(first, cells[others[0]]) for first in (0, 1))
    if others[1:] and not sharing and not may_be_index:
        return others[0], others[1]
    if len(header) == 2 and others:
        return 0, 1
    raise InputError(f"which of {listing(header)} are an edge's ends? Name them source and target")


def _with_words(header: list[str], names: tuple[tuple[str, str], ...]) -> Ends | None:
    words = [re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:80]) for name in header[:100]]

    def column(choices: str) -> int | None:
        """Of those with one of these words, the one with the fewest others."""
        found = [
            i for i, each in enumerate(words) if set(map(str.lower, each)) & set(choices.split("|"))
        ]
        return min(found, key=lambda i: len(words[i]), default=None)

    for tails, heads in names:
        tail, head = column(tails), column(heads)
        if tail is not None and head is not None and tail != head:
            return tail, head
    return None
