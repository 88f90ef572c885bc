"""The machine that runs are timed on: what it is, and sharing its cores among them."""

import contextlib
import functools
import platform
import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from compare.studies.plan.software import EVERYTHING, versions
from compare.workers.cores import usable_cores


@functools.cache
def description() -> dict[str, Any]:
    processor = platform.machine()
    with contextlib.suppress(OSError):
        if named := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            processor = named[1]
    return {
        "name": platform.node(),
        "processor": processor,
        "cores": usable_cores(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "system": f"{platform.system()} {platform.release()}",
        "packages": versions(["solvetwice", *EVERYTHING]),
    }


class Cores:
    """Threads queue here until the cores that their run needs are free."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._free = threading.Semaphore(count)
        self._turn = threading.Lock()  # or two runs could each hold half of what they need

    @contextlib.contextmanager
    def holding(self, wanted: int) -> Iterator[None]:
        held = min(wanted, self._count)
        with self._turn:
            for _ in range(held):
                self._free.acquire()
        try:
            yield
        finally:
            self._free.release(held)
