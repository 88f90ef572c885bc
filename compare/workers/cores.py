"""How many cores this process may really use.

`loky.cpu_count` reads only the topmost cgroup, so it misses the quota of a batch job or a service.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

_PROCESS = Path("/proc/self")


def usable_cores() -> int:
    """Those that this process may use, under a batch system's or a container's share too."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min([cores or 1, *_quotas()]))


def _quotas() -> Iterator[int]:
    """In whole cores. Each cgroup has the files of version 1 or those of version 2."""
    for folder in _cgroups():
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with contextlib.suppress(OSError, ValueError):  # no such file, or "max" for no quota
                quota, period = map(int, " ".join((folder / f).read_text() for f in files).split())
                if quota > 0 and period > 0:  # version 1 has -1 for no quota
                    yield quota // period


def _cgroups() -> Iterator[Path]:
    """The folders of this process's CPU cgroup and of its ancestors, whose quotas bind it too."""
    own = {}  # by the type of file system
    for line in _lines("cgroup"):
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            own["cgroup" if controllers else "cgroup2"] = Path(path)
    for line in _lines("mountinfo"):
        mount, _, source = line.partition(" - ")
        if group := own.get(source.partition(" ")[0]):
            # A container's mount shows only the part of the hierarchy below `root`.
            root, point = mount.split()[3:5]
            below = group.relative_to(root) if group.is_relative_to(root) else Path()
            yield from (point / each for each in (below, *below.parents))


def _lines(name: str) -> list[str]:
    try:
        return os.fsdecode((_PROCESS / name).read_bytes()).splitlines()
    except OSError:  # not Linux
        return []
