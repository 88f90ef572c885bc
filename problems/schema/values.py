"""The values that instances and witnesses are made of: taking one apart, and its identity."""

import dataclasses
import datetime
import enum
import functools
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

JSON_ATOMS = frozenset({bool, int, float, str, type(None)})


class Form(NamedTuple):
    """`content` is a list, a dict or an atom of JSON, and `make(content, *details)` undoes it."""

    content: Callable[[Any], Any]
    make: Callable[..., Any]
    details: Callable[[Any], tuple[Any, ...]] = lambda value: ()


def _array(rows: Any, dtype: str | None = None, row_shape: tuple[int, ...] = ()) -> Any:
    array = np.array(rows, dtype)
    return array.reshape(0, *row_shape) if array.shape == (0,) else array


_FACTORIES = {each.__name__: each for each in (int, float, str, list, set, dict)}
FORMS: dict[type, Form] = {
    **{kind: Form(kind, kind) for kind in (bool, int, float, str)},
    **{kind: Form(list, kind) for kind in (list, tuple, set, frozenset, deque)},
    **{kind: Form(dict, kind) for kind in (dict, Counter, OrderedDict, MappingProxyType)},
    defaultdict: Form(
        dict,
        lambda entries, factory="": defaultdict(_FACTORIES.get(factory), entries),
        lambda value: (getattr(value.default_factory, "__name__", ""),),
    ),
    np.ndarray: Form(np.ndarray.tolist, _array, lambda value: (str(value.dtype), value.shape[1:])),
    range: Form(
        list,
        lambda items, step=1: range(items[0], items[-1] + step, step) if items else range(0),
        lambda value: (value.step,),
    ),
    bytes: Form(bytes.hex, bytes.fromhex),
    Fraction: Form(str, lambda written: Fraction(str(written))),
    Decimal: Form(str, lambda written: Decimal(str(written))),
    datetime.date: Form(str, datetime.date.fromisoformat),
    datetime.time: Form(str, datetime.time.fromisoformat),
    datetime.datetime: Form(str, datetime.datetime.fromisoformat),
    datetime.timedelta: Form(
        datetime.timedelta.total_seconds, lambda seconds: datetime.timedelta(seconds=seconds)
    ),
}


def form_of(kind: type) -> Form | None:
    """None for what cannot be taken apart."""
    if kind in FORMS:
        return FORMS[kind]
    if is_record(kind):
        return Form(fields_of, lambda fields: kind(**fields))
    if is_graph(kind):
        return Form(_graph_content, functools.partial(_graph, kind))
    return None


def is_record(kind: type) -> bool:
    """Whether it is a dataclass or a named tuple."""
    return dataclasses.is_dataclass(kind) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def is_graph(kind: type) -> bool:
    networkx = sys.modules.get("networkx")
    return networkx is not None and issubclass(kind, networkx.Graph)


def fields_of(record: Any) -> dict[str, Any]:
    """The arguments that make it."""
    if isinstance(record, tuple):
        return record._asdict()  # type: ignore[attr-defined]
    return {f.name: getattr(record, f.name) for f in dataclasses.fields(record) if f.init}


def _graph_content(graph: Any) -> dict[str, Any]:
    """As in the JSON of the built-in problems, with any attributes after a node or an edge."""
    keys = {"keys": True} if graph.is_multigraph() else {}
    return {
        "nodes": tuple((node, data) if data else node for node, data in graph.nodes(data=True)),
        "edges": tuple(edge if edge[-1] else edge[:-1] for edge in graph.edges(data=True, **keys)),
        "directed": graph.is_directed(),
        **({"graph": graph.graph} if graph.graph else {}),
    }


def _graph(kind: type, content: Mapping[str, Any]) -> Any:
    graph = kind().to_directed() if content.get("directed") else kind()
    graph.graph.update(content.get("graph", {}))
    graph.add_nodes_from(content.get("nodes", ()))
    graph.add_edges_from(content["edges"])
    return graph


def identity(value: Any, exact: bool = False) -> Hashable:
    """Equal for equal values. Unless `exact`, a list, a tuple and an array may be equal too."""
    if isinstance(value, np.generic):
        value = value.item()
    kind = type(value)
    if kind in JSON_ATOMS:
        return value if value == value else (float, "nan")
    if (form := form_of(kind)) is None:
        return _opaque_identity(value)
    inner = functools.partial(identity, exact=exact)
    content = form.content(value)
    if is_graph(kind):
        ends = tuple if value.is_directed() else frozenset
        edges = Counter((ends([u, v]), inner(data)) for u, v, data in value.edges(data=True))
        members: Hashable = inner([dict(value.nodes(data=True)), dict(edges), value.graph])
    elif isinstance(content, dict):
        members = frozenset((inner(key), inner(member)) for key, member in content.items())
    elif isinstance(content, list):
        members = (frozenset if isinstance(value, Set) else tuple)(map(inner, content))
    else:
        return content if kind is np.ndarray else value
    if issubclass(kind, tuple) and isinstance(content, dict):  # a named tuple equals a plain one
        members = tuple(map(inner, value))
    # By its name, since a class in a plug-in's file is loaded once in each process.
    is_named = exact or dataclasses.is_dataclass(kind)
    return (kind.__name__, form.details(value), members) if is_named else members


def _opaque_identity(value: Any) -> Hashable:
    """An object of a class that does not say which of them are equal goes by its state."""
    is_constant = callable(value) or isinstance(value, enum.Enum)
    if is_constant or (isinstance(value, Hashable) and type(value).__eq__ is not object.__eq__):
        return value
    return cloudpickle.dumps(value)


def leaves(value: Any, path: tuple[Hashable, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each atom in a value, with the positions, keys and fields that lead to it.

    The members of a set have None for their position.
    """
    form = form_of(type(value))
    content = form and form.content(value)
    if isinstance(content, dict):
        for key, member in content.items():
            yield from leaves(member, (*path, key))
    elif isinstance(content, list):
        for position, member in enumerate(content):
            yield from leaves(member, (*path, None if isinstance(value, Set) else position))
    else:
        yield path, value.item() if isinstance(value, np.generic) else value
