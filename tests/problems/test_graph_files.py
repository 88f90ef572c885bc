"""Graphs as other programs write them. networkx's own graph is the truth in each case."""

import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import time
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io

from problems import Cut, Domination, InputError, Tiling, generate, read
from problems.files import limits
from problems.files.instances import formats_of, read_cases


def drawn(instance):
    """The nodes and arcs, as text, since only some formats tell 1 from "1"."""
    arcs = {(str(u), str(v)) for v in instance.nodes for u in instance.neighbors(v)}
    return set(map(str, instance.nodes)), arcs, "directed" in instance.features


def assert_reads_as(path, graph, **options):
    (found,) = read(Domination, path, **options)
    assert drawn(found) == drawn(Domination.from_graph(graph))


def graph_of(text, kind=nx.Graph):
    """`a-b c` is an edge and a lone node."""
    graph = kind()
    for part in text.split():
        nx.add_path(graph, part.replace("_", " ").split("-"))
    return graph


def as_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


def write_matrix(graph, path):
    nx.to_pandas_adjacency(graph).to_csv(path)


WRITERS = {
    "a.adjlist": nx.write_adjlist,
    "a.multiline_adjlist": nx.write_multiline_adjlist,
    "multiline.adjlist": nx.write_multiline_adjlist,
    "a.gexf": nx.write_gexf,
    "a.gml": lambda graph, path: nx.write_gml(graph, path, stringizer=str),
    "a.graphml": nx.write_graphml,
    "a.net": nx.write_pajek,
    "node-link.json": as_json(nx.node_link_data),
    "adjacency.json": as_json(nx.adjacency_data),
    "a.cyjs": as_json(nx.cytoscape_data),
    "a.matrix": write_matrix,
}
EDGE_WRITERS = {
    "a.edgelist": nx.write_edgelist,
    "bare.edgelist": lambda graph, path: nx.write_edgelist(graph, path, data=False),
    "tabs.edgelist": lambda graph, path: nx.write_edgelist(graph, path, delimiter="\t", data=False),
    "a.weighted.edgelist": nx.write_weighted_edgelist,
    "a.csv": lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path),
}
NAMES = ["Ann", "bob", "O'Hara", "Zoë", "李", "c", "p", "x_1", "7up"]
LABELS = {
    "numbers": lambda node: node,
    "scattered": lambda node: 7 * node % 11,
    "names": NAMES.__getitem__,
    "numbered names": lambda node: f"node{node + 1}",
    "letters": "uvabcdest".__getitem__,
}


def random_graphs(directed):
    for seed, label in enumerate([*LABELS.values()] * 2):
        graph = nx.gnm_random_graph(9, 1 + seed % 8, seed=seed, directed=directed)
        if seed % 2:
            nx.set_edge_attributes(graph, 2.5, "weight")
        yield nx.relabel_nodes(graph, label)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", [*WRITERS, *EDGE_WRITERS])
def test_what_networkx_writes_reads_back(tmp_path, name, directed):
    for graph in random_graphs(directed):
        {**WRITERS, **EDGE_WRITERS}[name](graph, tmp_path / name)
        if name in EDGE_WRITERS:
            graph.remove_nodes_from(list(nx.isolates(graph)))
        header = False if name in ("bare.edgelist", "tabs.edgelist") else None
        is_unsaid = name in EDGE_WRITERS or "adjlist" in name or "matrix" in name
        assert_reads_as(tmp_path / name, graph, directed=directed and is_unsaid, header=header)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WRITERS)
def test_odd_graphs_read_back_or_are_refused(tmp_path, name):
    path = tmp_path / name
    tuples = [] if name == "a.gml" else [nx.grid_2d_graph(2, 3)]  # that writer respells them
    for graph in (*tuples, nx.empty_graph(3), nx.MultiGraph([(0, 1), (0, 1)])):
        WRITERS[name](graph, path)
        assert_reads_as(path, graph)
    cities = graph_of("New_York-Boston-Salt_Lake_City El_Paso")
    WRITERS[name](cities, path)
    if name == "a.adjlist":  # networkx cannot read it either
        with pytest.raises(InputError, match="a name has blanks"):
            read(Domination, path)
    else:
        assert_reads_as(path, cities)


def test_a_tree_in_json(write):
    tree = graph_of("a-b-c a-d", nx.DiGraph)
    assert_reads_as(write("a.json", json.dumps(nx.tree_data(tree, "a"))), tree)


@pytest.mark.parametrize("encode", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
@pytest.mark.parametrize("header", [False, True])
def test_each_graph_of_a_graph6_file_is_an_instance(write, encode, header):
    # 28 and 60 nodes are written [ and {, as JSON starts; 63 take a longer prefix.
    for first in (28, 60, 63):
        graphs = [nx.cycle_graph(first), *nx.graph_atlas_g()[:53]]
        path = write("a", b"".join(encode(graph, header=header) for graph in graphs))
        assert read(Domination, path) == [Domination.from_graph(g) for g in graphs if len(g)]


@pytest.mark.parametrize("directed", [False, True])
def test_matrices_from_scipy_and_numpy(tmp_path, directed):
    graph = nx.gnm_random_graph(7, 5, seed=1, directed=directed)
    from_one = nx.relabel_nodes(graph, lambda node: node + 1)
    for matrix in (nx.to_scipy_sparse_array(graph), 0.5 * nx.to_numpy_array(graph)):
        scipy.io.mmwrite(tmp_path / "a.mtx", matrix)
        assert_reads_as(tmp_path / "a.mtx", from_one)
    np.savetxt(tmp_path / "a.txt", nx.to_numpy_array(graph))
    assert_reads_as(tmp_path / "a.txt", graph, format="matrix" if directed else None)


MTX = "%%MatrixMarket matrix coordinate pattern symmetric\n% note\n5 5 2\n2 1\n3 2\n"
GML = "graph\n[\n node\n [\n id 0\n ]\n node\n [\n id 1\n ]\n edge\n [\n source 0\n target 1\n ]\n]"
PAJEK = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edges\n1 2\n2 3\n'
METIS = "4 3 0\n2 3 4\n1\n1\n1\n"
MATRIX = "0 1 0\n1 0 1\n0 1 0\n"
ADJLIST = "0 1 2 3\n1\n2\n3\n"
SNAP = "# Directed graph\n# Nodes: 4 Edges: 3\n# FromNodeId\tToNodeId\n1\t0\n2\t0\n3\t0\n"
NESTED = (
    '<graphml><graph edgedefault="undirected"><node id="a"/><node id="g"><graph><node id="x"/>'
    '<node id="y"/><node id="z"/><edge source="x" target="y"/></graph></node>'
    '<edge source="a" target="g"/></graph></graphml>'
)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.edges", "node_1,node_2\n0,1\n1,2\n", "0-1-2"),
        ("a.edges", "1 2 # a road\n2 3 #another\n", "1-2-3"),
        ("a.edges", "Roads of 2024\n\nuser1 user2\n1 2\n2 3\n", "1-2-3"),
        ("a.edges", "Who knows whom\n\nann bob\nbob cy\n", "ann-bob-cy"),
        ("a.edges", "3 3 3\n1 2 0.5\n2 3 0,5\n1 3 1\n", "1-2-3-1"),
        ("a.edges", "99999 1e+05\n1e+05 1\n", "99999-100000-1"),
        ("a.edges", "007 7\n", "007-7"),
        ("a.edges", '"New York" Boston\nBoston Salem\n', "New_York-Boston-Salem"),
        ("a.edges", "protein1 protein2 score\nBRCA TP53 900\n", "BRCA-TP53"),
        ("a.edges", "# weight,target,source\n5,1,2\n7,2,3\n", "1-2-3"),
        ("a.txt", "0 1\n0 2\n2 3\n", "1-0-2-3"),
        ("a.txt", "ann bob\nbob cy\n", "ann-bob-cy"),
        ("a.txt", "1 2 {}\n2 3 {'colour': '#fff'}\n", "1-2-3"),
        ("my_edges.txt", "1 2\n1 3\n2 3\n", "1-2-3-1"),
        ("a.txt", "# Undirected graph: a.txt\n# Nodes: 3 Edges: 1\n1\t2\n", "1-2 3"),
        ("out.a", "% sym unweighted\n% 2 3 3\n1 2 1\t1300000000\n2 3 1\t1300000001\n", "1-2-3"),
        ("out.a", "% bip unweighted\n% 2 2 2\n1 1\n2 1\n", "L1-R1-L2 R2"),
        ("a.csv", "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,1.0\n", "1-2"),
        ("a.csv", "Id;Weight;Target;Source\n0;0,5;2;1\n1;2,5;3;2\n", "1-2-3"),
        ("a.csv", "Exported today\n\nweight,from,to\n3,a,b\n4,b,c\n", "a-b-c"),
        ("a.csv", "year,pupil,tutor\n2020,ann,bob\n2021,bob,cy\n", "ann-bob-cy"),
        ("a.csv", "ann,bob\nbob,cy\nNew York\n", "ann-bob-cy New_York"),
        ("a.csv", "from,to\n1,2\nfrom,to\n2,3\n4,NA\n", "1-2-3 4"),
        ("a.csv", 'source,target\n"Lee, Ann",bob\n', "Lee,_Ann-bob"),
        ("a.csv", '"","V1","V2"\n"1",5,6\n"2",6,7\n', "5-6-7"),
        ("a.txt", '"from" "to"\n"1" 5 6\n"4" 6 7\n', "5-6-7"),
        ("a.csv", ",0,1\n0,5,6\n1,6,7\n", "5-6-7"),
        ("a.csv", "0,1\nann,bob\nbob,cy\n", "ann-bob-cy"),
        ("a.edges", "0,ann,bob\n1,bob,cy\n", "ann-bob-cy"),
        ("a.txt", "   source  target\n0       5       6\n1       6       7\n", "5-6-7"),
        ("a.mtx", MTX, "1-2-3 4 5"),
        ("a.txt", MTX.replace("%%", "%").replace("3 2\n", "3 2 7\n"), "1-2-3 4 5"),
        ("a.txt", 'Creator "me"\n' + GML, "0-1"),
        ("a.gml", GML[:-1] + ' edge [ source 1 target 0 _key "é" w NaN ] ]', "0-1"),
        ("a.txt", PAJEK, "a-b-c"),
        ("a.net", "*Network a\n*Vertices 4\n*Arcs\n*Edgeslist\n1 2 3\n", "2-1-3 4"),
        ("a.net", '*Vertices 2\n1 "a"\n2 "a"\n*Matrix\n0 1\n1 0\n', "1-2"),
        ("a.graph", METIS, "2-1-3 1-4"),
        ("a.txt", METIS, "2-1-3 1-4"),
        ("a.graph", "% lone nodes\n5 1 1\n\n4 9\n% here\n\n2 9\n\n", "2-4 1 3 5"),
        ("a.graph", "4 4\n2 4\n1 3\n2 4\n1 3\n", "1-2-3-4-1"),
        ("a.txt", MATRIX, "0-1-2"),
        ("a.txt", "3\n" + MATRIX, "0-1-2"),
        ("a.csv", ";a;b;c\na;0;1;0\nb;1;0;1\nc;0;1;0\n", "a-b-c"),
        ("a.csv", '"a","b","c"\n0,1,0\n1,0,1\n0,1,0\n', "a-b-c"),
        ("a.txt", '"V1" "V2" "V3"\n"1" 0 1 0\n"2" 1 0 1\n"3" 0 1 0\n', "1-2-3"),
        ("a.adjlist", ADJLIST, "1-0-2 0-3"),
        ("a.txt", "1: 2, 3\n2: 1\n3: 1\n4:\n", "2-1-3 4"),
        ("a.gr", "p tw 3 1\n1 2\n", "1-2 3"),
        ("a.clq", "p edge 3 1\ne 1 2 7\n", "1-2 3"),
        ("a.graphml", NESTED, "a-g x-y z"),
        (
            "a.json",
            '{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":0,"target":1}]}',
            "a-b",
        ),
        ("a.json", '{"nodes": [1, 2, 3], "edges": [[1, 2]]}', "1-2 3"),
    ],
)
def test_undirected_graphs_as_they_come(write, name, text, expected):
    assert_reads_as(write(name, text), graph_of(expected))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.txt", SNAP, "1-0 2-0 3-0"),
        ("out.a", "% asym unweighted\n1 2\n", "1-2"),
        ("a.csv", "Target,Source,Type\n2,1,Directed\n3,2,Undirected\n", "1-2-3-2"),
        ("a.net", "*Vertices 3\n*Edges\n2 3\n*Arcs\n1 2\n", "1-2-3-2"),
        ("a.gr", "p sp 2 1\na 2 1 803\n", "2-1"),
        ("a.mtx", MTX.replace("symmetric", "general"), "3-2-1 4 5"),
        ("a.graphml", NESTED.replace('"y"/></', '"y" directed="true"/></'), "a-g-a x-y z"),
        (
            "a.gexf",
            '<gexf xmlns="http://www.gexf.net/1.2draft"><graph><nodes><node id="1"/><node id="2"/>'
            '<node id="3"/></nodes><edges><edge source="1" target="2" type="directed"/>'
            '<edge source="2" target="3"/></edges></graph></gexf>',
            "1-2-3-2",
        ),
    ],
)
def test_arcs_that_a_file_declares_are_kept(write, name, text, expected):
    assert_reads_as(write(name, text), graph_of(expected, nx.DiGraph))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.mtx", MTX),
        ("a.gml", GML),
        ("a.net", PAJEK),
        ("a.gr", "p ds 2 1\n1 2\n"),
        ("a.graphml", NESTED),
        ("a.json", '{"nodes": [{"id": 1}], "links": []}'),
        ("a.json", '{"rows": 1, "columns": 2}'),
    ],
)
def test_a_forced_format_refuses_another_and_names_it(write, name, text):
    (case,) = read_cases(Domination, write(name, text))
    for path in (write(name, text), write("a.txt", text)):
        for format in formats_of(Domination).keys() - {case.format, "dimacs"}:
            advice = None if case.format == "json" else f"--format {case.format}"
            with pytest.raises(InputError, match=advice):
                read(Domination, path, format=format)


@pytest.mark.parametrize(
    ("problem", "name", "text", "words"),
    [
        (Domination, "a.txt", "0 1 1\n0 0 1\n0 0 0\n", "give --format matrix"),
        (Domination, "a.txt", MATRIX + "a b c\n", "labels go above it"),
        (Domination, "a.csv", "a,b,c,\n0,1,0,a\n1,0,1,b\n0,1,0,c\n", "labels go above it"),
        (Domination, "a.csv", "row,column\n1,2\n2,3\n", "an edge's ends"),
        (Domination, "a.edges", "e 1 2\ne 2 3\n", "DIMACS's `p edge N M`"),
        (Domination, "a.adjlist", "source,target,weight\na,b,1\n", "give --format edges"),
        (Domination, "a.edges", "1 -> 2\n", "expected an edge"),
        (Domination, "a.edges", "New York Boston {}\n", "blanks in quotes"),
        (Domination, "a.edges", "4 9\n1 2\n2 3\n3 4\n", "promises 9 edges"),
        (Domination, "a.txt", SNAP[:-4], "promises 3 edges; found 2"),
        (Domination, "a.mtx", MTX[:-4], "promises 2 entries; found 1"),
        (Domination, "a.mtx", MTX.replace("3 2\n", "3 2x\n"), "line 5: expected an entry"),
        (Domination, "a.mtx", MTX.replace("5 5", "5 6"), "is square"),
        (Domination, "a.graph", "3 1\n2\n3\n\n", "vertex 1 lists 2, but 2 does not list 1"),
        (Domination, "a.graph", "1 2\n2 3\n3 4\n", "give --format edges"),
        (Domination, "a.g6", "IheA@GUAo\nIheA@GUA\n", "line 2: graph6 of 10 nodes takes 8"),
        (Domination, "a.gml", GML.replace("target 1", "target 2"), "undefined target 2"),
        (Domination, "a.net", PAJEK + "3 4\n", "line 8: there is no vertex 4"),
        (Domination, "a.json", '{"nodes":[{"id":1}],"links":[{"source":1,"target":2}]}', "to 2,"),
        (Domination, "a.graphml", NESTED.replace("<edge ", "<hyperedge/><edge "), "hyperedge"),
        (Domination, "a.txt", "graph G {\n a -- b\n}\n", "is Graphviz's DOT"),
        (Cut, "a.txt", SNAP, "an edge list, but a cut needs a value on every node"),
        (Cut, "a.txt", MTX, "Matrix Market, but a cut needs"),
        (Tiling, "a.txt", GML, "GML, but a tiling takes no graph"),
    ],
)
def test_refusals_name_the_cause_and_the_way_on(write, problem, name, text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(problem, write(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n99999999 99999999 0\n"),
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n9 9 9999999999\n"),
        ("a.mtx", "%%MatrixMarket matrix array real general\n4000000 4000000\n"),
        ("a.s6", ":~~~~~~~~\n"),
        ("a.s6", ":~~??N~~~\n" * 50),
        ("a.net", "*Vertices 9999999999\n"),
        ("a.graph", "9999999999 1\n"),
        ("a.txt", "# Nodes: 9999999999 Edges: 1\n1 2\n"),
        ("edges.dat", "9999999999 1\n1 2\n"),
    ],
)
def test_a_short_file_that_claims_to_be_huge_is_refused_at_once(write, name, text):
    start = time.process_time()
    with pytest.raises(InputError, match="the limit is"):
        read(Domination, write(name, text))
    assert time.process_time() - start < 1


def test_a_judge_file_keeps_its_meaning_unless_a_format_is_given(write):
    path = write("star.txt", "5 4\n1 2\n1 3\n1 4\n1 5\n")
    assert read(Domination, path) == [Domination.from_grid(5, 5, [(0, c) for c in range(1, 5)])]
    assert_reads_as(path, graph_of("2-1-3 4-1-5"), format="edges", header=True)
    assert len(read(Domination, write("a.txt", SNAP), format="judge")) == 3


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name in WRITERS if not re.search("adjl|matrix", name)])
def test_the_weight_is_any_attribute(tmp_path, name):
    graph, values = nx.path_graph("abc"), {"a": 4, "b": 1, "c": 3}
    as_written = {node: str(value) for node, value in values.items()} if ".net" in name else values
    nx.set_node_attributes(graph, as_written, "population")
    WRITERS[name](graph, path := tmp_path / name)
    assert read(Cut, path, weight="population") == [Cut.from_graph(graph, values)]
    assert read(Domination, path, weight="population")[0].weights == values
    for options in ({}, {"weight": "people"}):
        with pytest.raises(InputError, match=r"give --weight with one of .*'population'"):
            read(Cut, path, **options)


@pytest.mark.parametrize(
    ("name", "text", "weight", "values"),
    [
        ("a.col", "p edge 3 1\nn 2 7\ne 1 2\n", None, [1, 7, 1]),
        ("a.col", "p edge 2 1\ne 1 2\n", None, [1, 1]),
        ("a.graph", "3 1 11\n4 2 9\n1 1 9\n3\n", None, [4, 1, 3]),
        ("a.graph", "2 1 010 2\n4 5 2\n6 7 1\n", "weight2", [5, 7]),
        ("a.gml", "graph [ node [ id 0 weight 1e+05 ] ]", None, [100000]),
        (
            "a.graphml",
            '<graphml><key id="w" for="all" attr.name="weight" attr.type="int"><default>5</default>'
            '</key><graph><node id="a"/><node id="b"><data key="w">2</data></node>'
            "</graph></graphml>",
            None,
            [5, 2],
        ),
    ],
)
def test_weights_and_their_defaults(write, name, text, weight, values):
    assert list(read(Cut, write(name, text), weight=weight)[0].values.values()) == values


@pytest.mark.parametrize(("encoding", "name"), [("koi8-r", "Москва"), ("iso-8859-1", "Zürich")])
def test_a_declared_encoding_is_used(tmp_path, encoding, name):
    nx.write_graphml(nx.empty_graph([name]), tmp_path / "a.graphml", encoding=encoding)
    assert read(Domination, tmp_path / "a.graphml")[0].nodes == (name,)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


PACKED = {
    "a.edges.gz": gzip.compress,
    "A.EDGES.BZ2": bz2.compress,
    "a.edges.xz": lzma.compress,
    "a.zip": lambda data: zipped({"a.edges": data, "readme.html": b"", "__MACOSX/._a": b""}),
    "a.tar.bz2": lambda data: tarred({"a/README.a": b"", "a/meta.a": b"", "a/a.edges": data}),
}


@pytest.mark.parametrize("name", PACKED)
def test_compressed_files(write, monkeypatch, name):
    data = PACKED[name](b"3 1\n1 2\n2 4\n" * 40)
    assert_reads_as(write(name, data), graph_of("3-1-2-4"))
    with pytest.raises(InputError, match="not a readable archive"):
        read(Domination, write(name, data[:-20]))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 400)
    with pytest.raises(InputError, match="the limit for a file"):
        read(Domination, write(name, data))


def test_an_archive_of_several_files_is_refused(write):
    with pytest.raises(InputError, match=r"holds 'a\.gr', 'b\.gr'; unpack it"):
        read(Domination, write("a.zip", zipped({"a.gr": b"", "b.gr": b""})))


def test_an_edge_list_in_a_workbook(tmp_path):
    pd.DataFrame({"To": ["b", "c"], "From": ["a", "b"]}).to_excel(tmp_path / "a.xlsx")
    assert_reads_as(tmp_path / "a.xlsx", graph_of("a-b-c", nx.DiGraph), directed=True)


@pytest.mark.parametrize("problem", [Tiling, Cut, Domination])
def test_what_to_json_gives_reads_back(write, problem):
    for family in problem.families:
        for rules in ((), problem.known_rules[:1]):
            (instance,) = generate(problem, size=4, family=family, rules=rules)
            assert read(problem, write("a.json", json.dumps(instance.to_json()))) == [instance]
            assert problem.from_json(instance.to_json()) == instance


def test_a_tolerance_may_be_a_share_of_the_total():
    assert Cut.from_grid([[600, 399]], tolerance="1%").tolerance == 9
    assert Cut.from_grid([[-600, -400]]).with_options(tolerance="0.7 %").tolerance == 7
    for bad in ("-1%", "%", "1.5"):
        with pytest.raises(InputError, match="a whole number or a percentage"):
            Cut.from_grid([[1, 1]], tolerance=bad)
