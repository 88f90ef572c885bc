"""What an external program is sent, and what its output claims, in each format."""

import json
from typing import Any

from problems.arguments import integer
from problems.boards.board import Board
from problems.errors import InputError, InvalidWitness, Malformed
from problems.files.instances import text_in
from problems.files.judge import Judge
from problems.hooks import normalised, size_of
from problems.instance_json import witness_from_json
from problems.problem import Problem

# With what each can hold.
FORMATS = {
    "judge": "boards in the judge's format",
    "pace": "plain graphs",
    "picture": "boards that a picture holds",
    "json": "instances in JSON",
}
Claim = tuple[int | None, Any]  # an optimum and a witness; neither means that there is no solution


def judge_of(problem: Problem | type[Problem]) -> Judge:
    kind = problem if isinstance(problem, type) else type(problem)
    return kind.judge if issubclass(kind, Board) else Judge()


def input_text(instance: Problem, format: str) -> str | None:
    """None if the format cannot hold the instance."""
    as_grid = text_in(instance, "grid") if format == "picture" else None  # a cut's picture
    return as_grid or text_in(instance, format)


def expected(instance: Problem, format: str) -> str:
    """The shape of an answer, in words."""
    if format == "pace":
        return f"a count, and then so many node numbers from 1 to {size_of(instance)}"
    shape = judge_of(instance).answer_shape(instance)
    return f"{shape}, or a witness in JSON" if format == "json" else shape


def claim(instance: Problem, format: str, output: str) -> Claim:
    """Raises InputError for output of the wrong shape."""
    if format == "pace":
        return None, _pace_nodes(instance, output)
    if format == "json" and output.lstrip().startswith(("[", "{", "null")):
        return _json_claim(instance, output)
    answer = judge_of(instance).claim(instance, output)
    return (answer, None) if isinstance(answer, int) else (None, answer)


def _pace_nodes(instance: Any, output: str) -> list[Any] | None:
    lines = (line for line in output.splitlines() if not line.lstrip().startswith("c"))
    words = " ".join(lines).split()
    if words == [str(instance.judge.no_solution)]:
        return None
    if not words or not all(word.isdecimal() and len(word) < 20 for word in words):
        raise InputError("it is not made of whole numbers")
    count, *numbers = map(int, words)
    if count != len(numbers):
        raise InputError(f"the count is {count}, but the list has {len(numbers)}")
    for number in numbers:
        if not 1 <= number <= size_of(instance):
            raise InputError(f"there is no node {number}")
    return [instance.nodes[number - 1] for number in numbers]


def _json_claim(instance: Problem, output: str) -> Claim:
    """A witness, null, or an object with the `value` or the `witness`, as `solve --json` prints."""
    try:
        answer = json.loads(output)
    except (ValueError, RecursionError):
        raise InputError("it is not one JSON value") from None
    if not isinstance(answer, dict):
        answer = {"witness": answer}
    if answer.keys().isdisjoint(["value", "witness"]):
        raise InputError('it has neither "value" nor "witness"')
    if answer.get("status", "optimal") not in ("optimal", "infeasible"):
        raise InputError('its "status" is neither optimal nor infeasible')
    value, witness = answer.get("value"), answer.get("witness")
    witness = None if witness is None else witness_from_json(instance, answer)
    try:
        witness = None if witness is None else normalised(instance, witness)
    except Malformed as error:
        raise InputError(str(error)) from None
    except InvalidWitness:
        pass  # of the right shape, so it is for the checker
    return None if value is None else integer(value, "the value"), witness
