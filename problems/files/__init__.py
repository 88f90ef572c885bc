"""The one reading layer: from bytes to lines, cells, numbers and graphs, for every format."""
