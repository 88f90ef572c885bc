"""Instances from files, and instances as text."""

import logging
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from problems.boards.graph import Network
from problems.errors import InputError, brief, unknown
from problems.files import archives, documents
from problems.files.detection import read_as_seems
from problems.files.graphs.table import FORMATS as GRAPH_FORMATS
from problems.files.source import FileError, Reading, Source
from problems.files.workbook import sheets
from problems.hooks import require_problem
from problems.instance_json import from_document, json_text
from problems.limits import MAX_FILE_BYTES
from problems.problem import Problem, name_of
from problems.variants import Variant

P = TypeVar("P", bound=Problem)
STANDARD_INPUT = "-"
log = logging.getLogger("solvetwice")


@dataclass(frozen=True)
class Case(Generic[P]):
    """An instance, the name under which it is reported, and how it was read from its file."""

    name: str
    instance: P
    format: str = ""
    file: str = ""
    remarks: tuple[str, ...] = ()

    def under(self, variant: Variant) -> "Case[P]":
        return replace(self, instance=variant.of(self.instance))


def read(
    problem: type[P],
    path: str | os.PathLike[str],
    *,
    rules: Iterable[str] = (),
    format: str | None = None,
    weight: str | None = None,
    directed: bool = False,
) -> list[P]:
    """Every instance in a file.

    Args:
        problem: The class of the instances, such as `Cut`.
        path: The file, or `-` for standard input.
        rules: Rules to add to any that the file states.
        format: The name of the file's format. By default it is detected.
        weight: The node attribute of a graph that holds its values or costs; by default `weight`.
        directed: Whether pairs of nodes are arcs, in a file that does not say.

    >>> _ = Path("board.txt").write_text("2 2\\n1 1\\n1 3\\n")
    >>> read(Cut, "board.txt", rules=["path"])
    [<2x2 cut (path)>]
    """
    require_problem(problem)
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {brief(path)}")
    variant = Variant(rules).checked(problem)
    cases = read_cases(problem, path, format, weight, directed)
    for remark in dict.fromkeys(remark for case in cases for remark in case.remarks):
        log.info("%s: %s", cases[0].file, remark)
    return [variant.of(case.instance) for case in cases]


def read_cases(
    problem: type[P],
    path: str | os.PathLike[str],
    format: str | None = None,
    weight: str | None = None,
    directed: bool = False,
) -> list[Case[P]]:
    reading = Reading(format, weight, directed)
    if format is not None and format not in (*problem.formats, "json"):
        raise unknown(f"{name_of(problem)} format", format, (*problem.formats, "json"))
    return [
        replace(case, file=_name(path))
        for source in sources(path)
        for case in parse(problem, replace(source, reading=reading))
    ]


def sources(path: str | os.PathLike[str]) -> list[Source]:
    """The text of a file, or of each sheet of a workbook; `-` is standard input."""
    name = _name(path)
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        elif (size := Path(path).stat().st_size) > MAX_FILE_BYTES:
            data = None
        else:
            with Path(path).open("rb") as file:
                data = file.read((size or MAX_FILE_BYTES) + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise FileError(f"{name}: {error.strerror}") from None
    if data is None or len(data) > MAX_FILE_BYTES:
        raise FileError(f"{name}: the limit for a file is {MAX_FILE_BYTES // 2**20} MB")
    try:
        filename, data, is_member = archives.unpacked(name, data)
    except InputError as error:
        raise FileError(f"{name}: {error}") from None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError(f"{name}: this is an .xls or encrypted workbook; save it as .xlsx or CSV")
    if data.startswith(archives.ZIP):
        return sheets(name, data)
    source = Source.decode(name, data, filename)
    if is_member:
        source.remark(f"from {brief(filename)} in the archive")
    return [source]


def parse(problem: type[P], source: Source) -> list[Case[P]]:
    def read_as(format: str) -> tuple[str, list[P], list[str]]:
        attempt = replace(source, remarks=[])  # a failed attempt leaves none behind
        with source.at(1):
            return format, _instances(problem, attempt, format), attempt.remarks

    with source.at(1):
        format, instances, remarks = read_as_seems(problem, source, read_as)
    names = [f"{source.name}#{i + 1}" for i in range(len(instances))]
    said = (*remarks, *source.remarks)
    return [
        Case(name if len(names) > 1 else source.name, instance, format, remarks=said)
        for name, instance in zip(names, instances, strict=True)
    ]


def file_text(instance: Problem) -> tuple[str, str]:
    """The plainest file that holds the board, and its suffix. Only JSON holds the rules too."""
    if text := instance.judge_input() or instance.plain_text():
        return text, ".txt"
    graph = getattr(instance, "_graph", None)
    if isinstance(graph, Network) and graph.is_numbered and (text := instance._text_in("pace")):
        return text, ".gr"
    return json_text(instance), ".json"


def _name(path: str | os.PathLike[str]) -> str:
    return "<stdin>" if path == STANDARD_INPUT else os.fspath(path)


def _instances(problem: type[P], source: Source, format: str) -> list[P]:
    reading = source.reading
    if format == "json":
        instances = _json_instances(problem, source)
    else:
        instances = list(problem.parse(source, format, forced=reading.format is not None))
    if not instances:
        raise InputError("there is no instance in this file")
    if format not in GRAPH_FORMATS and (reading.weight is not None or reading.directed):
        flag = "--directed" if reading.directed else "--weight"
        raise InputError(f"{flag} is for graph files, and this is in the {format} format")
    return instances


def _json_instances(problem: type[P], source: Source) -> list[P]:
    instances = []
    for line, document in documents.objects(source):
        with source.at(line):
            instances.append(from_document(problem, document))
    return instances
