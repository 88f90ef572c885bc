"""What a study's runs really loaded and read, and whether it has changed since.

An input is "KIND NAME", and has a digest of its state:

    file      a file or a listed folder, relative to the method's folder
    package   an installed module, with its folder if that belongs to another Python
    place     what decides which file a name stands for
    unknown   why there may be other inputs
"""

import functools
import hashlib
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from compare.methods.plugins.user_code import OUR_PACKAGES, is_users_file
from compare.methods.specs import Spec
from compare.workers.launching import LOG_VARIABLE, folder

Inputs = Mapping[str, str]
# The kernel's files, Python's and numba's caches and bookkeeping, and the lock of `quiet.py`.
_NO_INPUT = re.compile(
    r"^/(proc|sys|dev)(/|$)|/__pycache__(/|$)|\.(dist|egg)-info"
    r"|(\.nb[ic]|/python\d+\.zip|/solvetwice-\d+\.lock)$"
)
_CURRENT_FOLDER, _IMPORT_PATH = "place the current folder", "place the import path"


class Record:
    """The inputs of one worker and its children. They log names, which outlives being killed.

    What a worker has read may stay in its memory, so it counts for all its later runs too.
    """

    def __init__(self) -> None:
        descriptor, name = tempfile.mkstemp(prefix="solvetwice-")
        os.close(descriptor)
        self._log = Path(name)
        self.inputs: dict[str, str] = {}

    def close(self) -> None:
        self._log.unlink(missing_ok=True)

    def added_to(self, environment: dict[str, str]) -> dict[str, str]:
        path = [str(Path(__file__).with_name("recorder")), environment.get("PYTHONPATH")]
        path_text = os.pathsep.join(filter(None, path))
        return {**environment, LOG_VARIABLE: str(self._log), "PYTHONPATH": path_text}

    @property
    def is_one_methods(self) -> bool:
        """Whether it has inputs that no other method should be tied to."""
        return any(not name.startswith("package") for name in self.inputs)

    def update(self, spec: Spec, started: int) -> None:
        """From the log of a job of this method, which began at `started`, by `time.time_ns`."""
        logged = defaultdict(list)
        with self._log.open("a+b") as log:
            log.seek(0)
            for line in os.fsdecode(log.read()).split("\0"):
                kind, _, text = line.partition(" ")
                logged[kind].append(text)
            log.truncate(0)
        files = {path for path in logged["file"] if _is_input(path)} - set(
            map(os.path.normpath, spec.files)
        )
        for path in files:
            name = f"file {os.path.relpath(path, spec.home)}"
            if name not in self.inputs:
                stamp = _stamp(Path(path))
                is_edited = stamp and stamp[0] > started
                self.inputs[name] = "edited during a run" if is_edited else state(name, spec)
        names = [*_packages(logged["package"]), *_unknowns(logged)]
        if files:
            is_relative = logged["relative"] and not spec.is_program
            names += [_IMPORT_PATH, _CURRENT_FOLDER] if is_relative else [_IMPORT_PATH]
        self.inputs = {name: state(name, spec) for name in names} | self.inputs


def changed(inputs: Inputs, spec: Spec) -> dict[str, str]:
    """Those that are in another state now, with that state."""
    return {name: now for name in inputs if (now := state(name, spec)) != inputs[name]}


def seen_from_here(inputs: Inputs, spec: Spec) -> Inputs:
    """Another machine's inputs, as far as this one can watch them."""
    here = {name: state(name, spec) for name in inputs}
    hidden = {name for name in changed(inputs, spec) if not name.startswith("place")}
    return here | ({"unknown the cluster has other files": ""} if hidden else {})


def state(name: str, spec: Spec) -> str:
    kind, _, text = name.partition(" ")
    if kind == "file":
        path = Path(os.path.normpath(spec.home / text))
        return _content(path, _stamp(path))
    if kind == "package":
        site, module = os.path.split(text)
        sites = [site] if site else filter(_is_site, sys.path)
        found = (_installed(each, _stamp(Path(each))).get(module) for each in sites)
        return next(filter(None, found), "")
    if name == _CURRENT_FOLDER:
        return _digest(os.path.relpath(folder(), spec.home))
    if name == _IMPORT_PATH:
        return _digest(os.environ.get("PYTHONPATH", ""), *getattr(spec, "search_path", ()))
    return ""


def _is_input(path: str) -> bool:
    return is_users_file(path) and not _NO_INPUT.search(path)


def _is_site(path: str) -> bool:
    return path.endswith(("site-packages", "dist-packages"))


def _packages(paths: list[str]) -> list[str]:
    places = (os.path.split(path) for path in paths if not _NO_INPUT.search(path))
    return [
        f"package {module if site in sys.path else Path(site, module)}"
        for site, module in places
        if module not in OUR_PACKAGES
    ]


def _unknowns(logged: dict[str, list[str]]) -> list[str]:
    """Only Python says what it reads, and only if it has loaded the recorder."""
    pythons = [program for program in logged["program"] if _is_python(Path(program))]
    hidden = [program for program in logged["program"] if program not in pythons]
    hidden += filter(_is_input, logged["native"])
    if len(logged["recording"]) < len(pythons):
        hidden += pythons
    return [f"unknown it runs {Path(program).name}" for program in hidden]


def _is_python(program: Path) -> bool:
    if re.fullmatch(r"python[\d.]*", program.name):
        return True
    try:
        with program.open("rb") as file:
            return bool(re.match(rb"#!.*\bpython[\d.]*\s", file.readline(256)))
    except OSError:
        return False


def _stamp(path: Path) -> tuple[int, int] | None:
    """When it last changed, and its size. They spare reading it again."""
    try:
        return (status := path.stat()).st_ctime_ns, status.st_size
    except OSError:
        return None


@functools.lru_cache(maxsize=2**14)
def _content(path: Path, stamp: object) -> str:
    """Empty for what is missing, unreadable or no regular file."""
    try:
        if not path.is_file():
            return _digest(*sorted({each.name for each in path.iterdir()} - {"__pycache__"}))
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return ""


@functools.lru_cache(maxsize=16)
def _installed(site: str, stamp: object) -> dict[str, str]:
    """A digest of each module in the folder, from the hashes that its installer listed."""
    lines = defaultdict(list)
    for distribution in metadata.distributions(path=[site]):
        for line in (distribution.read_text("RECORD") or "").splitlines():
            if "sha256=" in line:
                lines[line.partition(",")[0].partition("/")[0]].append(line)
    return {module: _digest(*sorted(found)) for module, found in lines.items()}


def _digest(*texts: str) -> str:
    return hashlib.sha256(os.fsencode("\0".join(texts))).hexdigest()[:16]
