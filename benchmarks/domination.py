import os
import random
from pathlib import Path

import networkx as nx

from benchmarks import peers
from benchmarks.measuring import (
    goals,
    on_stored,
    scaling,
    seconds,
    spent,
    stored_boards,
    table,
    timed,
    times,
    within,
)
from problems import Domination, generate, read

SEED = 2026


def empty(side):
    return Domination.from_grid(side, side)


def domination_scaling():
    methods = {
        "`classic`": ("classic", ()),
        "`cpsat`": ("cpsat", ()),
        "CP-SAT, defaults": (peers.default_cpsat, ()),
        "HiGHS": (peers.highs, ()),
        "RC2": (peers.rc2, ()),
        "the article's row DP, C++ (its own rule)": (peers.cpp_rows, ("independent",)),
    }
    return scaling(
        "domination", "side", {n: [empty(n)] for n in (6, 9, 11, 13, 16, 20, 24)}, methods, 10
    )


def domination_goals():
    apart = empty(9).with_rules(["independent"])
    ours, cpp = (timed(apart, method, repeat=21) for method in ("classic", peers.cpp_rows))
    lead = cpp.wall / ours.wall
    rows = [
        (
            "`classic`, empty 9x9, independent",
            "25x the C++ row DP",
            f"{spent(ours)}, {times(lead)}",
            lead >= 25,
        )
    ]
    for method, side, limit in (
        ("classic", 20, 0.5),
        ("classic", 24, 3),
        ("classic", 29, 30),
        ("cpsat", 13, 5),
    ):
        run = timed(empty(side), method, memory_limit="3GB")
        measured = f"{spent(run)}, {run.peak_mb:.0f} MB"
        rows.append(
            (f"`{method}`, empty {side}x{side}", f"{limit} s, 3 GB", measured, within(run, limit))
        )
    short, long = (timed(Domination.from_grid(8, length), "classic") for length in (2000, 20000))
    growth = long.wall / short.wall
    rows.append(
        (
            "`classic`, 8x20000 against 8x2000",
            "linear: under 15x",
            times(growth),
            long.proved and growth < 15,
        )
    )
    (run,) = on_stored(stored_boards(Domination, "n40_b30*"), "cpsat", 60)
    rows.append(("`cpsat`, the stored 40x40, 30% blocked", "15 s", spent(run), within(run, 15)))
    return goals(rows + _auto())


def _auto():
    boards = stored_boards(Domination, "*") + stored_boards(Domination, "*", "independent")
    runs = on_stored(boards, "auto", 60)
    proved, total = sum(run.proved for run in runs), sum(run.wall for run in runs)
    measured = f"{proved} in {seconds(total)}"
    rows = [
        (
            "`auto`, the 44 stored answers",
            "all, in 60 s together",
            measured,
            proved == 44 and total < 60,
        )
    ]
    runs = [timed(_scattered(31, 0.1, seed), "auto") for seed in range(SEED, SEED + 6)]
    measured = ", ".join(seconds(run.wall) if run.proved else run.answer for run in runs)
    rows.append(
        (
            "`auto`, 6 fresh 31x31, 10% blocked",
            "60 s each",
            measured,
            all(within(r, 60) for r in runs),
        )
    )
    for family, share in (("sparse", 10), ("planted", 30)):
        run = timed(generate(Domination, size=200, family=family, seed=SEED)[0], "auto", 30)
        gap = run.value / run.bound - 1
        rows.append(
            (
                f"`auto`, 200x200, {share}% blocked",
                "a gap of 5% in 30 s",
                f"{gap:.1%} ({run.answer})",
                gap <= 0.05,
            )
        )
    return rows


def _scattered(side, share, seed):
    nodes = empty(side).nodes
    return Domination.from_grid(
        side, side, random.Random(seed).sample(nodes, round(share * len(nodes)))
    )


def domination_others():
    """Blocked boards and graphs. GRAPHS names a folder of further PACE files."""
    graphs = {
        "Petersen": nx.petersen_graph(),
        "Tutte": nx.tutte_graph(),
        "karate club": nx.karate_club_graph(),
    }
    boards = {name: Domination.from_graph(graph) for name, graph in graphs.items()}
    files = Path(os.environ["GRAPHS"]).glob("*.gr") if "GRAPHS" in os.environ else ()
    for path in sorted(files, key=lambda path: path.stat().st_size):
        boards[path.stem] = read(Domination, path)[0]
    boards["empty 12x12"] = empty(12)
    for pattern in ("n20_b10*", "n30_b30*", "n60_b50*"):
        boards.update({name: board for name, board, _ in stored_boards(Domination, pattern)})
    methods = {
        "`classic`": "classic",
        "`cpsat`": "cpsat",
        "CP-SAT, defaults": peers.default_cpsat,
        "HiGHS": peers.highs,
        "RC2": peers.rc2,
    }
    rows = []
    for name, board in boards.items():
        runs = [timed(board, method, 5) for method in methods.values()]
        (optimum,) = {run.value for run in runs if run.proved}
        guess = timed(board, peers.networkx_approximation).value
        walls = [seconds(run.wall) if within(run, 5) else "-" for run in runs]
        rows.append(
            [name, optimum, *walls, f"{guess} (+{guess / optimum - 1:.0%})" if guess else ""]
        )
    return table(["Instance", "Optimum", *methods, "networkx finds"], rows)
