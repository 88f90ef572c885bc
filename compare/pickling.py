"""Users' Python objects on their way to a worker, and telling when their code has changed."""

import dataclasses
import dis
import functools
import hashlib
import io
import marshal
import re
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle

from compare.neighbours import imported_by
from compare.user_code import is_users_file
from problems import InputError, Method

_REGISTRY = threading.Lock()  # cloudpickle's list of modules to copy is global


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        # cloudpickle drops a function's file name, and errors must point into that file.
        if isinstance(obj, CodeType):
            return marshal.loads, (marshal.dumps(obj),)
        return super().reducer_override(obj)


def dumps(value: Any, *definitions: Any) -> bytes:
    """Pickle `value`, copying the user's modules that hold `definitions`.

    A worker then need not import a script or a test file, nor have it on its disk.
    """
    modules = {d if isinstance(d, ModuleType) else _module_of(d) for d in definitions if d}
    copied = [module for module in modules if module and _is_users(module)]
    with _REGISTRY:
        copied = [
            m for m in copied if m.__name__ not in cloudpickle.list_registry_pickle_by_value()
        ]
        for module in copied:
            cloudpickle.register_pickle_by_value(module)
        try:
            with io.BytesIO() as file:
                _Pickler(file).dump(value)
                return file.getvalue()
        except Exception as error:
            raise InputError(f"cannot be sent to a worker process: {error}") from None
        finally:
            for module in copied:
                cloudpickle.unregister_pickle_by_value(module)


def dumps_whole(method: Method) -> bytes:
    """Pickle a method with the user's modules that it uses from its folder, if they allow it."""
    own = (method.function, method.problem)
    home = Path(getattr(getattr(method.function, "__code__", None), "co_filename", "")).parent
    used: dict[int, Any] = {}
    for _ in _describe(method, used):
        pass
    modules = {each if isinstance(each, ModuleType) else _module_of(each) for each in used.values()}
    beside = [m for m in modules if m and Path(_place(m)).is_relative_to(home.absolute())]
    try:
        return dumps(method, *own, *beside)
    except InputError:
        return dumps(method, *own)


def code_digest(value: Any) -> str:
    """A digest of a function's code and of all the user's code and data that it refers to.

    Unlike a pickle, it is the same in every process.
    """
    text = "\0".join(_describe(value, {}))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _module_of(definition: Any) -> ModuleType | None:
    return sys.modules.get(getattr(definition, "__module__", None) or "")


def _place(module: ModuleType) -> str:
    """Its file; for a package without one, its folder."""
    own = vars(module)
    return own.get("__file__") or next(iter(own.get("__path__", ())), "")


def _is_users(module: ModuleType) -> bool:
    return module.__name__ == "__main__" or is_users_file(_place(module))


def _describe(value: Any, seen: dict[int, Any]) -> Iterator[str]:
    if isinstance(value, FunctionType | type | ModuleType | dict | list):
        if id(value) in seen:
            return
        seen[id(value)] = value
    for part in _parts(value):
        yield from [part] if isinstance(part, str) else _describe(part, seen)


def _parts(value: Any) -> list[Any]:
    """Text that describes the value, and further values that do."""
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, value.co_consts]
    if isinstance(value, ModuleType):
        return [value.__name__, *(_members(value) if _is_users(value) else ())]
    if isinstance(value, FunctionType | type):
        module = sys.modules.get(value.__module__)
        if module and not _is_users(module):
            return [value.__qualname__]
        if isinstance(value, type):
            return [*_members(value), *value.__bases__]
        used = [value.__globals__[n] for n in _names(value.__code__) if n in value.__globals__]
        closure = [cell.cell_contents for cell in value.__closure__ or () if _is_set(cell)]
        return [
            value.__code__,
            value.__defaults__,
            value.__kwdefaults__,
            *closure,
            *used,
            *_imported_within(value.__code__),
        ]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if dataclasses.is_dataclass(value):
        return [type(value), *(getattr(value, f.name) for f in dataclasses.fields(value))]
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, list | tuple):
        return ["(", *value, ")"]
    if hasattr(value, "tobytes"):  # the repr of an array leaves out its middle
        return [hashlib.sha256(value.tobytes()).hexdigest()]
    if type(value).__repr__ is object.__repr__:
        return [type(value), getattr(value, "__dict__", None)]
    return [re.sub(r"0x[0-9a-f]+", "", repr(value))]


def _members(holder: type | ModuleType) -> list[Any]:
    """Code and data, but not Python's own bookkeeping."""
    items = vars(holder).items()
    return [v for name, v in items if isinstance(v, FunctionType) or not name.startswith("__")]


def _imported_within(code: CodeType) -> list[str]:
    """The source of the user's modules that a function imports only when it is called."""
    steps = dis.get_instructions(code)
    modules = [step.argval for step in steps if step.opname == "IMPORT_NAME" and step.argval]
    statements = "".join(
        f"from {m} import {n.split('.')[0]}\n" for m in modules for n in code.co_names if n
    )
    helpers = imported_by(statements.encode(), Path(code.co_filename).parent)
    return [source.decode(errors="replace") for _, source in helpers]


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _is_set(cell: CellType) -> bool:
    return not repr(cell).endswith(": empty>")
