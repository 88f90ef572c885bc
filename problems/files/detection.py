"""Choosing the format of a file, and refusing a file that seems to be in another."""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import TypeVar

from problems.errors import InputError
from problems.files import documents
from problems.files.cells import is_title
from problems.files.graphs import table
from problems.files.graphs.evidence import GRAPH_WORD, Likeness
from problems.files.source import FileError, Source
from problems.problem import Problem, name_of

T = TypeVar("T")
_LENIENT = ("edges", "adjlist")  # their readers make a graph of almost any text
_FEW_LINES = 4  # so few look like many things
_ONE_READER = {"pace", "dimacs"}


def read_as_seems(problem: type[Problem], source: Source, read: Callable[[str], T]) -> T:
    """`read` takes a format's name. A valid board is never taken for a graph on a guess."""
    if not problem.formats:
        return read("json")
    table.refuse_unread(source)
    seems = table.likenesses(source)
    chosen = source.reading.format or _announced(source, seems)
    if chosen is None:
        return _read_unannounced(problem, source, seems, read)
    if rival := _rival(chosen, seems):
        title = table.FORMATS[chosen].title if chosen in table.FORMATS else f"the {chosen} format"
        raise InputError(f"this is not {title}{_way_on(problem, rival, seems)}")
    if chosen in _LENIENT and documents.starts_as_json(source):
        raise InputError("this is JSON, not a list of edges or neighbours; give --format json")
    if chosen not in (*problem.formats, "json"):
        raise InputError(f"this is {_unsuitable(problem, chosen)}")
    try:
        return read(chosen)
    except FileError as error:
        others = [name for name in seems if name != chosen]
        if not others or seems.get(chosen, 0) >= seems[others[0]]:
            raise
        raise FileError(f"{error}{_way_on(problem, others[0], seems)}") from None


def _announced(source: Source, seems: dict[str, Likeness]) -> str | None:
    best, likeness = next(iter(seems.items()), (None, Likeness.NONE))
    if likeness == Likeness.CERTAIN:
        return best
    if documents.is_surely_json(source):
        return "json"
    if named := table.named_by_suffix(source):
        return named
    if likeness == Likeness.STATED:
        return best
    return "json" if documents.looks_like_json(source) else None


def _rival(chosen: str, seems: dict[str, Likeness]) -> str | None:
    """Another format, which the file is so like that the chosen one would misread it."""
    is_stated = seems.get(chosen, 0) >= Likeness.STATED
    for name, likeness in seems.items():
        if name == chosen or {name, chosen} == _ONE_READER:
            continue
        if likeness == Likeness.CERTAIN:
            return name
        is_strong = name == "matrix" or (name != "edges" and likeness >= Likeness.LIKELY)
        if chosen in _LENIENT and is_strong and (name == "adjlist" or not is_stated):
            return name
    return None


def _read_unannounced(
    problem: type[Problem], source: Source, seems: dict[str, Likeness], read: Callable[[str], T]
) -> T:
    own = problem.detect_format(source)
    guess = next((name for name in seems if name in problem.formats), None)
    if guess:
        guess = _rival(guess, seems) or guess
    suspect = guess or next((name for name in seems if seems[name] >= Likeness.LIKELY), None)
    try:
        found = read(own)
    except FileError as error:
        if guess and (seems[guess] >= Likeness.LIKELY or _is_called_graph(source)):
            return read(guess)
        if suspect is None and len(source.head.lines) > _FEW_LINES:
            suspect = next(iter(seems), None)
        raise FileError(f"{error}{_way_on(problem, suspect, seems) if suspect else ''}") from None
    if suspect and _is_called_graph(source):
        raise InputError(
            f"its name or title speaks of a graph, yet it is a valid board: give --format {own} "
            f"for the board{_way_on(problem, suspect, seems)}"
        )
    if guess:
        source.remark(f"if it is {table.FORMATS[guess].title}, give --format {guess}")
    return found


def _is_called_graph(source: Source) -> bool:
    texts = (line.text for line in source.head.lines)
    titles = takewhile(lambda text: is_title(text) or text.startswith(("#", "%")), texts)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", source.stem)
    return any(GRAPH_WORD.search(text) for text in (name, *titles))


def _way_on(problem: type[Problem], name: str, seems: dict[str, Likeness]) -> str:
    title, is_doubtful = table.FORMATS[name].title, seems[name] == Likeness.POSSIBLE
    if name not in problem.formats:
        return f"; it {'may' if is_doubtful else 'seems to'} be {_unsuitable(problem, name)}"
    if is_doubtful:
        return f"; if it is {title}, give --format {name}"
    return f"; it seems to be {title}, so give --format {name}"


def _unsuitable(problem: type[Problem], name: str) -> str:
    readable = ", ".join([*problem.formats, "json"])
    if table.FORMATS.keys() & problem.formats:
        need = "needs a value on every node"
    else:
        need = "takes no graph"
    return (
        f"{table.FORMATS[name].title}, but a {name_of(problem)} {need}; its formats are {readable}"
    )
