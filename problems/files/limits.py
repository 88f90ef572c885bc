"""The largest file that is read. These are counted before parsing, so that a refusal is quick.

docs/formats.md states the same figures.
"""

from problems.limits import MAX_CELLS, MAX_EDGES

MAX_FILE_BYTES = 2**27
MAX_WORKBOOK_BYTES = 2**24
MAX_STUDY_CHARACTERS = 2**20
MAX_ARCHIVE_MEMBERS = 1000
MAX_LINE_CHARACTERS = 2**24
MAX_LINES = MAX_EDGES + 2**10  # with room for comments
MAX_TABLE_ROWS = MAX_CELLS // 2
MAX_GRAPHS = 2**19
MAX_VALUES = 2**23
MAX_ELEMENTS = 2**20
MAX_DEPTH = 32
