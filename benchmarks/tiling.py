from benchmarks import peers
from benchmarks.measuring import counted, goals, scaling, seconds, spent, timed, times, within
from problems import Tiling, generate

SEED = 2026


def deficient(k, count=1):
    return generate(Tiling, count, size=2**k, family="deficient", seed=SEED)


def tiling_scaling():
    methods = {
        "`cpsat` (a decomposition; equal windows are solved once)": "cpsat",
        "`cpsat.windows[reuse=false]` (each window solved)": "cpsat.windows[reuse=false]",
        "`cpsat.placements` (one model, tuned)": "cpsat.placements",
        "CP-SAT, defaults": peers.default_cpsat,
        "HiGHS": peers.highs,
        "CaDiCaL": peers.cadical,
        "xcover": peers.xcover,
        "exact-cover": peers.exact_cover,
        "`classic` (a construction, no search)": "classic",
        "the article's recursion, C++": peers.cpp_divide,
    }
    boards = {k: deficient(k) for k in range(3, 9)}
    return scaling("tiling", "k", boards, {label: (m, ()) for label, m in methods.items()}, 20)


def tiling_goals():
    (huge,) = deficient(13)
    ours, cpp, fill = (timed(huge, m, repeat=5) for m in ("classic", peers.cpp_divide, peers.fill))
    lead, floor, whole = (
        cpp.wall / ours.wall,
        ours.wall / fill.wall,
        ours.wall + ours.seconds["check"],
    )
    rows = [
        ("`classic`, k=13", "8x the C++ recursion", f"{spent(ours)}, {times(lead)}", lead >= 8),
        ("the same", "within 1.3x of filling an array", f"{floor:.2f}x", floor <= 1.3),
        (
            "the same, solved and checked",
            "3 s, 1.5 GB",
            f"{seconds(whole)}, {ours.peak_mb:.0f} MB",
            whole < 3 and ours.peak_mb < 1500,
        ),
    ]
    wide = [Tiling.from_grid(250, 250, [hole]) for hole in ((0, 0), (124, 131), (248, 3))]
    for name, boards, limit in (
        ("k=7", deficient(7, 3), 3),
        ("k=8", deficient(8, 3), 6),
        ("250x250", wide, 6),
    ):
        runs = [timed(board, "cpsat") for board in boards]
        slowest = max(runs, key=lambda run: run.wall)
        rows.append(
            (
                f"`cpsat`, {name}, worst of 3 holes",
                f"{limit} s",
                spent(slowest),
                within(slowest, limit),
            )
        )
        if limit == 6:
            lead = timed(boards[runs.index(slowest)], peers.cadical).wall / slowest.wall
            rows.append(
                (
                    "the same; the lead is the decomposition's, not the solver's",
                    "1.5x CaDiCaL",
                    times(lead),
                    lead >= 1.5,
                )
            )
    return goals(rows + _regions())


def _regions():
    corner = counted(Tiling.deficient(4, (0, 0)), "classic")
    rows = [("`classic` counts 16x16 less a corner", "0.5 s", spent(corner), within(corner, 0.5))]
    (rooms,) = generate(Tiling, size=13, family="rooms", seed=SEED)
    cases = {
        "tiles 96x96, planted, worst of 3": (
            generate(Tiling, 3, size=96, family="planted", seed=SEED),
            5,
        ),
        "refutes 10x10, 3x31 and two rooms, worst": (
            [Tiling.from_grid(10, 10), Tiling.from_grid(3, 31), rooms],
            1,
        ),
    }
    for name, (boards, limit) in cases.items():
        for side in ("classic", "cpsat"):
            run = max((timed(board, side, 20) for board in boards), key=lambda each: each.wall)
            rows.append((f"`{side}` {name}", f"{limit} s", spent(run), within(run, limit)))
    box = Tiling.from_grid(6, 10, pieces="pentominoes:1")
    ours, theirs = counted(box, "classic.cover"), counted(box, peers.xcover)
    assert ours.count == theirs.count == 4 * 2339
    lead = theirs.wall / ours.wall
    measured = f"{spent(ours)}, {times(lead)}"
    return [
        *rows,
        ("`classic.cover`, all 6x10 pentomino packings", "as fast as xcover", measured, lead >= 1),
    ]
