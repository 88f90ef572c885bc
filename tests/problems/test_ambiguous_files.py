"""A file is read as what it holds, or refused with both readings. A flag is obeyed or refused."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import pytest

from compare.studies.plan.study import read_study
from problems import Cut, Domination, InputError, read
from problems.files.instances import file_text, parse
from problems.files.source import AmbiguousFile, ReadOptions, Source
from solvetwice import crosscheck, solve


def edges_of(instance):
    """A lone node is an edge with one end."""
    pairs = [(u, v) for v in instance.nodes for u in instance.neighbors(v) or [v]]
    return {frozenset(map(str, pair)) for pair in pairs}


def edges(text):
    return {frozenset(part.split("-")) for part in text.split(" ")}


LABELS = [
    list(range(9)),
    list(range(1, 10)),
    [3, 5, 8, 13, 21, 34, 55, 89, 144],
    list("abcdefghi"),
    ["Ann", "Bob", "Cy", "Dan", "Eve", "Zoë", "李", "O'Hara", "Lyon"],
    [f"Author{i}" for i in range(1, 10)],
    [f"node{i}" for i in range(1, 10)],
    ["New York", "Boston", "El Paso", "Salem", "Reno", "Santa Fe", "Waco", "Troy", "Erie"],
]
HEADERS = ["source target", "From To", "u v", "node1 node2", "home away", "Author Paper"]


def edge_list(rng):
    """A file, its edges, and whether it has a header or counts."""
    labels, size = rng.choice(LABELS), rng.randint(2, 9)
    separator = rng.choice([" ", "\t", ",", ";", ", "])
    graph = nx.gnm_random_graph(size, rng.randint(1, 10), seed=rng.randrange(10**9))
    pairs = [[str(labels[end]) for end in rng.sample(edge, 2)] for edge in graph.edges]
    rng.shuffle(pairs)
    counts = [str(len({end for pair in pairs for end in pair})), str(len(pairs))]
    top = rng.choice([[], [], [rng.choice(HEADERS).split()], [counts]])
    rows = pairs
    if rng.random() < 0.2:
        rows = [[*pair, rng.choice(["1", "2", "7", "0.5"])] for pair in pairs]
        top = [row if row is counts else [*row, "weight"] for row in top]
    quote = '"' if separator == " " else ""
    lines = [[quote + cell + quote if " " in cell else cell for cell in row] for row in top + rows]
    text = rng.choice(["", "", "# directed by me\n"]) + "\n".join(map(separator.join, lines))
    suffix = rng.choice([".edges", ".edgelist", ".csv", ".tsv", ".txt", ""])
    return Source("a", text, suffix), set(map(frozenset, pairs)), bool(top)


def test_no_edge_list_is_read_as_another_graph():
    rng, outcomes = random.Random(0), Counter()
    for _ in range(3000):
        source, expected, has_header = edge_list(rng)
        try:
            case, *_ = parse(Domination, source)
        except InputError as error:
            assert re.search("--header|--format edges|add a header", str(error)), source
            outcomes["asks"] += 1
        else:
            if case.format == "judge":  # which comes first in a text file
                assert source.suffix in (".txt", ""), source
            else:
                assert edges_of(case.instance) == expected, source
            outcomes[case.format] += 1
        told = ReadOptions("edges", header=has_header)
        try:
            (case,) = parse(Domination, replace(source, options=told))
        except InputError as error:
            assert "may be labels or nodes" in str(error), source
        else:
            assert edges_of(case.instance) == expected, source
    assert outcomes["edges"] > 2000, outcomes


@pytest.mark.parametrize(
    ("name", "text", "with_header", "without"),
    [
        (
            "a.csv",
            "Author,Paper\nAuthor1,Paper1\n",
            "Author1-Paper1",
            "Author-Paper Author1-Paper1",
        ),
        ("a.edges", "dan eve\nann bob\n", "ann-bob", "dan-eve ann-bob"),
        ("a.csv", "hub,x\n1,2\n2,3\n", "1-2 2-3", "hub-x 1-2 2-3"),
        ("a.edges", "Graph 1\n1 2\n2 3\n", "1-2 2-3", "Graph-1 1-2 2-3"),
        ("a.edges", "5 4\n5 1\n4 3\n3 2\n2 1\n", "5-1 4-3 3-2 2-1", "5-4 5-1 4-3 3-2 2-1"),
        ("a.csv", "5,4\n5,1\n4,3\n3,2\n2,1\n", "5-1 4-3 3-2 2-1", "5-4 5-1 4-3 3-2 2-1"),
        ("a.edges", "Karate club\n4 2\n1 2\n3 4\n", "4-2 1-2 3-4", "1-2 3-4"),
        ("a.edges", "3\n0 1\n1 2\n", "0-1 1-2", "3 0-1 1-2"),
        ("a.edges", "4\n2\n0 1\n1 2\n", "0-1 1-2 3", "4 0-1 1-2"),
        ("a.csv", "0,1\n5,6\n", "5-6", "0-1 5-6"),
        ("a.csv", "from,to\nto,be\n", "to-be", "from-to to-be"),
    ],
)
def test_a_first_line_with_two_meanings(write, name, text, with_header, without):
    path = write(name, text)
    with pytest.raises(AmbiguousFile, match=r"(?s)--header: .*--no-header: "):
        read(Domination, path)
    assert edges_of(*read(Domination, path, header=True)) == edges(with_header)
    assert edges_of(*read(Domination, path, header=False)) == edges(without)


def test_a_table_that_is_a_judge_file_too(write, cli):
    path = write("a.csv", "2,2\n1,1\n2,2\n")
    refused = cli("solve", "cut", path)
    assert refused.exit_code == 2
    assert re.search("--format judge: a 2.2 board.*\n.*--format grid: a 3.2", refused.stderr)
    assert read(Cut, path, format="judge") == read(Cut, path, header=True)
    assert read(Cut, path, format="grid") == read(Cut, path, header=False)
    assert cli("solve", "cut", path, "--header", "--judge").stdout == "2\n"
    with pytest.raises(AmbiguousFile, match=r"--format judge: a 3.3 board"):
        read(Domination, write("a.csv", "3,2\n1,2\n2,3\n"))


GRAPHML = (
    '<graphml><key id="k" for="node" attr.name="{}" attr.type="{}"/><graph>'
    '<node id="a"><data key="k">{}</data></node></graph></graphml>'
)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.edges", "# films directed by the same person\na b\nc b\n", "a-b b-c"),
        ("a.edges", "# Directed graph theory, exercise 2\n1 2\n", "1-2"),
        ("a.csv", "source,target\n#ai,#ml\n# a note\n#ml,python\n", "#ai-#ml #ml-python"),
        ("a.csv", "source,target\n#ai,#ml\n", "#ai-#ml"),
        ("a.csv", "source,target\n#1,2\n2,3\n", "2-3"),
        ("a.csv", 'source,target\nAnna,Bob\n"Carl\nJr",Bob\n', "Anna-Bob Carl\nJr-Bob"),
        ("a.txt", "1 2\n1 3\n2 3\n", "1-2 1-3 2-3"),
        ("a.csv", "```csv\nfrom,to\n1E+00,2\n1,3\n```", "1-2 1-3"),
        ("a.txt", "#######\n# n=3\nann bob\nbob cy\n", "ann-bob bob-cy"),
        ("a.gr", "p tdp 3 2\n1 2\n2 3\n", "1-2 2-3"),
        ("a.col", "p edge 2 1\nx MINLENGTH 1\nd 2 L2\nv 0 0\nv 1 1\ne 1 2\n", "1-2"),
        ("a.net", "*Vertices 4 2\n*Matrix\n1 0\n1 1\n", "1-3 2-3 2-4"),
        (
            "a.mtx",
            "%%MatrixMarket matrix coordinate unsigned-integer symmetric\n3 3 1\n2 1 1",
            "1-2 3",
        ),
        (
            "a.gml",
            'graph [\nnode [ id 1 ] node [id 2]\n# 12" pipe\nedge [ source 1 target 2 ]\n# "a"\n]',
            "1-2",
        ),
        (
            "a.net",
            '*Vertices 2\n1 "Müller"\n2 "Köln"\n*Edges\n1 2\n'.encode("latin-1"),
            "Müller-Köln",
        ),
        ("a.csv", "from,to\n张三,李四\n李四,王五\n".encode("gb18030"), "张三-李四 李四-王五"),
    ],
)
def test_files_with_one_meaning(write, name, text, expected):
    (found,) = read(Domination, write(name, text))
    assert (edges_of(found), found.features) == (edges(expected), set())


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.edges", "[(0, 1), (1, 2)]", "no brackets"),
        ("a.edges", "(0, 1)\n(1, 2)\n", "no brackets"),
        ("a.txt", "[0, 1]\n[1, 2]\n", "an instance in JSON"),
        ("a.csv", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\nd,0,0,1\n", "not square"),
        ("a.edges", "0 1 0 0\n1 0 1 0\n0 1 0 1\n", "must be square"),
        ("a.csv", "#ai,python\npython,java\n", "a comment or an edge"),
        ("a.csv", "from,to,weight\na,b,2\nTotal,,2\n", "a row of totals"),
        ("a.csv", "from,to\n#REF!,2\n2,3\n", "found '#REF!,2'"),
        ("a.txt", "10 1 52 7\n20 30 1 8\n", "give --format edges"),
        ("a.txt", "5 4\n1 2\n2 3\n", "ends after 2 of the 4"),
        ("a.txt", "3 1\n0 1\n3 1\n1 1\n", "coordinates run from 1"),
        ("a.txt", "3 two\n1 1\n2 3\n", "found 'two'"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(40)), "not a text file"),
    ],
)
def test_what_only_looks_like_an_edge_list(write, name, text, words):
    with pytest.raises(InputError, match=words):
        read(Domination, write(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.graphml", GRAPHML.format("Weight", "int", 9)),
        ("a.net", '*Vertices 1\n1 "a" weight 9\n'),
        ("a.net", '*Vertices 1\n1 "a" 0.1 0.1 0.5 ellipse WEIGHT 9\n'),
        ("a.net", '*Vertices 1\n1 "a" 0.1 0.1 0.5 weight 9 ic Red\n'),
    ],
)
def test_a_weight_is_found(write, name, text):
    assert read(Domination, write(name, text))[0].weights == {"a": 9}


def test_a_padded_boolean_and_a_tree(write, caplog):
    path = write("a.graphml", GRAPHML.format("Blocked", "boolean", "\n true\n "))
    assert read(Domination, path)[0].blocked == {"a"}
    with caplog.at_level("INFO"):
        read(Domination, write("a.json", '{"id": "a", "children": [{"id": "b"}]}'))
    assert not caplog.messages


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.graphml", GRAPHML.format("weight", "int", 9), {"header": True}),
        ("a.graphml", GRAPHML.format("weight", "int", 9), {"directed": True}),
        ("a.txt", "# Undirected graph: a.txt\n1 2\n", {"directed": True}),
        ("a.gr", "p ds 2 1\n1 2\n", {"header": False}),
        ("a.edges", "9 1\n1 2\n2 3\n", {"header": True}),
        ("a.edges", "1 2\n", {"weight": "cost"}),
        ("a.json", '{"rows": 1, "columns": 1}', {"directed": True}),
        ("a.txt", "2 0\n", {"format": "judge", "directed": True}),
        ("a.txt", "2 0\n", {"encoding": "no such"}),
    ],
)
def test_a_flag_that_cannot_be_obeyed_is_refused(write, name, text, options):
    with pytest.raises(InputError, match=f"--(no-)?{list(options)[-1]}"):
        read(Domination, write(name, text), **options)


def test_a_table_with_more_columns(write):
    for text in ("no,pupil,tutor\n1,a,b\n2,b,c\n", "pupil,tutor,km\na,b,3\nb,c,3\n"):
        assert edges_of(*read(Domination, write("a.csv", text))) == edges("a-b b-c")
    with pytest.raises(InputError, match="are an edge's ends"):
        read(Domination, write("a.csv", "no,pupil,tutor\n1,5,6\n2,6,7\n"))


def test_the_header_and_the_encoding_of_a_suite(write):
    path = write("a.csv", "skąd,dokąd\nŁódź,Kraków\n".encode("cp1250"))
    suite = {"problem": "domination", "files": str(path), "header": True, "encoding": "cp1250"}
    (found,) = (
        read_study({"suite": [{**suite, "methods": ["classic"]}]}).suites["domination"].instances
    )
    assert found.instance.nodes == ("Łódź", "Kraków")


def test_a_label_with_no_json_form(write):
    labels = [Fraction(1, 2), "1/2", frozenset([1])]
    board = Domination.from_graph(nx.path_graph(labels), blocked=labels[:1])
    with pytest.raises(InputError, match=r"Fraction\(1, 2\) has no JSON form"):
        board.to_json()
    assert json.loads(file_text(board)[0])["blocked"] == [1]
    assert solve(board).witness == ["1/2"]

    def lavish(board):
        return list(board.allowed)

    report = crosscheck(board, [lavish, "classic"])
    assert report.verdict == "wrong" and "Counterexample" in str(report)
