"""An own problem's files: `from_text` and `read_graph`."""

import gzip
import io
from dataclasses import dataclass

import networkx as nx
import pytest

from problems import InputError, Problem, read, read_graph
from problems.hooks import size_name_of
from problems.instance_json import json_text


@dataclass(frozen=True)
class Pile(Problem):
    weights: tuple[int, ...]

    @classmethod
    def from_text(cls, text):
        if text.startswith("none"):
            return None
        return [cls(tuple(map(int, line.strip("[]").split()))) for line in text.splitlines()]

    def check(self, witness):
        return 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dat", "1 2 3"),
        ("a.gr", "\ufeff1 2 3\r\n"),
        ("a.dat.gz", gzip.compress(b"1 2 3")),
        ("a.json", json_text(Pile((1, 2, 3)))),
        ("a.json", "[[1 2 3]]"),
    ],
)
def test_from_text_reads_whatever_is_not_our_json(write, name, content):
    assert read(Pile, write(name, content)) == [Pile((1, 2, 3))]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.dat", "1 x", r"a\.dat: from_text failed: ValueError.*test_own_files\.py, line"),
        ("a.dat", "none", r"a\.dat: from_text must return an instance"),
        ("a.json", '{"weights": [1,', r"a\.json, line 1: broken JSON"),
    ],
)
def test_errors_name_the_file(write, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(Pile, write(name, content))


def test_the_size_is_named_after_its_axis():
    assert size_name_of(Pile((4, 5, 6))) == "length of weights"


@pytest.mark.parametrize("suffix", ["graphml", "gml", "gexf", "adjlist", "edgelist"])
def test_read_graph_gives_back_what_networkx_wrote(tmp_path, suffix):
    graph = nx.relabel_nodes(nx.petersen_graph(), "node{}".format)
    getattr(nx, f"write_{suffix}")(graph, path := tmp_path / f"a.{suffix}")
    assert nx.utils.edges_equal(read_graph(path).edges, graph.edges)


def test_it_keeps_attributes_and_directions_and_loses_no_weight_unasked(write):
    graph = read_graph(io.StringIO("p edge 3 1\nn 1 -7\ne 2 1\n"), directed=True)
    assert (list(graph.edges), len(graph), graph.nodes[1]) == ([(2, 1)], 3, {"weight": -7})
    path = write("a.edges", "a b 5\nb c 6\n")
    with pytest.raises(InputError, match="would lose"):
        read_graph(path)
    assert len(read_graph(path, ignore_edge_data=True).edges) == 2
    with pytest.raises(InputError, match="holds 2 graphs"):
        read_graph(write("a.g6", "A_\nA_\n"))
