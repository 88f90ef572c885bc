"""Matrix Market: a square matrix, whose entries other than zero are the edges.

scipy stops reading a line at its first fault and says nothing, so the lines are checked first.
"""

import io
import re

from scipy.io import mmread
from scipy.sparse import coo_array

from problems.errors import InputError, brief
from problems.files.cells import numbers
from problems.files.graphs.graph_file import (
    EDGE_DATA_IGNORED,
    GraphFile,
    library_errors,
    require_size,
)
from problems.files.graphs.matrices import network_of_entries
from problems.files.source import Line, Source
from problems.limits import MAX_EDGES, require_at_most

_BANNER = re.compile(  # Network Repository writes one %
    r"%+ ?matrixmarket\s+matrix\s+(coordinate|array)"
    r"\s+(real|double|(?:unsigned-)?integer|complex|pattern)"
    r"\s+(general|symmetric|skew-symmetric|hermitian)\b"
)
_VALUE = r"[-+]?(?:[0-9]+\.?[0-9]*+|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_VALUES_IN_ENTRY = {"pattern": 0, "complex": 2}


def read(source: Source) -> list[GraphFile]:
    banner = _BANNER.search(source.head.text.lower())
    if not banner:
        raise InputError(
            "expected a banner such as `%%MatrixMarket matrix coordinate pattern symmetric`"
        )
    layout, field, symmetry = banner.groups()
    indices = 2 if layout == "coordinate" else 0
    lines = source.scan(("%",))
    header = next(lines, Line(source.end, ""))
    size, columns, *entries = numbers(source, header, 3 if indices else 2, "the size of the matrix")
    triangle = size * (size - 1) // 2
    dense = {"general": size * size, "skew-symmetric": triangle}.get(symmetry, triangle + size)
    promised = entries[0] if indices else dense
    with source.at(header.number):
        if size != columns:
            raise InputError(f"an adjacency matrix is square, and this one is {size} by {columns}")
        require_size(size)
        require_at_most(promised, MAX_EDGES, "entries")
    parts = [r"[0-9]{1,9}"] * indices + [_VALUE] * _VALUES_IN_ENTRY.get(field, 1)
    spare = rf"(?:\s+{_VALUE})?" if field == "pattern" else ""
    entry = re.compile(r"\s*(" + r"\s+".join(parts) + rf"){spare}\s*")
    body = []
    for number, text in lines:
        if not (found := entry.fullmatch(text)):
            raise source.error(number, f"expected an entry of a {field} matrix, not {brief(text)}")
        if not all(1 <= int(index) <= size for index in text.split()[:indices]):
            raise source.error(number, f"rows and columns run from 1 to {size}")
        body.append(found[1].replace("+", ""))
    if len(body) != promised:
        raise source.error(source.end, f"the header promises {promised} entries; found {len(body)}")
    field = field if field in _VALUES_IN_ENTRY else "real"
    sizes = " ".join(map(str, [size, size, *entries]))
    clean = "\n".join([f"%%MatrixMarket matrix {layout} {field} {symmetry}", sizes, *body, ""])
    with library_errors(source, "Matrix Market"):
        matrix = coo_array(mmread(io.BytesIO(clean.encode())))
    kept = matrix.data != 0
    if not kept.all():
        source.remark("an entry of 0 is no edge")
    if (matrix.data[kept] != 1).any():
        source.remark(EDGE_DATA_IGNORED)
    places = set(zip(matrix.row[kept].tolist(), matrix.col[kept].tolist(), strict=True))
    network = network_of_entries(source, range(1, size + 1), places, symmetry == "general")
    return [GraphFile(network)]
