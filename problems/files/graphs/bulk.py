"""The body of a large list of edges, read at once where each line is just two plain numbers."""

import re
from dataclasses import replace

import numpy as np

from problems.boards.graph import Ends
from problems.files.source import Source
from problems.limits import MAX_CELLS, MAX_EDGES

_TOP_CHARACTERS = 2**17  # these are read line by line, with whatever comments and headers they have
NUMBER = re.compile("(?:[1-9][0-9]{0,17}+|0)")


def parted(source: Source, prefix: str = "", comma: bool = False) -> tuple[Source, Ends] | None:
    """The top of the file, and the pairs below it. None for a small file, or any other line."""
    if (cut := source.text.find("\n", _TOP_CHARACTERS)) < 0:
        return None
    body, between = source.text[cut:], "," if comma else "[ \t]"
    if body.count("\n") > MAX_CELLS + MAX_EDGES:
        return None
    if not re.fullmatch(f"(?:\n{prefix}{NUMBER.pattern}{between}{NUMBER.pattern})*+", body):
        return None
    blanks = str.maketrans(dict.fromkeys(prefix + ",", " "))
    pairs = np.fromstring(body.translate(blanks), np.int64, sep=" ").reshape(-1, 2)
    return replace(source, text=source.text[:cut]), pairs
