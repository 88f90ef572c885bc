"""Users' Python objects on their way to a worker, and to the processes that they start."""

import functools
import io
import marshal
import pickle
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, Protocol

import cloudpickle

from compare.methods.plugins.fingerprints import code_digest, modules_used_by
from compare.methods.plugins.imports import MODULE_PREFIX
from compare.methods.plugins.user_code import is_users_module, module_of, place_of
from problems import InputError, Method

_REGISTRY = threading.Lock()  # cloudpickle's list of modules to copy is global


class _Pickler(cloudpickle.Pickler):
    ready: Mapping[type, bytes] = {}

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, type) and obj in self.ready:
            return pickle.loads, (self.ready[obj],)
        # cloudpickle drops a function's file name, and errors must point into that file.
        if isinstance(obj, CodeType):
            return marshal.loads, (marshal.dumps(obj),)
        return super().reducer_override(obj)


def dumps(
    value: Any,
    *definitions: Any,
    arrays: list[pickle.PickleBuffer] | None = None,
    ready: Mapping[type, bytes] | None = None,
) -> bytes:
    """Pickle `value`, copying the user's modules that hold `definitions`.

    A worker then need not import a script or a test file, nor have it on its disk. The data of
    numpy's arrays go into `arrays`, if that is given, and not into the pickle. `ready` has the
    pickles of some classes.
    """
    modules = {module_of(each) for each in definitions if each}
    with _REGISTRY, io.BytesIO() as file:
        known = cloudpickle.list_registry_pickle_by_value()
        copied = [m for m in modules if m and is_users_module(m) and m.__name__ not in known]
        for module in copied:
            cloudpickle.register_pickle_by_value(module)
        try:
            pickler = _Pickler(file, buffer_callback=None if arrays is None else arrays.append)
            pickler.ready = ready or {}
            pickler.dump(value)
            return file.getvalue()
        except Exception as error:
            raise InputError(f"cannot be sent to a worker process: {error}") from None
        finally:
            for module in copied:
                cloudpickle.unregister_pickle_by_value(module)


@dataclass(frozen=True)
class Pickled:
    """A method, with the user's modules that it uses from its folder, if they allow it."""

    content: bytes
    digest: str  # of its code, with what the pickle only refers to

    @classmethod
    def of(cls, method: Method) -> "Pickled":
        own = (method.function, method.origin, method.problem)
        home = Path(method.source_file).parent
        with suppress(FileNotFoundError):  # the current folder has been deleted
            home = home.absolute()
        beside = [m for m in modules_used_by(method) if Path(place_of(m)).is_relative_to(home)]
        try:
            return cls(dumps(method, *own, *beside), code_digest(method))
        except InputError:  # the worker imports them instead, and a study records that
            return cls(dumps(method, *own), code_digest(method))

    @functools.lru_cache(maxsize=64)  # noqa: B019 (each job brings an equal copy of it)
    def method(self) -> Method:
        return pickle.loads(self.content)

    def namespace(self) -> dict[str, Any]:
        return getattr(self.method().origin, "__globals__", {})


class Plugin(Protocol):
    def namespace(self) -> dict[str, Any]: ...


def share_with_children(plugin: Plugin) -> None:
    """`multiprocessing` sends a function to a child as the name of its module, but no child can
    import a plug-in by name. So the plug-in itself goes along, and each child loads it once."""

    def reducer_override(_: Any, value: Any) -> Any:
        if not isinstance(value, FunctionType | type) or _is_importable(value):
            return NotImplemented
        if plugin.namespace().get(name := value.__name__) is value:
            return _member, (plugin, name)
        return pickle.loads, (dumps(value, value),)

    ForkingPickler.reducer_override = reducer_override  # type: ignore[method-assign]


def _is_importable(definition: Any) -> bool:
    module = definition.__module__ or ""
    found = getattr(sys.modules.get(module), definition.__qualname__, None)
    return found is definition and not module.startswith(MODULE_PREFIX)


def _member(plugin: Plugin, name: str) -> Any:
    share_with_children(plugin)
    return plugin.namespace()[name]
