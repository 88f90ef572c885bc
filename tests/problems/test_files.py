import io
import re

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from problems import Cut, Domination, InputError, Piece, Tiling, read
from problems.files.limits import MAX_FILE_BYTES

VALUES = [[10, 1, 52, 7], [20, 30, 1, 8], [1, 2, 3, 9]]
CUT = Cut.from_grid(VALUES)
FRAME = pd.DataFrame(VALUES)
NAMED = pd.DataFrame(VALUES, index=["north", "mid", "south"], columns=["aa", "bb", "cc", "dd"])
ROWS = "10 1 52 7\n20 30 1 8\n1 2 3 9\n"
BOARD = Domination.from_grid(3, 3, [(0, 0), (1, 2)])
PATH = Domination.from_graph(nx.path_graph([1, 2, 3]))

CLEAN = [
    ("a.txt", "4 3\n" + ROWS, CUT),
    ("a.txt", ROWS, CUT),
    ("a.csv", ROWS.replace(" ", ","), CUT),
    ("a.txt", "3 2\n1 1\n2 3\n", BOARD),
    ("a.txt", "#..\n..#\n...\n", BOARD),
    ("a.gr", "p ds 3 2\n1 2\n2 3\n", PATH),
    ("a.col", "p edge 3 2\ne 1 2\ne 2 3\n", PATH),
    ("a.edges", "1 2\n2 3\n", PATH),
    ("a.txt", "2\n3 1\n", Tiling.deficient(2, (2, 0))),
    ("a.txt", "#.\n..\n", Tiling.deficient(1, (0, 0))),
]
WIDE_DIGITS = str.maketrans({str(digit): chr(0xFF10 + digit) for digit in range(10)})
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "full width": lambda text: text.replace(" ", "\u3000").translate(WIDE_DIGITS).encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break": lambda text: text.replace(" ", "\xa0").encode(),
    "no-break latin-1": lambda text: text.replace(" ", "\xa0").encode("latin-1"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("saved", SAVED_AS)
def test_every_format_reads_however_the_text_was_saved(write, saved):
    for name, text, instance in CLEAN:
        assert read(type(instance), write(name.upper(), SAVED_AS[saved](text))) == [instance]


def savetxt(values):
    buffer = io.StringIO()
    np.savetxt(buffer, values)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "text", "instance"),
    [
        ("a.csv", ROWS.replace(" ", ";"), CUT),
        ("a.csv", "sep=;\n" + ROWS.replace(" ", ",0;"), CUT),
        ("a.csv", re.sub(r"(\d+)", r'"\1"', ROWS).replace(" ", ", "), CUT),
        ("a.txt", re.sub(r"(\d+)", r"\1.0", "4 3\n" + ROWS), CUT),
        ("a.txt", savetxt(VALUES), CUT),
        ("a.txt", "Board 7\n" + ROWS, CUT),
        ("a.txt", "# my second board\n4 3\n" + ROWS, CUT),
        ("a.txt", "\u526a\u683c\u5b50\n" + ROWS, CUT),
        ("a.csv", "Sales 2024,,,,\n,,,,\n" + ROWS.replace(" ", ",").replace("\n", ",,\n,,\n"), CUT),
        ("a.csv", FRAME.to_csv(), CUT),
        ("a.tsv", FRAME.to_csv(sep="\t"), CUT),
        ("a.txt", FRAME.to_csv(sep="\t"), CUT),
        ("a.txt", FRAME.to_string(), CUT),
        ("a.csv", NAMED.to_csv(), CUT),
        ("a.csv", NAMED.to_csv(index=False), CUT),
        ("a.csv", NAMED.to_csv(header=False), CUT),
        ("a.csv", NAMED.to_csv(index_label="region"), CUT),
        ("a.csv", NAMED.reset_index(drop=True).to_csv(), CUT),
        ("a.txt", NAMED.reset_index(drop=True).to_string(), CUT),
        ("a.csv", '"","V1","V2"\n"1",5,6\n"2",7,8\n', Cut.from_grid([[5, 6], [7, 8]])),
        ("a.txt", '"V1" "V2"\n"1" 5 6\n"2" 7 8\n', Cut.from_grid([[5, 6], [7, 8]])),
        ("a.txt", "     [,1] [,2]\n[1,]  5  6\n[2,]  7  8\n", Cut.from_grid([[5, 6], [7, 8]])),
        ("a.csv", '"X","V1","V2"\n1,5,6\n2,7,8\n', Cut.from_grid([[5, 6], [7, 8]])),
        ("a.csv", '"V1","V2"\n1,6\n2,8\n', Cut.from_grid([[1, 6], [2, 8]])),
        ("a.txt", "  north south\n1 5 6\n2 7 8\n", Cut.from_grid([[5, 6], [7, 8]])),
        ("a.txt", "\t0\t1\n0\t5\t6\n1\t7\t8\n", Cut.from_grid([[5, 6], [7, 8]])),
        ("a.txt", NAMED.set_axis([1, 2, 3]).rename_axis("r").to_string(), CUT),
        ("a.csv", NAMED.set_axis([0, 2, 5]).to_csv(), CUT),
        ("a.csv", NAMED.set_axis(range(2020, 2024), axis=1).to_csv(), CUT),
        ("a.txt", "# my own grid\n" + ROWS, CUT),
        ("a.csv", "source,target\n1,2.0\n2,3.0\n3,\n", PATH),
        ("a.edges", "u v\n1 2\n2 3\n", PATH),
        ("a.tsv", "2\t2\n3\t4\n", Cut.from_grid([[2, 2], [3, 4]])),
        ("a.txt", "2\t1\n3\t4\n", Cut.from_grid([[3, 4]])),
        ("a.txt", "1 # 3\n-4 5 #\n", Cut.from_grid([[1, None, 3], [-4, 5, None]])),
        ("a.txt", "# . .\n. . #\n. . .\n", BOARD),
        ("a.csv", "#,.,.\n.,.,#\n.,.,.\n", BOARD),
        ("a.csv", pd.DataFrame(map(list, ["#..", "..#", "..."])).to_csv(), BOARD),
        ("a.txt", "My board\n#..\n..#\n...\n", BOARD),
        ("a.txt", "3 3\n1 1\n2 3\n1 1\n", BOARD),
        ("a.gr", "c one\np ds 3 2\nc two\n1 2 c three\n2 3\nc four", PATH),
        ("a.txt", "c one\np ds 3 2\n1 2\n2 3\n", PATH),
        ("a.csv", "source,target\n1,2\n2,3\n", PATH),
        ("a.edges", "# made by networkx\n1 2 {}\n2 3 {'weight': 4}\n", PATH),
    ],
)
def test_files_as_people_write_them(write, name, text, instance):
    assert read(type(instance), write(name, text)) == [instance]


@pytest.mark.parametrize(
    ("problem", "name", "text", "line", "words"),
    [
        (Cut, "a.txt", "4 3\n10 1 52 7\n20 30 1 8\n", 3, "ends after 2 of 3 rows"),
        (Cut, "a.txt", "2 3\n1 2\n", 2, "ends after 1 of 3 rows"),
        (Cut, "a.txt", "4 3\n10 1 52 7\n20 30 1 8\n1 2", 4, "expected a row of 4"),
        (Cut, "a.txt", "3 4\n" + ROWS, 1, "swapped"),
        (Cut, "a.txt", "4 2\n" + ROWS, 4, "more than the 2 rows"),
        (Cut, "a.txt", "1 2 3\n\n4 5\n", 3, "has 2 cells, but line 1 has 3"),
        (Cut, "a.txt", "1 2 3\n4 1.5 6\n", 2, "1.5 is not a whole number"),
        (Cut, "a.txt", "1 2 oops\n4 5 6\n", 1, "found 'oops'"),
        (Cut, "a.txt", "oops 2 3\n4 5 6\n", 1, "found 'oops'"),
        (Cut, "a.txt", "1 2 3\n4 5 2\u00b3\n", 2, "expected a number"),
        (Cut, "a.csv", "NA,NA,NA\n4,5,6\n", 1, "found 'NA'"),
        (Cut, "a.csv", ",7,9\n4,5,6\n", 1, "empty cell"),
        (Cut, "a.txt", "aa bb cc\n1 5 6 7\n2 8 9 9\n", 1, "may be labels or values"),
        (Cut, "a.csv", "r,north,south\n1,10,1\n2,20,30\n", 1, "may be labels or values"),
        (Cut, "a.txt", "y\ta\tb\n0\t10\t1\n1\t20\t30\n", 1, "may be labels or values"),
        (Cut, "a.csv", "0\n5\n2\n", 1, "more than one way"),
        (Cut, "a.csv", "#REF!,#REF!,#REF!\n4,5,6\n", 1, "found '#REF!'"),
        (Cut, "a.csv", "10kg,20kg,30kg\n4,5,6\n", 1, "found '10kg'"),
        (Cut, "a.txt", "1\t\t3\t7\n4\t5\t\t8\n", 1, "empty cell"),
        (Cut, "a.txt", "3 2\n1,200 5\n7 1,300\n", 2, "thousands"),
        (Domination, "a.txt", "XXXX\n....\n.#..\n", 1, "'XXXX'"),
        (Tiling, "a.txt", " ...\n... \n", 2, "draw a hole as #"),
        (Tiling, "a.txt", "..  ..\n..  ..\n", 1, "draw a hole as #"),
        (Cut, "a.tsv", "1\t1 200\n4\t1 300\n", 1, "found '1 200'"),
        (Cut, "a.csv", "1,,3\n4,5,6\n", 1, "empty cell"),
        (Cut, "a.csv", "1;2.000;3\n", 1, "thousands"),
        (Cut, "a.csv", FRAME.to_csv(index=False), 1, "more than one way"),
        (Cut, "a.csv", FRAME.to_csv(header=False), 1, "may be labels or values"),
        (Cut, "a.txt", "100000 100000\n1\n", 1, "the limit is 4,194,304"),
        (Cut, "a.txt", "1 2 " + "9" * 5000, 1, "too long"),
        (Cut, "a.txt", "1 2 1e400", 1, "below 2^53"),
        (Cut, "a.txt", "", 1, "empty"),
        (Cut, "a.gr", "p ds 2 1\n1 2\n", 1, "a value on every node"),
        (Domination, "a.txt", "3 1\n0 1\n", 2, "coordinates run from 1 to 3"),
        (Domination, "a.txt", "3 0\n3 2\n1 1\n", 3, "ends after 1 of the 2 blocked cells"),
        (Domination, "a.txt", "99999 0\n", 1, "the limit is"),
        (Domination, "a.txt", "...\n.x.\n", 2, "'.x.'"),
        (Domination, "a.txt", "xx.\n...\n", 1, "'xx.'"),
        (Domination, "a.txt", "...\n..\n", 2, "has 2 cells"),
        (Domination, "a.gr", "p ds 3 2\n1 2\n2 4\n", 3, "no vertex 4"),
        (Domination, "a.gr", "p ds 3 2\n0 1\n1 2\n", 2, "no vertex 0"),
        (Domination, "a.gr", "p ds 3 2\n1 2\n", 2, "promises 2 edges; found 1"),
        (Domination, "a.gr", "p ds 9999999999 0\n", 1, "the limit is"),
        (Domination, "a.edges", "1 2\n2 3 4 5\n", 2, "expected an edge"),
        (Domination, "a.graphml", "<graphml>\n<graph>", 2, "broken GraphML"),
        (Tiling, "a.txt", "2\n", 1, "ends before the hole"),
        (Tiling, "a.txt", "2\n0 0\n", 2, "coordinates run from 1 to 4"),
        (Tiling, "a.txt", "40\n1 1\n", 1, "the limit is 14"),
        (Tiling, "a.json", '{"version": 2, "problem": "tiling"}', 1, "newer solvetwice"),
        (Tiling, "a.json", '{"version": 1, "problem": "cut"}', 1, "instance of 'cut'"),
        (Tiling, "a.json", '\n{"version": 1, "problem": "tiling", "row": 1}', 2, "mean 'rows'"),
        (Tiling, "a.json", '{"version": 1,\n"version": 1}', 1, "appears twice"),
        (Tiling, "a.json", '{"version": 1,\n"problem": ', 2, "broken JSON"),
        (Tiling, "a.json", "[" * 100_000, 1, "100,000 levels of nesting"),
    ],
)
def test_broken_files_name_the_file_the_line_and_the_cause(write, problem, name, text, line, words):
    with pytest.raises(InputError, match=f"{name}, line {line}: .*{re.escape(words)}"):
        read(problem, write(name, text))


def test_the_format_can_be_given(write):
    assert read(Cut, write("a.txt", "1 1\n1 3\n"), format="grid") == [
        Cut.from_grid([[1, 1], [1, 3]])
    ]
    assert read(Cut, write("a.csv", "0,1\n5,6\n"), format="grid") == [
        Cut.from_grid([[0, 1], [5, 6]])
    ]


def test_domination_cases_repeat_to_the_end_of_the_file(write):
    boards = read(Domination, write("a.txt", "1 0\n3 2\n1 1\n2 3\n"), rules=["independent"])
    assert boards == [b.with_rules(["independent"]) for b in (Domination.from_grid(1, 1), BOARD)]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit for a file"):
        read(Cut, tmp_path / "huge.txt")


def test_workbooks(tmp_path):
    path = tmp_path / "a.XLSX"
    for options in ({}, {"header": False, "index": False, "startrow": 2, "startcol": 1}):
        FRAME.to_excel(path, engine="openpyxl", **options)
        assert read(Cut, path) == [CUT]
    book = openpyxl.load_workbook(path)
    book.create_sheet("Read me")["A1"] = "Exported on day 3"
    book.save(path)
    assert read(Cut, path) == [CUT]
    book.active["B6"] = "=SUM(B3:B5)"
    book.save(path)
    with pytest.raises(InputError, match="line 6"):
        read(Cut, path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="not a readable"):
        read(Cut, path)


def test_graphml_carries_direction_weights_and_blocks(tmp_path):
    graph = nx.DiGraph([("a & b", "c")])
    nx.set_node_attributes(graph, {"a & b": 2, "c": 5}, "weight")
    graph.nodes["c"]["blocked"] = True
    path = tmp_path / "a.graphml"
    nx.write_graphml(graph, path)
    assert read(Domination, path) == [Domination.from_graph(graph, ["c"], weight="weight")]
    path.write_text(path.read_text().replace('target="c"', 'target="d"'))
    with pytest.raises(InputError, match="'d', which is not a node"):
        read(Domination, path)


def test_pieces_drawn_in_a_file(write):
    path = write("pieces.txt", "uses 2\n.#\n##\n\nx x x\n. x .\n")
    tee = Piece([(0, 0), (0, 1), (0, 2), (1, 1)])
    board = Tiling.from_grid(4, 4).with_options(piece=str(path))
    assert board.pieces == (Piece([(0, 1), (1, 0), (1, 1)], uses=2), tee)


def test_instance_files_of_format_version_1_still_read(request):
    folder = request.config.rootpath / "tests" / "data" / "instances-v1"
    path = nx.path_graph(["a", (1, 2)])
    assert read(Cut, folder / "cut.json") == [
        Cut.from_grid([[1, None], [2, 3]], ["split-rest"], tolerance=1),
        Cut.from_graph(path, {"a": 4, (1, 2): 4}, root=(1, 2)),
    ]
    assert read(Domination, folder / "domination.json") == [
        Domination.from_grid(1, 2, [(0, 1)], piece="king", weights=[[3, 4]]),
        Domination.from_graph(nx.DiGraph([("a", (1, 2))]), ["a"], ["independent"]),
    ]
    assert read(Tiling, folder / "tiling.json") == [
        Tiling.deficient(1, (0, 1)),
        Tiling.from_grid(2, 2, pieces="dominoes:2", rotations=False),
    ]
