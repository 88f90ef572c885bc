"""The boards of `solvetwice check` with no arguments."""

from dataclasses import dataclass

from problems import Cut, Domination, Problem, Tiling, generate
from problems.files.instances import Case


@dataclass(frozen=True)
class Stop:
    title: str
    methods: tuple[str, str]
    cases: list[Case[Problem]]


def stops() -> list[Stop]:
    tromino = [Case[Problem]("sample", Tiling.deficient(2, (0, 0)))]
    cuts = [
        Case[Problem]("sample 1", Cut.from_grid([[10, 1, 52], [20, 30, 1], [1, 2, 3]])),
        Case[Problem]("sample 2", Cut.from_grid([[1, 1, 1, 1], [1, 30, 80, 2], [1, 1, 1, 100]])),
    ]
    walks = cuts + _grown(Cut, "small", 4, 5)
    placements = _grown(Domination, "sparse", 3, 5, 7) + _grown(Domination, "empty", 9)
    return [
        Stop(
            "Tiling: the article's recursion, mended",
            ("classic.divide", "cpsat.placements"),
            tromino + _grown(Tiling, "deficient", 8, 16, 32),
        ),
        Stop("Tiling as stated", ("classic", "cpsat"), _grown(Tiling, "deficient", 16, 64)),
        Stop("Tiling of any region", ("classic.cover", "cpsat"), _grown(Tiling, "planted", 12)),
        Stop(
            "Cut: the article's search, under its rules (path, split-rest)",
            ("classic.dfs", "cpsat.path"),
            _under(walks, "path", "split-rest"),
        ),
        Stop("Cut as stated", ("classic", "cpsat"), cuts + _grown(Cut, "planted", 4, 5, 6, 7)),
        Stop(
            "Domination: the article's row DP, under its rule (independent)",
            ("classic.rows", "cpsat.cover"),
            _under(placements, "independent"),
        ),
        Stop(
            "Domination as stated",
            ("classic", "cpsat"),
            placements[1:] + _grown(Domination, "planted", 12, 16),
        ),
    ]


def _grown(problem: type[Problem], family: str, *sizes: int) -> list[Case[Problem]]:
    return [Case(family, generate(problem, size=size, family=family)[0]) for size in sizes]


def _under(cases: list[Case[Problem]], *rules: str) -> list[Case[Problem]]:
    return [Case(case.name, case.instance.with_rules(rules)) for case in cases]
