from pathlib import Path

import pytest

from compare.studies.plan import instances
from compare.studies.plan.study import read_study
from problems import Cut, InputError, generate
from tests.compare.studies.helpers import HEAD, PLUGINS

SUITE = HEAD + 'sizes = [2]\nmethods = ["m.py:brute"]\n'


@pytest.fixture(autouse=True)
def plugins(write):
    write("m.py", PLUGINS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time_limt = 5\n" + SUITE, "line 1: unknown key 'time_limt'; did you mean 'time_limit'"),
        (SUITE + SUITE + "cuont = 2", "line 11: unknown key 'cuont'; did you mean 'count'"),
        (SUITE + "seed = 2", "did you mean 'seeds'"),
        (SUITE.replace("suite", "suites"), "line 1: unknown key 'suites'; did you mean 'suite'"),
        ('[suite]\nproblem = "cut"', "double brackets"),
        ("seeds = [1\n" + SUITE, "line 2: broken TOML"),
        ("\nseeds = [1, 1]\n" + SUITE, "line 2: a seed is listed twice"),
        ("seeds = []\n" + SUITE, "seeds is empty"),
        ("seeds = [-1]\n" + SUITE, "at least 0"),
        ("time_limit = inf\n" + SUITE, "finite time limit"),
        ('\nbaseline = "m.py:brut"\n' + SUITE, "line 2: unknown baseline .* mean 'm.py:brute'"),
        (SUITE + 'baseline = "cpsat"', "line 6: unknown baseline 'cpsat'"),
        (SUITE + "baseline = 1", "line 6: baseline must be text"),
        (
            SUITE.replace('brute"', 'brute[flavour=1]", "m.py:brute[flavour=2]"')
            + 'baseline = "brute"',
            r"line 6: 'brute' may mean m.py:brute\[flavour=1\] or",
        ),
        ("holdout = 50\n" + SUITE, "line 1: holdout is a share of the instances"),
        ("holdout = true\n" + SUITE, "holdout is a share"),
        (SUITE + "holdout = 0.5", "line 6: .* leaves one part of domination empty"),
        ("shift = 0\n" + SUITE, "shift must be a positive"),
        (SUITE + 'time_limit = "5"', "line 6: the time limit must be a positive number"),
        (SUITE + 'memory_limit = "lots"', "line 6: a memory limit is like"),
        (SUITE + 'rules = ["independant"]', "line 6: .* did you mean 'independent'"),
        (SUITE + "count = 10_000_000_000", "line 6: .* the limit is 2,000,000"),
        (SUITE + 'files = ["nowhere/*.txt"]', "line 6: no file matches"),
        (SUITE + "tolerance = 1", "line 6: domination has no option 'tolerance'"),
        (SUITE + "instances = [1]", "expected domination objects"),
        ((SUITE + 'name = "a"\n') * 2, "line 12: two suites are named 'a'"),
        (SUITE.replace("random", "randon"), "line 3: .* did you mean 'random'"),
        (SUITE.replace("domination", "dominion"), "line 2: .* did you mean 'domination'"),
        (SUITE.replace("sizes = [2]", ""), "need sizes too"),
        (SUITE.replace("[2]", "[1.5]"), "line 4: a size must be a whole number"),
        (SUITE.replace("brute", "brut"), "line 5: .* did you mean 'brute'"),
        (SUITE.replace('"]', '", "m.py:brute"]'), "listed twice"),
        (SUITE.replace('"m.py:brute"', '{method = "m.py:brute", gird = {}}'), "mean 'grid'"),
        (SUITE.replace('"m.py:brute"', '{method = "m.py:brute", grid = {paus = 1}}'), "'pause'"),
        (SUITE.replace('"m.py:brute"', '{method = "m.py:brute", grid = {a = {}}}'), "a setting"),
        ('[[suite]]\nproblem = "domination"\nmethods = "m.py:brute"', "no instances"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read_study(write("study.toml", text))
    assert "study.toml, line" in str(caught.value)


def test_a_broken_board_is_blamed_itself(write):
    write("bad.txt", "3 2\n1 1\n")
    with pytest.raises(InputError, match=r"bad\.txt, line"):
        read_study(write("study.toml", SUITE + 'files = "bad.txt"'))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(write, encoding):
    text = ('title = "Moré"\n' + SUITE).replace("\n", "\r\n")
    assert read_study(write("study.toml", text.encode(encoding))).title == "Moré"


def test_files_grids_options_and_inherited_keys(write, tmp_path):
    (tmp_path / "boards").mkdir()
    write("boards/b[1].txt", "..\n.#\n")
    write("boards/a.txt", "2 0\n3 0\n")
    text = """
        time_limit = 5
        seeds = [3, 4]
        [[suite]]
        problem = "domination"
        files = ["boards/b[1].txt", "boards/*.txt"]
        rules = ["independent"]
        piece = "king"
        workers = 2
        methods = [
            { method = "m.py:brute", grid = { pause = 0, flavour = [1, 2] } },
            { method = "m.py:brute[pause=1]", name = "Slow", grid = { flavour = [1] } },
        ]
    """
    path = write("study.toml", text)
    ((name, suite),) = read_study(path).suites.items()
    assert (name, suite.seeds) == ("domination independent", [3, 4])
    assert (suite.limits.seconds, suite.limits.workers) == (5, 2)
    assert [b.name for b in suite.instances] == [
        "boards/b[1].txt",
        "boards/a.txt#1",
        "boards/a.txt#2",
    ]
    assert all(
        b.instance.rules | b.instance.features == {"independent", "piece"} for b in suite.instances
    )
    grid = [f"m.py:brute[flavour={flavour},pause=0]" for flavour in (1, 2)]
    assert list(suite.methods) == [*grid, "Slow[flavour=1]"]
    assert read_study(path, {"time_limit": 1}).suites[name].limits.seconds == 1


def test_a_baseline_may_be_typed_as_a_method_is_and_holds_where_it_is_listed(write):
    grid = '{ method = "m.py:brute", name = "B", grid = { flavour = [true, false], pause = 0 } }'
    text = 'baseline = "m.py:brute[flavour=off]"\n' + SUITE.replace('"m.py:brute"', grid) + SUITE
    baselines = [
        suite.design.baseline for suite in read_study(write("study.toml", text)).suites.values()
    ]
    assert baselines == ["B[flavour=false,pause=0]", None]


def test_generated_boards_are_those_of_generate():
    table = {"problem": Cut, "family": ["small", "wide"], "sizes": range(3, 5), "count": 2}
    study = read_study(
        {"suite": [{**table, "generator_seed": 7, "methods": [lambda cut: None]}] * 2}
    )
    assert list(study.suites) == ["cut", "cut #2"]
    boards = [board.instance for board in study.suites["cut"].instances if board.group == "wide 4"]
    assert boards == generate(Cut, 2, size=4, family="wide", seed=7)


GRID = {"method": "nowhere.py:f", "grid": {"a": range(10), "b": range(100)}}


@pytest.mark.parametrize(
    ("keys", "suites"),
    [
        ({"count": 400_000}, 3),
        ({"methods": [GRID] * 3}, 700),
        ({"seeds": range(10**12)}, 1),
        ({"sizes": range(1, 10**6), "family": ["small", "wide"]}, 1),
    ],
)
def test_too_many_runs_are_refused_before_any_instance_is_made(keys, suites, monkeypatch):
    monkeypatch.setattr(instances, "random_cases", None)
    with pytest.raises(InputError, match="the limit is 2,000,000"):
        read_study({"suite": [{"problem": "cut", "sizes": 3, **keys}] * suites})


def test_every_case_of_a_file_counts_towards_the_limit(write, monkeypatch):
    monkeypatch.setattr(instances, "random_cases", None)
    files = {"files": write("three.txt", "2 0\n3 0\n4 0\n"), "seeds": range(1000)}
    suites = [{"sizes": 3, "count": 997_500}, files]
    with pytest.raises(InputError, match="suite 2: 2,001,000 runs in the study"):
        read_study({"suite": [{"problem": "domination", **suite} for suite in suites]})


def test_instances_whose_names_print_alike_stay_apart():
    given = dict(zip([1, "1"], generate(Cut, 2, size=3), strict=True))
    study = read_study({"suite": [{"problem": Cut, "instances": given, "methods": lambda cut: 0}]})
    assert [each.name for each in study.suites["cut"].instances] == ["1", "1 #2"]


def test_the_example_has_four_formulations_and_their_referee():
    study = read_study(Path(__file__).parents[3] / "examples" / "study" / "study.toml")
    assert [len(suite.methods) for suite in study.suites.values()] == [5, 5]
