"""An instance as a JSON document with its format version, problem and rules; and its witnesses."""

import json
from typing import Any, TypeVar

from problems.boards.board import Board
from problems.errors import InputError, brief
from problems.hooks import rules_of
from problems.problem import Problem, name_of
from problems.schema import data_fields
from problems.schema.witnesses import read_witness, typed_witness

P = TypeVar("P", bound=Problem)

VERSION = 1
_TYPED = "typed_witness"


def json_text(instance: Problem) -> str:
    """On one line. Equal instances give equal text, and unequal ones do not."""
    head = {"version": VERSION, "problem": name_of(instance), "rules": sorted(rules_of(instance))}
    return json.dumps({**head, **instance.to_json()}) + "\n"


def from_document(problem: type[P], document: Any) -> P:
    """What `to_json` gives has no head, and is taken too. A field may take a head key's name."""
    if not isinstance(document, dict):
        raise InputError('expected an object with the keys "version" and "problem"')
    fields = dict(document)
    keys = {"version", "problem", "rules"}.difference(data_fields(problem))
    head = {key: fields.pop(key) for key in keys & fields.keys()}
    if head.keys() - {"rules"}:
        version, named = head.get("version"), head.get("problem")
        if "version" in keys:
            _require_known(version)
        # Version 1 has the value of a field called `name` here, too.
        if "problem" in keys and named not in (name_of(problem), fields.get("name", "")):
            raise InputError(f"this is an instance of {brief(named)}, not of {name_of(problem)!r}")
    return problem.from_json(fields).with_rules(head.get("rules", ()))


def witness_types(instance: Problem | None, witness: Any) -> dict[str, Any]:
    """The key to put beside a plain `witness`, if that loses sets, tuples or the like."""
    is_own = instance is not None and not isinstance(instance, Board)
    typed = typed_witness(instance, witness) if is_own else None
    return {} if typed is None else {_TYPED: typed}


def witness_from_json(instance: Problem, record: dict[str, Any]) -> Any:
    if isinstance(instance, Board):
        return record["witness"]
    return read_witness(instance, record["witness"], record.get(_TYPED))


def _require_known(version: Any) -> None:
    if type(version) not in (int, float) or not version >= 1:
        raise InputError(f'"version" must be {VERSION}, not {brief(version)}')
    if version > VERSION:
        raise InputError(f"format version {version} is from a newer solvetwice; upgrade to read it")
