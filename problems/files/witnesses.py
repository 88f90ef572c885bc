"""Solutions from files, for checking."""

from collections.abc import Sequence
from typing import Any

from problems.errors import InputError
from problems.files import documents
from problems.files.instances import sources
from problems.problem import Problem


def read_witnesses(path: str, instances: Sequence[Problem]) -> list[tuple[Any, Any]]:
    """For each instance, its witness and the value claimed for it, or None if there is no claim.

    The file holds a JSON value for each (a witness, or a line of `solve --json`), or else one
    witness in the problem's own text form.
    """
    source = sources(path)[0]
    claims: list[tuple[Any, Any]] = []
    with source.at(1):
        if not documents.looks_like_json(source):
            claims.append((instances[0].parse_witness(source), None))
        else:
            for line, value in documents.documents(source):
                if not isinstance(value, dict):
                    claims.append((value, None))
                elif value.get("witness") is None:
                    raise source.error(line, "there is no witness here, so nothing to verify")
                else:
                    claims.append((value["witness"], value.get("value")))
        if len(claims) != len(instances):
            raise InputError(f"found {len(claims)} witnesses for {len(instances)} instances")
    return claims
