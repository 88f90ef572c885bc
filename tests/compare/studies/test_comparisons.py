"""The formulation table, the baseline, the effects of a grid and the holdout, worked by hand."""

from math import inf, sqrt

import numpy as np
from pytest import approx
from scipy.stats import wilcoxon

from compare import bench
from compare.runs import Run
from compare.studies.analysis import statistics
from compare.studies.report import formulations, instances, tables
from compare.studies.report.layout import laid_out
from compare.studies.store.records import Grid
from tests.compare.studies.helpers import named, read_results, suite_of, timed

GRID = Grid("m", {"a": ["0", "1"], "b": ["x", "y"]}, ["0x", "0y", "1x", "1y"])


def compared(db, runs, kind, **keys):
    (table,) = (t for t in tables.overview(suite_of(db, runs, **keys), False) if t.kind == kind)
    return named(table)


def formulation_table(db, runs):
    suite = suite_of(db, runs, limit=7.0)
    return formulations.table(suite)


def test_the_formulation_table(db):
    def tight(seconds, nodes, root):
        return timed("tight", seconds, 10, details={"nodes": nodes, "root_bound": root})

    stopped = timed("weak", 7, 10, status="feasible", bound=8, details={"root_bound": 9.5})
    runs = {
        "tight": [tight(1, 4, 9), tight(7, 6, 8), tight(3, 1, 10)],
        "weak": [stopped, inf, timed("weak", 1, 10, details={"root_bound": 5})],
    }
    table = formulation_table(db, runs)
    shown = ["group", "method", "root gap (%)", "nodes", "solved", "time (s)", "final gap (%)"]
    assert [[row[column] for column in shown] for row in named(table)] == [
        ["group 0", "tight", approx(15), 4, 2, approx(3), 0],  # sqrt(2 * 8) - 1
        ["group 0", "weak", approx(5), None, 0, approx(7), approx(60)],  # 20% and 100%
        ["group 1", "tight", 0, 1, 1, approx(3), 0],
        ["group 1", "weak", 50, None, 1, approx(1), 0],
    ]
    head, blocks, footnotes = laid_out(table)
    assert [entry.text for entry in head] == shown[1:]
    assert blocks[0].heading == "group 0, 2 instances, 2 runs"
    # The root gap of one run out of two is marked. No root gap wins.
    assert blocks[0].rows[1][1].text == "5.00*" and footnotes[0].startswith("*")
    assert [[e.text for e in row if e.is_best] for block in blocks for row in block.rows] == [
        ["2", "3.00", "0.00"],
        [],
        [],
        ["1.00"],
    ]


def test_a_root_bound_past_the_optimum_is_named_and_not_counted(db):
    runs = {
        "false": [timed("false", 1, 10, details={"root_bound": 11})],
        "cheat": [timed("c", 1, 12)],
    }
    table = formulation_table(db, runs)
    assert "A root bound of false rules out a known solution" in table.caption
    assert named(table)[0]["root gap (%)"] is None
    assert table.data()[1][1][3:] == ["cheat (refuted)", *[None] * 13]


def test_a_skipped_group_does_not_read_as_time_outs(db):
    rows = named(formulation_table(db, {"a": [1, *[Run("a", "skipped")] * 2]}))
    assert [(row["skipped"], row["time (s)"]) for row in rows] == [(1, approx(3)), (1, None)]


def test_holm():
    # Sorted, times 4, 3, 2 and 1: 0.02, 0.03, 0.06 and 0.04, which is raised to 0.06.
    assert statistics.holm([0.01, 0.04, 0.03, 0.005]) == approx([0.03, 0.06, 0.06, 0.02])
    assert statistics.holm([0.6, 0.7]) == [1, 1] and statistics.holm([]) == []


def test_against_a_baseline(db):
    runs = {
        "base": [2, 3, 4, 5, 6, inf, inf],
        "fast": [1, 1, 1, 1, 1, 1, inf],
        "mixed": [2.2, 1, 1, 1, 1, Run("mixed", "skipped"), inf],
        "cheat": [timed("cheat", 0.1, 2)] * 7,
    }
    base, fast, mixed, cheat = compared(db, runs, "baseline", baseline="base")
    assert (base["speed-up"], base["p"]) == (1, None)
    # The last instance is a tie. Of the 64 ways to sign six ranks, two are as extreme as all plus.
    assert [fast[key] for key in ("instances", "wins", "losses", "p")] == [7, 6, 0, 2 / 64]
    assert (fast["speed-up"], fast["unsolved"]) == (approx(7200 ** (1 / 7)), "1 vs 2")
    # Only the smallest of five ranks is minus: 4 ways of 32.
    assert [mixed[key] for key in ("instances", "wins", "losses", "p")] == [6, 4, 1, 4 / 32]
    assert (fast["Holm p"], mixed["Holm p"]) == (4 / 64, 4 / 32)
    assert set(cheat.values()) == {"cheat (refuted)", None}


def test_nothing_is_tested_against_a_refuted_baseline(db):
    rows = compared(db, {"cheat": [timed("cheat", 1, 2)], "a": [1]}, "baseline", baseline="cheat")
    assert [row["p"] for row in rows] == [None, None] and rows[0]["method"] == "cheat (refuted)"


def test_seeds_are_not_counted_as_instances():
    first, second = np.random.default_rng(0).lognormal(0, 1, (2, 30, 5))
    pair = statistics.Pair(np.where(first > 4, inf, first), second, 4)
    means = [np.log(np.minimum(each, 4)).mean(axis=1) for each in (first, second)]
    assert pair.p == approx(wilcoxon(*means).pvalue)
    assert statistics.Pair(second, second, 4).p == 1


def test_the_effect_of_each_switch(db):
    # a = 1 divides the time by 2 on one instance and by 8 on the other. b = y triples it.
    runs = {"0x": [2, 8], "0y": [6, 24], "1x": [1, 1], "1y": [3, 3]}
    a, b = compared(db, runs, "effects", grids=[GRID], limit=30.0)
    shown = ["switch", "from", "to", "speed-up"]
    assert [a[key] for key in shown] == ["a", "0", "1", approx(4)]
    assert [b[key] for key in shown] == ["b", "x", "y", approx(1 / 3)]


def test_a_refuted_setting_takes_its_partners_out_of_the_effects(db):
    runs = {"0x": [4], "0y": [8], "1x": [1], "1y": [timed("1y", 0.01, 2)]}
    a, b = compared(db, runs, "effects", grids=[GRID])
    assert (a["speed-up"], b["speed-up"]) == approx((4, 1 / 2))


def test_the_choice_never_sees_the_held_out_instances(tmp_path):
    design = {"grids": [GRID], "holdout": 0.5}
    blank = suite_of(tmp_path / "blank.db", {name: [1] * 4 for name in GRID.methods}, **design)
    held = [member.instance in blank.held_out for member in blank.members]
    assert sum(held[:2]) == sum(held[2:]) == 1  # one from each group
    parts = {row["instance"]: row["part"] for row in named(instances.outcomes(blank))}
    assert [parts[member.name] == "test" for member in blank.members] == held
    # Seconds in training and in the test. 1x ties in training, and is the best overall.
    seconds = {"0x": (3, 4), "0y": (1, 8), "1x": (1, 0.1), "1y": (2, 0.1)}
    runs = {name: [pair[is_held] for is_held in held] for name, pair in seconds.items()}
    chosen, first = compared(tmp_path / "runs.db", runs, "holdout", **design)
    shown = ["method", "role", "training PAR2 (s)", "test PAR2 (s)", "instances", "speed-up"]
    assert [chosen[key] for key in shown] == ["0y", "chosen", 1, 8, 2, approx(1 / 2)]
    assert [first[key] for key in shown] == ["0x", "first", 3, 4, None, None]


def test_without_a_grid_the_choice_is_among_all_methods(db):
    runs = {"a": [3] * 4, "b": [2] * 4, "base": [2 * sqrt(2)] * 4}
    chosen, base = compared(db, runs, "holdout", holdout=0.25, baseline="base")
    assert (chosen["method"], chosen["instances"], base["role"]) == ("b", 1, "baseline")
    assert chosen["speed-up"] == approx(sqrt(2))


def test_from_a_study_file_to_the_terminal(cli, study, db):
    path = study("again", top='baseline = "again"\nholdout = 0.5', sizes=[3], count=4)
    grid = '[{ method = "m.py:brute", name = "B", grid = { flavour = [0, 1, 2], pause = 0 } }, '
    path.write_text(path.read_text().replace("methods = [", f"methods = {grid}"))
    bench(path, db)
    _, _, effects, _ = tables.overview(read_results(db).suites[0], False)
    assert [row[:4] for row in effects.data()[1]] == [["B", "flavour", "0", v] for v in "12"]
    said = cli("report", db).stdout
    assert "against m.py:again" in said and "chosen on 2 instances, tested on 2" in said
    assert "domination: formulations" in said
