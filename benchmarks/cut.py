from itertools import accumulate
from random import Random
from statistics import median

from benchmarks import peers
from benchmarks.measuring import (
    cases,
    on_stored,
    scaling,
    seconds,
    stored_boards,
    table,
    timed,
    within,
)
from compare.verdicts import judge
from solvetwice import Cut, generate

SEED = 2026
_LARGE_FAMILIES = ("small", "planted", "flat", "bimodal", "heavy", "tolerant", "holes", "graph")


def cut_scaling():
    methods = {
        "`classic`": ("classic", ()),
        "`cpsat`": ("cpsat", ()),
        "CP-SAT, defaults": (peers.default_cpsat, ()),
        "HiGHS": (peers.highs, ()),
        "the article's search, C++ (its own rules)": (peers.cpp_dfs, ("path", "split-rest")),
    }
    boards = {n: generate(Cut, 3, size=n, family="planted", seed=SEED) for n in range(4, 10)}
    return scaling("cut", "side", boards, methods, 5)


def cut_cases():
    rows = [_contest_size("default"), _contest_size("split-rest")]
    large = on_stored(stored_boards(Cut, "12x12*"), "classic", 60)
    measured = ", ".join(seconds(run.wall) if run.proved else "unproved" for run in large)
    rows.append((f"`classic`, {len(large)} stored 12x12 boards", measured))
    boards = stored_boards(Cut, "9x9*")
    ours, theirs = (
        sum(within(run, 5) for run in on_stored(boards, method, 5))
        for method in ("cpsat", peers.default_cpsat)
    )
    case = f"`cpsat`, {len(boards)} stored 9x9 boards, 5 s each"
    return cases([*rows, (case, f"{ours} proved", f"CP-SAT, defaults: {theirs} proved")])


def _contest_size(rule):
    rules, label = ([], "no rule") if rule == "default" else ([rule], f"`{rule}`")
    stored = stored_boards(Cut, "9x9*", rule)
    fresh = generate(Cut, 5 * len(Cut.usual_families), size=9, seed=SEED, rules=rules)
    runs = on_stored(stored, "classic", 30, memory_limit="1GB")
    runs += [timed(board, "classic", 30, memory_limit="1GB") for board in fresh]
    walls, peaks = [run.wall for run in runs], [run.peak_mb for run in runs]
    typical, worst = (f"{seconds(of(walls))}, {of(peaks):.0f} MB" for of in (median, max))
    return (
        f"`classic`, {len(stored)} stored and {len(fresh)} fresh 9x9 boards, {label}",
        f"{sum(run.proved for run in runs)} proved; median {typical}; at worst {worst}",
    )


def cut_large():
    """The size of the cut after 5 s, over the fewest cells that hold half of the total."""
    uniform = [(40, 40), (130, 130), (400, 400), (1000, 1000), (10, 1000), (37, 411)]
    boards = [("wide", shape) for shape in uniform]
    boards += [(family, (130, 130)) for family in _LARGE_FAMILIES]
    rows = []
    for family, shape in boards:
        board = Cut.families[family](Cut, Random(SEED), *shape)
        sums = accumulate(sorted(board.values.values(), reverse=True))
        bound = 1 + sum(2 * each < board.total - board.tolerance for each in sums)
        size = timed(board, "auto", 5).value
        ratio = f"{size / bound:.3f}" if size else "no cut"
        rows.append(("`{}` {}x{}".format(family, *shape), ratio))
    return table(["Board", "`auto`"], rows)


def cut_paths():
    boards = [board.with_rules(["path"]) for _, board, _ in stored_boards(Cut, "9x9*")]
    ours, theirs = (
        [timed(board, method, limit) for board in boards]
        for method, limit in (("classic", 30), ("classic.subsets", 5))
    )
    for judgement in map(judge, zip(ours, theirs, strict=True)):
        if judgement.refutes:
            raise RuntimeError(judgement.reason)
    walls, peak = [run.wall for run in ours], max(run.peak_mb for run in ours)
    measured = (
        f"{sum(within(run, 30) for run in ours)} proved, {sum(within(run, 5) for run in ours)} "
        f"within 5 s; median {seconds(median(walls))}; "
        f"at worst {seconds(max(walls))}, {peak:,.0f} MB"
    )
    peer = f"`classic.subsets`: {sum(within(run, 5) for run in theirs)} within 5 s"
    return cases([(f"`classic`, {len(boards)} stored 9x9 boards, `path`", measured, peer)])


def cut_path_models():
    def stored(pattern):
        return [board.with_rules(["path"]) for _, board, _ in stored_boards(Cut, pattern)]

    def fresh(side):
        return generate(Cut, 4, size=side, family="wide", seed=SEED, rules=["path"])

    plain = "cpsat.path[length=off,linearization_level=1]"
    rows = [
        ("cpsat", "stored 7x7", stored("7x7*"), 60),
        (plain, "stored 7x7", stored("7x7*"), 15),
        ("mip.flow", "stored 7x7", stored("7x7*"), 15),
        ("cpsat", "fresh `wide` 7x7", fresh(7), 15),
        ("cpsat", "fresh `wide` 8x8", fresh(8), 30),
        ("cpsat", "stored 9x9", stored("9x9*"), 30),
    ]
    return cases([_second_proofs(*row) for row in rows])


def _second_proofs(method, kind, boards, limit):
    walls = []
    for board in boards:
        if within(run := timed(board, method, limit), limit):
            walls.append(run.wall)
            if (judgement := judge([run, timed(board, "classic", 30)])).refutes:
                raise RuntimeError(judgement.reason)
    spent = f"; median {seconds(median(walls))}, at worst {seconds(max(walls))}" if walls else ""
    case = f"`{method}`, {len(boards)} {kind} boards, `path`, {limit} s each"
    return case, f"{len(walls)} proved{spent}"
