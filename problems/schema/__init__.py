"""The structure of an instance, and what follows from it: JSON, identity, size and shrinking."""

from problems.schema.fields import complexity, data_fields, from_json, to_json
from problems.schema.json_values import plain
from problems.schema.shrinking import smaller
from problems.schema.structure import Schema, size
from problems.schema.values import identity, leaves

__all__ = [
    "Schema",
    "complexity",
    "data_fields",
    "from_json",
    "identity",
    "leaves",
    "plain",
    "size",
    "smaller",
    "to_json",
]
