"""Instances from files, and instances as text."""

import logging
import os
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from problems.arguments import boolean
from problems.boards.board import Board
from problems.boards.graph import Network, has_json_form
from problems.boards.graph_problem import GraphProblem
from problems.errors import InputError, brief, unknown
from problems.files import documents
from problems.files.formats import GRAPH_FORMATS, NOT_READ, Format
from problems.files.loading import name_of_file, sources
from problems.files.source import AmbiguousFile, FileError, ReadOptions, Source
from problems.files.summaries import described
from problems.hooks import require_problem
from problems.instance_json import from_document, json_text
from problems.problem import Problem, name_of
from problems.variants import Variant

P = TypeVar("P", bound=Problem)
log = logging.getLogger("solvetwice")
_MOST_REREAD = 2**20  # characters of a damaged file that are read again, only to give advice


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
    header: bool | None = None,
    encoding: str | None = None,
) -> list[P]:
    """Every instance in a file. One that can be read in two ways is refused, with both.

    Args:
        problem: The class of the instances, such as `Cut`.
        path: The file, or `-` for standard input.
        rules: Rules to add to any that the file states.
        format: The name of the file's format, where its opening and suffix do not give it.
        weight: The node attribute of a graph that holds its values or costs; by default `weight`.
        directed: Whether pairs of nodes are arcs, in a file that does not say.
        header: Whether the first line of an edge list or a grid is column names or counts.
        encoding: That of the text, such as `cp1250`. By default it is detected.

    >>> _ = Path("board.txt").write_text("2 2\\n1 1\\n1 3\\n")
    >>> read(Cut, "board.txt", rules=["path"])
    [<2x2 cut (path)>]
    """
    require_problem(problem)
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {brief(path)}")
    variant, directed = Variant(rules).checked(problem), boolean(directed, "directed")
    header = None if header is None else boolean(header, "header")
    cases = read_cases(problem, path, ReadOptions(format, weight, directed, header, encoding))
    for remark in dict.fromkeys(remark for case in cases for remark in case.remarks):
        log.info("%s: %s", cases[0].file, remark)
    return [variant.of(case.instance) for case in cases]


def read_cases(
    problem: type[P], path: str | os.PathLike[str], options: ReadOptions | None = None
) -> list[Case[P]]:
    options = options or ReadOptions()
    if options.format not in (None, *formats_of(problem)):
        raise unknown(f"{name_of(problem)} format", options.format, formats_of(problem))
    return [
        replace(case, file=name_of_file(path))
        for source in sources(path, options.encoding)
        for case in parse(problem, replace(source, options=options))
    ]


def formats_of(problem: type[Problem]) -> dict[str, Format]:
    own = problem.formats if issubclass(problem, Board) else ()
    by_user = [TEXT] if hasattr(problem, "from_text") else []
    return {format.name: format for format in (*own, *by_user, JSON)}


def text_in(instance: Problem, name: str) -> str | None:
    """None if its problem lacks this format, or the format cannot hold the instance."""
    format = formats_of(type(instance)).get(name)
    return format.write(instance) if format else None


def file_text(instance: Problem) -> tuple[str, str]:
    """The plainest file that holds the instance, and its suffix. Only JSON holds the rules too.

    Nodes whose labels no file can hold are numbered in their order.
    """
    if isinstance(instance, GraphProblem) and isinstance(graph := instance._graph, Network):
        if not all(map(has_json_form, graph.nodes)):
            return file_text(instance.numbered())
        if graph.is_numbered and (text := text_in(instance, "pace")):
            return text, ".gr"
    if text := text_in(instance, "judge") or text_in(instance, "picture"):
        return text, ".txt"
    return json_text(instance), ".json"


def parse(problem: type[P], source: Source) -> list[Case[P]]:
    """The instances in a text, in the format that `--format`, its opening or its suffix names."""
    formats = formats_of(problem)
    if TEXT.name in formats and source.options.format in (None, TEXT.name):
        return _own_cases(problem, source)
    with source.at(1):
        named = _named_format(problem, source) if len(formats) > 1 else JSON.name
        if named is None:
            return _offer(problem, source)
        try:
            return _cases(problem, source, formats[named])
        except FileError as error:
            if isinstance(error, AmbiguousFile) or formats[named].opening(source):
                raise
            raise FileError(f"{error}{_advice(problem, source, formats[named])}") from None


def _own_cases(problem: type[P], source: Source) -> list[Case[P]]:
    """Counterexamples are saved in JSON, so that is still read. It may be the field's own, too."""
    if source.options.format or not JSON.opening(source):
        return _cases(problem, source, TEXT)
    try:
        return _cases(problem, source, JSON)
    except FileError:
        with suppress(FileError) if source.suffix in JSON.suffixes else nullcontext():
            return _cases(problem, source, TEXT)
        raise


def _named_format(problem: type[Problem], source: Source) -> str | None:
    formats, given = formats_of(problem), source.options.format
    for title, (opening, suffixes) in NOT_READ.items():
        is_named = not given and source.suffix in suffixes.split()
        if is_named or re.search(opening, source.head.text):
            raise InputError(f"this is {title}, which is not read; save it as GraphML")
    known = (GRAPH_FORMATS[0], JSON, *GRAPH_FORMATS[1:])  # a graph in JSON is JSON too
    by_suffix = next((each for each in known if source.suffix in each.suffixes), None)
    # A comment or a header is less sure than a banner: other formats can have the same.
    sure = [each for each in known if not (given or by_suffix) or "header" not in each.options]
    found = next((each for each in sure if each.opening(source)), None if given else by_suffix)
    if found and found.name not in formats:
        need = "needs a value on every node" if "graphml" in formats else "takes no graph"
        choices = f"its formats are {', '.join(formats)}"
        raise InputError(f"this is {found.title}, but a {name_of(problem)} {need}; {choices}")
    if found and given not in (None, found.name) and {given, found.name} != {"pace", "dimacs"}:
        raise InputError(f"this is {found.title}, so give --format {found.name}, or no format")
    return found.name if found else given


def _offer(problem: type[P], source: Source) -> list[Case[P]]:
    """Offer an unmarked text to each reader in turn. The first that takes it has it.

    A table is the exception: a judge file is seldom saved as one, so the next reader is asked too.
    """
    if not documents.looks_like_json(source):
        source.require_modest_lines()
    offered = [each for each in formats_of(problem).values() if each.is_offered]
    obeying = [each for each in offered if source.options.flags.keys() <= set(each.options)]
    readings: dict[str, str] = {}
    as_judged: list[Case[P]] = []
    failures: dict[Format, FileError] = {}
    for format in obeying if any(each.is_lenient for each in obeying) else offered:
        if format.is_lenient and any(failed.owns(source) for failed in failures):
            continue
        try:
            cases = _cases(problem, replace(source, is_unmarked=True), format)
        except AmbiguousFile as doubt:
            if not as_judged:
                raise
            raise AmbiguousFile(f"{source.name}: this table", readings | doubt.readings) from None
        except FileError as error:
            failures[format] = error
            continue
        readings[f"--format {format.name}"] = described([case.instance for case in cases])
        if as_judged:
            raise AmbiguousFile(f"{source.name}: this table", readings)
        if not (format.name == "judge" and source.is_table):
            return cases
        as_judged = cases
    if as_judged:
        return as_judged
    blamed = max(failures, key=lambda each: (bool(each.owns(source)), each.is_lenient))
    raise FileError(
        f"{failures[blamed]} (read as {blamed.title}){_advice(problem, source, blamed)}"
    )


def _advice(problem: type[Problem], source: Source, failed: Format) -> str:
    """The formats in which a text that failed could be read."""
    advice = ""
    for format in formats_of(problem).values():
        if not format.is_offered or format is failed or len(source.text) > _MOST_REREAD:
            continue
        options = replace(source.options, format=format.name)
        with suppress(FileError):
            with suppress(AmbiguousFile):
                _cases(problem, replace(source, options=options, is_unmarked=True), format)
            advice += f"; if it is {format.title}, give --format {format.name}"
    return advice


def _cases(problem: type[P], source: Source, format: Format) -> list[Case[P]]:
    source = replace(source, remarks=list(source.remarks))  # a failed reader leaves none behind
    with source.at(1):
        for option, flag in source.options.flags.items():
            if option not in format.options:
                raise InputError(f"{flag} does not apply to {format.title}")
        instances = format.read(problem, source)
        if not instances:
            raise InputError("there is no instance in this file")
    case = Case(source.name, instances[0], format.name, source.name, tuple(source.remarks))
    if len(instances) == 1:
        return [case]
    numbered = enumerate(instances, start=1)
    return [replace(case, name=f"{case.name}#{i}", instance=each) for i, each in numbered]


def _json_instances(problem: type[P], source: Source) -> list[P]:
    instances = []
    for line, document in documents.objects(source):
        with source.at(line):
            instances.append(from_document(problem, document))
    return instances


def _text_instances(problem: Any, source: Source) -> list[Any]:
    try:
        read = problem.from_text(f"{source.text}\n")
        instances = list(read) if isinstance(read, list | tuple | Iterator) else [read]
    except InputError as error:
        raise FileError(f"{source.name}: {error}") from None
    except Exception as error:  # a user's parser may refuse in any way
        call = traceback.extract_tb(error.__traceback__)[:2][-1]
        cause = f"{type(error).__name__}: {error!s:.300} ({call.filename}, line {call.lineno})"
        raise FileError(f"{source.name}: from_text failed: {cause}") from None
    if not all(isinstance(each, problem) for each in instances):
        raise FileError(f"{source.name}: from_text must return an instance, not {brief(read)}")
    return instances


TEXT = Format("text", "the text that from_text reads", _text_instances)
JSON = Format(
    "json",
    "an instance in JSON",
    _json_instances,
    suffixes=(".json", ".jsonl"),
    opening=lambda source: re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*\[)', source.head.text),
    write=json_text,
    is_offered=True,
    owns=documents.looks_like_json,
)
