"""What in a file speaks for a graph format."""

import re
from enum import IntEnum

from problems.files.source import Source

EDGE_SUFFIXES = (".edges", ".edgelist", ".edge", ".el", ".ncol")
GRAPH_WORD = re.compile(
    r"(?<![a-z])((un|di)?graphs?|networks?|edges|edge.?list|adjacency|adjlist|vertices|arcs)"
    r"(?![a-z])",
    re.I,
)


class Likeness(IntEnum):
    """How far the content of a file speaks for a format."""

    NONE = 0
    POSSIBLE = 1  # worth a mention
    LIKELY = 2  # enough, unless the file is a valid board
    STATED = 3  # by a comment or a header; enough, unless the extension says otherwise
    CERTAIN = 4


def marked_by(pattern: str | re.Pattern[str], source: Source) -> Likeness:
    return Likeness.CERTAIN if re.search(pattern, source.head.text) else Likeness.NONE
