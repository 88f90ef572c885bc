"""Round trips, and readers that meet anything with an instance or an InputError."""

import contextlib
import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from problems import Cut, Domination, InputError, InvalidWitness, Tiling, generate
from problems.files.instances import file_text, parse
from problems.files.loading import decoded
from problems.files.source import ReadOptions
from problems.instance_json import json_text

PROBLEMS = st.sampled_from([Tiling, Cut, Domination])
NAMES = st.sampled_from(["a.txt", "a.csv", "a.tsv", "a.gr", "a.edges", "a.graphml", "a.json"])
TOKENS = st.sampled_from(
    [
        *'0123.#,;"\t -ecpn\n\n\n  ',
        "ds",
        "edge",
        "1.0",
        "1e3",
        "V1",
        "NA",
        "title",
        "\u3000",
        "\x0b",
        "[,1]",
    ]
)
GRAPH_FILES = {
    "a.edges": "% sym\n% 2 3 3\n1 2 1 13\n2 3 1 14 # a road\n",
    "a.edgelist": "3 2\n1 2 {}\n2 3 {'weight': 4}\n",
    "a.csv": 'Roads\n"",Source,Target,Type\n0,a,"b c",Directed\n1,a,d,Undirected\n2,e,\n',
    "a.txt": "# Directed graph\n# Nodes: 4 Edges: 2\n# FromNodeId\tToNodeId\n1\t0\n2\t0\n",
    "a.adjlist": "# GMT Fri Jan 1\n0 1 2\n1 2\n2\n",
    "a.multiline_adjlist": "a 2\nb {}\nc {}\nb 0\nc 0\n",
    "a.matrix": ",a,b,c\na,0,1,0\nb,1,0,0.5\nc,0,0.5,0\n",
    "a.graph": "% note\n4 2 011 1\n5 2 7\n1 1 7 3 2\n2 2 2\n9\n",
    "a.col": "c note\np edge 3 2\nn 1 4\ne 1 2\ne 2 3 9\n",
    "a.net": '*Vertices 3\n1 "a" 0 0 box ic Red\n*Arcs\n1 2 3\n*Edgeslist\n2 3 1\n',
    "a.mtx": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 1e3\n",
    "a.g6": ">>graph6<<IheA@GUAo\n:Fa@x^\n",
    "a.gml": 'graph [ node [ id 0 label "a" weight 1 ] edge [ source 0 target 0 ] ]',
    "a.json": '{"nodes": [{"id": 0, "weight": 1}], "adjacency": [[{"id": 0}]]}',
}
SLIPS = [
    *'0129-.#%*,;:"{}[]()\t\n\n  ~',
    "",
    "",
    "99999999999",
    "1e3",
    "NA",
    "\u00b2",
    "\u0663",
    "to",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 4) | st.floats() | st.sampled_from(["L3", "king"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "uses", "nodes", "edges"]), inner, max_size=2)
    ),
    max_leaves=8,
)


@st.composite
def instances(draw):
    problem = draw(PROBLEMS)
    family = draw(st.sampled_from(list(problem.families)))
    rules = [rule for rule in problem.known_rules if draw(st.booleans())]
    seed = draw(st.integers(0, 1000))
    return generate(problem, size=5, family=family, seed=seed, rules=rules, vary=True)[0]


def read(problem, name, data, format=None):
    source = replace(decoded(name, data), options=ReadOptions(format))
    return [case.instance for case in parse(problem, source)]


def assert_read_or_refused(problem, name, data, format=None):
    try:
        found = read(problem, name, data, format)
    except InputError as error:
        assert str(error).startswith(name)
    else:
        assert all(read(problem, "a", json_text(each).encode()) for each in found)


@given(instances())
def test_every_instance_survives_being_written_and_read(instance):
    assert read(type(instance), "a", json_text(instance).encode()) == [instance]
    text, suffix = file_text(instance)
    (again,) = read(type(instance), "a" + suffix, text.encode())
    assert again.with_rules(instance.rules) == instance


@settings(max_examples=500)
@given(PROBLEMS, NAMES, st.binary(max_size=40) | st.lists(TOKENS).map("".join).map(str.encode))
def test_readers_take_any_bytes(problem, name, data):
    assert_read_or_refused(problem, name, data)


@settings(max_examples=300)
@given(instances(), NAMES, st.integers(0, 200), st.integers(0, 3), TOKENS)
def test_readers_take_damaged_files(instance, name, place, length, token):
    text = file_text(instance)[0]
    place %= len(text)
    damaged = text[:place] + token + text[place + length :]
    assert_read_or_refused(type(instance), name, damaged.encode())


@pytest.mark.parametrize("name", GRAPH_FILES)
def test_graph_readers_take_damaged_files(name, rounds=80):
    rng = random.Random(name)
    assert read(Domination, name, GRAPH_FILES[name].encode())
    for _ in range(rounds):
        text = GRAPH_FILES[name]
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(SLIPS) + text[place + rng.choice([0, 1, 1, 2, 9]) :]
        problem = rng.choice([Domination, Domination, Cut])
        format = rng.choice(problem.formats).name if rng.random() < 0.3 else None
        assert_read_or_refused(problem, rng.choice([name, name, "a"]), text.encode(), format)


@settings(max_examples=300)
@given(instances(), JSON, st.data())
def test_json_takes_any_value_anywhere(instance, value, data):
    document = json.loads(json_text(instance))
    holder = document["graph"] if "graph" in document and data.draw(st.booleans()) else document
    holder[data.draw(st.sampled_from(sorted(holder)))] = value
    assert_read_or_refused(type(instance), "a.json", json.dumps(document).encode())


@settings(max_examples=300)
@given(instances(), JSON)
def test_checkers_take_any_witness(instance, witness):
    with contextlib.suppress(InvalidWitness):
        value = instance.check(witness)
        assert (value is not None) == instance.optimises


@given(instances())
def test_shrinking_keeps_the_rules_and_makes_valid_instances(instance):
    for candidate, _ in zip(instance.smaller([]), range(40), strict=False):
        assert candidate.rules == instance.rules
        assert read(type(instance), "a", json_text(candidate).encode()) == [candidate]
