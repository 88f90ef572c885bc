"""The public function `diff`, which the command calls too."""

import os
from collections.abc import Sequence
from typing import Any

from compare.diffs.edit import Edit
from compare.diffs.report import DiffReport
from compare.methods.plugins.scripts import stop_if_importing
from compare.runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS, Limits, positive
from compare.scripts.script import ScriptLike, parse
from compare.search.request import SEARCH_SECONDS
from problems import InputError


def diff(
    old: ScriptLike,
    new: ScriptLike,
    *data: Any,
    arguments: Sequence[str] = (),
    prunes: bool = False,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
    workers: int = 1,
    seed: int = 0,
    search_time: float = SEARCH_SECONDS,
) -> DiffReport:
    """Tell whether an edit has changed the solutions of a CP-SAT model.

    The report has `relation` and `proved` beside the usual `verdict`.

    Args:
        old: The specification: "script.py", "script.py:function" or a function.
        new: The same, after the edit.
        data: Samples for two functions, as values or JSON files. A search starts from them.
        arguments: The scripts' command line.
        prunes: Whether `new` may lose solutions, if it keeps the optimum.
        time_limit: Seconds to build and compare the two models, for each set of data.
        memory_limit: Megabytes, or text such as "2GB".
        workers: The number of threads that the solver may use.
        seed: Seeds the scripts, the solver and the search.
        search_time: Seconds for other data.

    >>> def build(high):
    ...     from ortools.sat.python.cp_model import CpModel
    ...     (model := CpModel()).new_int_var(0, high, "x")
    ...     return model
    >>> diff(lambda: build(5), lambda: build(4)).relation
    'subset'
    """
    stop_if_importing()
    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    edit = Edit(parse(old, arguments), parse(new, arguments), prunes)
    search_time = positive(search_time, "the search time")
    values = [value for each in data if each is not None for value in _values(each)]
    if not values:
        note = "This holds for the scripts' own data, at their first solve"
        return DiffReport((), (note,), found=edit.compare(b"", limits))
    for script in (edit.old, edit.new):
        if not script.is_function:
            raise InputError(f"data go to a function; name one, as in {script.name}:build")
    from compare.diffs.search import Search

    return Search(edit, values, limits).report(search_time)


def _values(data: Any) -> list[Any]:
    from problems.files.documents import documents
    from problems.files.loading import sources

    if isinstance(data, os.PathLike) or (isinstance(data, str) and data.endswith(".json")):
        values = [value for source in sources(data) for _, value in documents(source)]
        if not values:
            raise InputError(f"{data} is empty")
        return values
    return [data]
