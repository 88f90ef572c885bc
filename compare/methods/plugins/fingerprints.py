"""Telling when the code behind a user's Python object has changed."""

import copyreg
import dataclasses
import enum
import functools
import hashlib
import inspect
import os
from collections.abc import Iterator
from itertools import chain
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any

from compare.methods.plugins.user_code import is_users_module, module_of

_ATOMS = frozenset({str, bytes, int, float, complex, bool, type(None)})
_DEFINITIONS = (FunctionType, type, ModuleType)
_DICT_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_SORTING_DEPTH = 6


def code_digest(value: Any) -> str:
    """A digest of a function's code and of all the user's code and data that it refers to.

    Unlike a pickle, it is the same in every process.
    """
    digest = hashlib.sha256()
    for word in _describe(value, {}):
        digest.update(f"{word}\0".encode())
    return digest.hexdigest()[:16]


def modules_used_by(value: Any) -> set[ModuleType]:
    """The modules of all that `code_digest` looks at."""
    seen: dict[int, tuple[int, Any]] = {}
    for _ in _describe(value, seen):
        pass
    definitions = (each for _, each in seen.values() if isinstance(each, _DEFINITIONS))
    return {module for each in definitions if (module := module_of(each))}


def _describe(value: Any, seen: dict[int, tuple[int, Any]]) -> Iterator[str]:
    """`seen` numbers the objects, and keeps them alive so that no id is used twice."""
    pending = [value]
    while pending:
        value = pending.pop()
        if type(value) in _ATOMS:
            yield _word(value)
        elif id(value) in seen:
            yield f"@{seen[id(value)][0]}"
        else:
            if type(value) not in (tuple, frozenset, CodeType):  # Python shares these as it likes
                seen[id(value)] = len(seen), value
            parts = _parts(value)
            yield f"<{type(value).__name__} {len(parts)}"
            pending += reversed(parts)


def _word(atom: Any) -> str:
    if type(atom) is bytes:
        return f"#{hashlib.sha256(atom).hexdigest()}"
    return hex(atom) if type(atom) is int else ascii(atom)  # a huge integer has no repr


def _parts(value: Any) -> list[Any]:
    """The values that make up this one."""
    if type(value) in (list, tuple) or isinstance(value, _DICT_VIEWS):
        return list(value)
    if type(value) in (dict, MappingProxyType):
        return list(chain.from_iterable(value.items()))
    if isinstance(value, set | frozenset):
        return [type(value), getattr(value, "__dict__", None), *sorted(value, key=_sort_key)]
    if isinstance(value, CodeType):
        arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
        return [value.co_code, value.co_exceptiontable, value.co_names, value.co_consts, arguments]
    if isinstance(value, ModuleType):
        return [value.__name__, *(_members(value) if is_users_module(value) else ())]
    if isinstance(value, type):
        if type(value).__name__ == "JitClassType":  # numba derives it from the user's class
            return [
                [(k, v.name) for k, v in vars(value)["class_type"].struct.items()],
                *value.__bases__,
            ]
        return [*(_members(value) if _is_users(value) else _title(value)), *value.__bases__]
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if isinstance(value, MethodType | BuiltinMethodType):
        return _method_parts(value)
    if isinstance(value, enum.Enum):
        return [type(value), value.name, value.value]
    if isinstance(value, memoryview):
        return [value.format, value.shape, value.tobytes()]
    if value is os.environ:  # it differs from shell to shell
        return []
    if not _is_users(type(value)):
        if inspect.getattr_static(value, "__wrapped__", None) is not None:
            # The rest is a cache, or for numba a number that is new in each process.
            return [value.__wrapped__, getattr(value, "targetoptions", None)]
        if dataclasses.is_dataclass(value):
            return [type(value), *(getattr(value, f.name) for f in dataclasses.fields(value))]
    return _state(value)


def _function_parts(function: FunctionType) -> list[Any]:
    # A cell that has not been set yet equals a new one.
    closure = [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
    bound = [function.__defaults__, function.__kwdefaults__, *closure]
    if not _is_users(function):
        return [*_title(function), *(bound if "<locals>" in function.__qualname__ else ())]
    code, scope = function.__code__, function.__globals__
    used = [scope[name] for name in _names(code) if name in scope]
    return [code, *bound, vars(function), *used]


def _method_parts(method: Any) -> list[Any]:
    owner, name = method.__self__, getattr(method, "__name__", "")
    home = module_of(type(owner))
    if home and not is_users_module(home) and vars(home).get(name) is method:
        return [home, name]  # such as random.shuffle, whose generator is seeded in each process
    return [getattr(method, "__func__", name), owner]


def _state(value: Any) -> list[Any]:
    """What a pickle would hold, or else its attributes."""
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:  # a class refuses to be pickled with any exception that it likes
        return [type(value), _uncached(value, getattr(value, "__dict__", None))]
    if isinstance(reduced, str):
        return [type(value), reduced]
    maker, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
    return [type(value), maker, arguments, _uncached(value, state), *(items or ()), *(pairs or ())]


def _uncached(value: Any, state: Any) -> Any:
    """Without what is filled in on first use, such as the views of a networkx graph."""
    if type(state) is not dict:
        return state
    classes = map(vars, type(value).__mro__)
    cached = {k for c in classes for k, v in c.items() if type(v) is functools.cached_property}
    return {k: v for k, v in state.items() if k not in cached and k != "__networkx_cache__"}


def _sort_key(value: Any, depth: int = _SORTING_DEPTH) -> str:
    """Orders a set's items, whose own order follows addresses and the hash seed."""
    if type(value) in _ATOMS:
        return _word(value)
    if isinstance(value, _DEFINITIONS):
        return f"{value.__name__} {getattr(getattr(value, '__code__', 0), 'co_firstlineno', 0)}"
    if not depth:
        return ""
    is_set = isinstance(value, set | frozenset)
    keys = [_sort_key(part, depth - 1) for part in (value if is_set else _parts(value))]
    return f"({','.join(sorted(keys) if is_set else keys)})"


def _is_users(definition: FunctionType | type) -> bool:
    module = module_of(definition)
    return module is None or is_users_module(module)


def _title(definition: FunctionType | type) -> list[str]:
    return [definition.__module__, definition.__qualname__]


def _members(holder: type | ModuleType) -> list[Any]:
    """Code and data by name, but not Python's own bookkeeping."""
    items = vars(holder).items()
    return [(k, v) for k, v in items if isinstance(v, FunctionType) or not k.startswith("__")]


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]
