"""The body of a large list of edges, read at once where each line is just two plain numbers."""

import re
from dataclasses import replace

import numpy as np

from problems.boards.graph import Ends
from problems.files.source import Source

_TOP_CHARACTERS = 2**17  # these are read line by line, with whatever comments and headers they have
_NUMBER = "(?:[1-9][0-9]{0,17}+|0)"


def parted(
    source: Source, prefix: str = "", separator: str | None = None, is_allowed: bool = True
) -> tuple[Source, Ends]:
    """The top of the file, and the pairs below it: none in a small file, or beside other lines."""
    source.require_modest_lines()
    cut = source.text.find("\n", _TOP_CHARACTERS)
    between = separator or " "
    lines = re.compile(f"(?:\n{prefix}{_NUMBER}[{between}\t]{_NUMBER})*+")
    if not is_allowed or cut < 0 or not lines.fullmatch(source.text, cut):
        return source, np.empty((0, 2), np.int64)
    body = source.text[cut:].translate(str.maketrans(dict.fromkeys(prefix + between, " ")))
    return replace(source, text=source.text[:cut]), np.fromstring(body, np.int64, sep=" ").reshape(
        -1, 2
    )
