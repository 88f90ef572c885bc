"""In a worker: each run of a script starts as if from the command line, and leaves nothing."""

import linecache
import os
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TextIO
from unittest.mock import patch

import numpy as np

from compare.methods.plugins.imports import ImportScope
from compare.methods.plugins.user_code import is_users_module
from compare.scripts.script import Script

_HAS_GLOBAL_FLAGS = "absl"  # a script defines its own there, and may do so only once


@contextmanager
def isolated(script: Script, folder: Path) -> Iterator[None]:
    file, known = script.file, set(sys.modules)
    linecache.checkcache()
    with ExitStack() as stack:
        stack.callback(_forget_modules, known)
        stack.enter_context(chdir(folder))
        stack.enter_context(patch.dict(os.environ))
        stack.enter_context(redirect_stdout(_nowhere()))
        argv = [file.path if file else script.name, *script.arguments]
        stack.enter_context(patch.multiple(sys, argv=argv, path=list(script.search_path)))
        if file:
            linecache.cache.pop(file.path, None)
            stack.enter_context(ImportScope(Path(file.path).parent, file.helpers).entered())
        yield


@contextmanager
def seeded(seed: int) -> Iterator[Callable[[], bool]]:
    """Fix the seeds of `random` and numpy. It gives a test of whether anything was drawn."""
    seeds = random.Random(seed)
    random.seed(seed)
    np.random.seed(seed)
    default_rng, initialise = np.random.default_rng, random.Random.__init__

    def states() -> Any:
        return seeds.getstate(), random.getstate(), pickle.dumps(np.random.get_state())

    def chosen(given: Any) -> Any:
        return seeds.getrandbits(32) if given is None else given

    before = states()
    with (
        patch.object(np.random, "default_rng", lambda seed=None: default_rng(chosen(seed))),
        patch.object(random.Random, "__init__", lambda self, x=None: initialise(self, chosen(x))),
    ):
        yield lambda: states() != before


def _nowhere() -> TextIO:
    """Never closed by us, since a logger may keep it."""
    return Path(os.devnull).open("w", encoding="utf-8")


def _forget_modules(known: set[str]) -> None:
    for name in sys.modules.keys() - known:
        module = sys.modules[name]
        if name.partition(".")[0] == _HAS_GLOBAL_FLAGS or (module and is_users_module(module)):
            del sys.modules[name]
