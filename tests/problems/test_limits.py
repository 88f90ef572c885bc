"""Input past a limit is refused by counting, before a parser sees it."""

import gzip
import io
import zipfile

import openpyxl
import pytest

from compare.studies.plan.study import read_study
from problems import Cut, Domination, InputError, read
from problems.files import limits

DEEP = limits.MAX_DEPTH + 1


@pytest.mark.parametrize(
    ("problem", "name", "top", "piece", "times", "words"),
    [
        (Domination, "a.txt", "", "1 ", limits.MAX_LINE_CHARACTERS // 2 + 1, "line is too long"),
        (Domination, "a.gr", "p ds 2 1\n", "1\n", limits.MAX_LINES, "lines"),
        (Domination, "a.edges", "", "a b\n", limits.MAX_TABLE_ROWS + 1, "not all plain"),
        (Domination, "a.g6", "", "A_\n", limits.MAX_GRAPHS + 1, "lines of graph6"),
        (Cut, "a.csv", "", "1," * 999 + "1\n", 4300, "too many cells"),
        (Cut, "a.json", "[", "0,", limits.MAX_VALUES, "values in JSON"),
        (Cut, "a.json", "", '{"a":', DEEP, "nesting"),
        (Cut, "a.gml", "graph [\n", "a [\n", DEEP, "nesting"),
        (Cut, "a.gml", "graph [\n", "[]", limits.MAX_ELEMENTS, "GML lists"),
        (Cut, "a.graphml", "<graphml>", "<a/>", limits.MAX_ELEMENTS, "XML elements"),
        (Cut, "a.gexf", "<gexf>" + "<a>" * DEEP + "</a>" * DEEP, "</gexf>", 1, "nesting"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_compressed_file(write, problem, name, top, piece, times, words):
    path = write(name + ".gz", gzip.compress((top + piece * times).encode(), 1))
    with pytest.raises(InputError, match=f"{words}.*the limit is"):
        read(problem, path)


@pytest.mark.parametrize(
    "text", ["a = " + "[" * DEEP, "a." * DEEP + "a = 1", "#" * 2**20 + "#"], ids=len
)
def test_a_study(write, text):
    with pytest.raises(InputError, match="the limit is"):
        read_study(write("a.toml", text))


def test_archives_and_workbooks(write, tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number in range(limits.MAX_ARCHIVE_MEMBERS + 1):
            archive.writestr(str(number), "")
    with pytest.raises(InputError, match="files in an archive"):
        read(Cut, write("a.zip", buffer.getvalue()))
    book = openpyxl.Workbook()
    for row in range(1, 300):
        book.active.cell(row, 16_000, 1)
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="too large a workbook"):
        read(Cut, path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * limits.MAX_WORKBOOK_BYTES)
    with pytest.raises(InputError, match="bytes in an unpacked workbook"):
        read(Cut, path)
