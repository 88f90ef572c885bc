from statistics import median

from benchmarks import peers
from benchmarks.measuring import goals, on_stored, scaling, seconds, stored_boards, timed, within
from problems import Cut, generate

SEED = 2026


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


def cut_goals():
    rows = []
    for rule in ("default", "split-rest"):
        rules = [] if rule == "default" else [rule]
        fresh = generate(Cut, 5 * len(Cut.usual_families), size=9, seed=SEED, rules=rules)
        runs = on_stored(stored_boards(Cut, "9x9*", rule), "classic", 30, memory_limit="1GB")
        runs += [timed(board, "classic", 30, memory_limit="1GB") for board in fresh]
        walls, peaks = [run.wall for run in runs], [run.peak_mb for run in runs]
        proved = sum(within(run, 5) for run in runs)
        rows += [
            (
                f"`classic`, 9x9, {rule}: 22 stored and {len(fresh)} fresh boards",
                "each in 5 s and 1 GB",
                f"{proved} of {len(runs)}; at worst {seconds(max(walls))}, {max(peaks):.0f} MB",
                proved == len(runs),
            ),
            (
                "the same, median",
                "0.3 s, 64 MB",
                f"{seconds(median(walls))}, {median(peaks):.0f} MB",
                median(walls) < 0.3 and median(peaks) < 64,
            ),
        ]
    large = on_stored(stored_boards(Cut, "12x12*"), "classic", 60)
    measured = ", ".join(seconds(run.wall) if run.proved else "unproved" for run in large)
    rows.append(
        ("`classic`, the 3 stored 12x12", "30 s each", measured, all(within(r, 30) for r in large))
    )
    ours, theirs = (
        sum(within(run, 5) for run in on_stored(stored_boards(Cut, "9x9*"), method, 5))
        for method in ("cpsat", peers.default_cpsat)
    )
    measured = f"{ours}; CP-SAT's defaults on the plain model: {theirs}"
    return goals(
        [*rows, ("`cpsat`, the 22 stored 9x9", "20 proved in 5 s each", measured, ours >= 20)]
    )
