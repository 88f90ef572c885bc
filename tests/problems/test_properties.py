"""Round trips, and readers that meet anything with an instance or an InputError."""

import contextlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from problems import Cut, Domination, InputError, InvalidWitness, Tiling, generate
from problems.files import file_text, json_text, parse
from problems.reading.source import Source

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


def read(problem, name, data):
    return [case.instance for case in parse(problem, Source.decode(name, data))]


def assert_read_or_refused(problem, name, data):
    try:
        found = read(problem, name, data)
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
