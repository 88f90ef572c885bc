"""The built-in problems' options that have flags of their own, as short forms of `--option`."""

from typing import Annotated, Any

from typer import Option

_PIECE_HELP = (
    "Domination: king, knight, queen or rook. Tiling, repeatable: dominoes, T4, pentominoes:1 "
    "(one of each), or a file of drawings."
)
RULES_HELP = "Cut: split-rest, path. Domination: independent, total, connected. Repeatable."
PROBLEM_HELP = "tiling, cut, domination, or your own as file.py:Class."
PROBLEM_FLAGS = "--piece --distance --tolerance --no-rotations --no-reflections"
EXAMPLES = {
    "check": [
        "domination -m model.py:cover",
        "cut --exec ./a.out",
        "cut board.txt -m cpsat.tree -m cpsat.flow",
    ],
    "diff": ["old.py new.py", "old.py new.py -- --days 7", "old.py:build new.py:build data.json"],
    "explain": ["domination -m model.py:cover", "cut board.txt -m cpsat.flow", "script.py"],
    "solve": ["cut board.txt", "domination graph.gr --rule total --time-limit 10 --json"],
    "count": ["cut board.txt -m classic -m cpsat"],
    "verify": ["cut board.txt answer.json", "cut board.txt answer.json -m model.py:halves"],
    "generate": ["cut --family planted --size 9 --count 5 --out boards"],
    "methods": ["domination"],
    "export": ["cut board.txt -m mip -o model.lp"],
    "audit": ["tiling"],
    "bench": ["study.toml --db results.db --jobs 2"],
    "report": ["results.db --out report"],
}


def short_options(
    piece: Annotated[list[str] | None, Option(metavar="NAME", help=_PIECE_HELP)] = None,
    tolerance: Annotated[
        str | None,
        Option(metavar="N", help="Cut: how far the two sums may differ; 1% is of the total."),
    ] = None,
    distance: Annotated[
        int | None,
        Option(metavar="K", help="Domination: a piece dominates what is within K steps."),
    ] = None,
    no_rotations: Annotated[
        bool, Option("--no-rotations", help="Tiling: pieces are not turned.")
    ] = False,
    no_reflections: Annotated[
        bool, Option("--no-reflections", help="Tiling: pieces are not flipped.")
    ] = False,
) -> dict[str, Any]:
    given = {
        "piece": piece or None,
        "tolerance": _number_or_text(tolerance),
        "distance": distance,
        "rotations": False if no_rotations else None,
        "reflections": False if no_reflections else None,
    }
    return {key: value for key, value in given.items() if value is not None}


def _number_or_text(text: str | None) -> int | str | None:
    try:
        return None if text is None else int(text)
    except ValueError:
        return text
