"""Solutions from files, for checking."""

from collections.abc import Sequence
from typing import Any

from problems.boards.board import Board
from problems.errors import InputError
from problems.files import documents
from problems.files.exchange import judge_of
from problems.files.loading import sources
from problems.instance_json import witness_from_json
from problems.problem import Problem


def read_witnesses(path: str, instances: Sequence[Problem]) -> list[tuple[Any, Any]]:
    """For each instance, its witness and the value claimed for it, or None if there is no claim.

    The file holds a JSON value for each (a witness, or a line of `solve --json`), or else one
    witness in the problem's own text form.
    """
    source = sources(path)[0]
    with source.at(1):
        if not documents.looks_like_json(source):
            records = [(1, {"witness": judge_of(instances[0]).witness(instances[0], source)})]
        else:
            records = list(documents.documents(source))
        if len(records) != len(instances):
            raise InputError(f"found {len(records)} witnesses for {len(instances)} instances")
    claims = []
    for (line, record), instance in zip(records, instances, strict=True):
        with source.at(line):
            claims.append(_claim(instance, record))
    return claims


def _claim(instance: Problem, record: Any) -> tuple[Any, Any]:
    """A witness of a user's own problem may be a dict too."""
    if not isinstance(record, dict) or not ("witness" in record or isinstance(instance, Board)):
        record = {"witness": record}
    if record.get("witness") is None:
        raise InputError("there is no witness here, so nothing to verify")
    return witness_from_json(instance, record), record.get("value")
