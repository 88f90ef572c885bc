"""Matrix Market: a square matrix, whose entries other than zero are the edges."""

import io
import re

from problems.errors import InputError, brief
from problems.files.cells import numbers
from problems.files.graphs.evidence import Likeness, marked_by
from problems.files.graphs.matrices import network_of_entries
from problems.files.graphs.parsed import (
    EDGE_DATA_IGNORED,
    ParsedGraph,
    library_errors,
    require_size,
)
from problems.files.source import Line, Source
from problems.limits import MAX_EDGES, require_at_most

_OPENING = re.compile(r"^[ \t]*%+ ?MatrixMarket\b", re.I | re.M)  # Network Repository has one %
_BANNER = re.compile(
    r"\s*%+ ?matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|complex|pattern)"
    r"\s+(general|symmetric|skew-symmetric|hermitian)\s*"
)
_VALUE = r"[-+]?(?:[0-9]+\.?[0-9]*+|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_VALUES_IN_ENTRY = {"pattern": 0, "complex": 2}


def likeness(source: Source) -> Likeness:
    return marked_by(_OPENING, source)


def read(source: Source) -> list[ParsedGraph]:
    first = next((line for line in source.scan() if _OPENING.match(line.text)), Line(1, ""))
    banner = _BANNER.fullmatch(first.text.lower())
    if not banner:
        example = "%%MatrixMarket matrix coordinate pattern symmetric"
        raise source.error(first.number, f"expected a banner such as `{example}`")
    layout, field, symmetry = banner.groups()
    is_sparse = layout == "coordinate"
    lines = (line for line in source.scan() if not line.text.lstrip().startswith("%"))
    header = next(lines, Line(source.end, ""))
    size, columns, *entries = numbers(source, header, 2 + is_sparse, "the size of the matrix")
    with source.at(header.number):
        if size != columns:
            raise InputError(f"an adjacency matrix is square, and this one is {size} by {columns}")
        require_size(size)
        promised = entries[0] if is_sparse else _dense_entries(size, symmetry)
        require_at_most(promised, 2 * MAX_EDGES, "entries")
    # scipy stops reading a line at its first fault, and says nothing.
    parts = [r"[0-9]{1,9}"] * 2 * is_sparse + [_VALUE] * _VALUES_IN_ENTRY.get(field, 1)
    entry = re.compile(r"\s*" + r"\s+".join(parts) + rf"(\s+{_VALUE})?" * (field == "pattern"))
    body = []
    for number, text in lines:
        cells = text.split()
        if not entry.fullmatch(text.rstrip()):
            raise source.error(number, f"expected an entry of a {field} matrix, not {brief(text)}")
        if is_sparse and not (1 <= int(cells[0]) <= size and 1 <= int(cells[1]) <= size):
            raise source.error(number, f"rows and columns run from 1 to {size}")
        if len(cells) > len(parts):
            source.remark(EDGE_DATA_IGNORED)
        body.append(" ".join(cells[: len(parts)]).replace("+", ""))
    if len(body) != promised:
        raise source.error(source.end, f"the header promises {promised} entries; found {len(body)}")
    field = field if field in _VALUES_IN_ENTRY else "real"
    sizes = " ".join(map(str, [size, size, *entries]))
    clean = "\n".join([f"%%MatrixMarket matrix {layout} {field} {symmetry}", sizes, *body, ""])
    places = _nonzero_entries(source, clean)
    may_be_directed = symmetry == "general"
    return [ParsedGraph(network_of_entries(source, range(1, size + 1), places, may_be_directed))]


def _dense_entries(size: int, symmetry: str) -> int:
    if symmetry == "general":
        return size * size
    return size * (size - 1) // 2 + (0 if symmetry == "skew-symmetric" else size)


def _nonzero_entries(source: Source, text: str) -> set[tuple[int, int]]:
    from scipy.io import mmread
    from scipy.sparse import coo_array

    with library_errors(source, "Matrix Market"):
        matrix = coo_array(mmread(io.BytesIO(text.encode())))
    kept = matrix.data != 0
    if not kept.all():
        source.remark("an entry of 0 is no edge")
    if (matrix.data[kept] != 1).any():
        source.remark(EDGE_DATA_IGNORED)
    return set(zip(matrix.row[kept].tolist(), matrix.col[kept].tolist(), strict=True))
