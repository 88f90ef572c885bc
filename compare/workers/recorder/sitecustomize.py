"""Logs what this process reads, loads and starts, for `compare.workers.inputs`.

Python imports it at start-up. That may be the user's own Python, so it needs nothing of ours.
"""

import os
import sys

_LOG = os.environ.get("SOLVETWICE_INPUTS", "")
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_SITES = ("/site-packages/", "/dist-packages/")
_packages: "set[str]" = set()
_written: "set[str]" = set()


def _log(kind: str, text: str = "") -> None:
    # Opened each time, since a program may close descriptors that it does not know.
    with open(_LOG, "ab", buffering=0) as log:
        log.write(os.fsencode(f"{kind} {text}\0"))


def _used(name: object, kind: str = "file") -> None:
    if not isinstance(name, (str, bytes, os.PathLike)) or str(name).startswith(("<", ":memory:")):
        return
    path = os.path.abspath(os.fsdecode(name))
    if site := next((site for site in _SITES if site in path), None):
        folder, _, inside = path.rpartition(site)
        if (package := folder + site + inside.partition(os.sep)[0]) not in _packages:
            _packages.add(package)
            _log("package", package)
    elif path not in _written and not path.startswith(_STANDARD_LIBRARY):
        _log(kind, path)
        if not os.path.isabs(name):
            _log("relative")


def _caller() -> str:
    """The module whose call is being audited."""
    return sys._getframe(3).f_globals.get("__name__", "")


def _in_a_package_import() -> bool:
    """What an installed package does to set itself up is covered by its version."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    is_installed = any(site in frame.f_code.co_filename for site in _SITES)
    return is_installed and frame.f_globals.get("__name__") != "__main__"


def _opened(name: str, mode: object, flags: int) -> None:
    if flags & (os.O_TRUNC | os.O_EXCL) and not isinstance(name, int):
        _written.add(os.path.abspath(os.fsdecode(name)))
    # tokenize only quotes lines for tracebacks.
    elif not (flags & os.O_WRONLY or _caller() == "tokenize" or _in_a_package_import()):
        _used(name)


def _listed(folder: object) -> None:
    if not (_caller().startswith(("importlib", "_frozen_importlib")) or _in_a_package_import()):
        _used(folder or os.curdir)


def _started(program: str, folder: object = None) -> None:
    if not _in_a_package_import():
        _log("program", os.path.join(str(folder or ""), os.fsdecode(program)))


_HANDLERS = {
    "open": _opened,
    "os.listdir": _listed,
    "os.scandir": _listed,
    "sqlite3.connect": _used,
    "exec": lambda code: _used(getattr(code, "co_filename", None)),
    "import": lambda name, extension, *_: _used(extension, "native"),
    "ctypes.dlopen": lambda name: _used(name if os.sep in str(name) else None, "native"),
    "subprocess.Popen": lambda program, words, folder, _: _started(program, folder),
    "os.system": lambda command: _started("sh"),
    "os.exec": lambda program, *_: _started(program),
    "os.posix_spawn": lambda program, *_: _started(program),
}


def _audit(event: str, arguments: tuple) -> None:
    if event in _HANDLERS:
        try:  # noqa: SIM105
            _HANDLERS[event](*arguments)  # type: ignore[operator]
        except (OSError, ValueError):  # it would be raised in the user's code
            pass


def _import_the_hidden_one() -> None:
    """Python imports only the first module of this name."""
    sys.path.remove(os.path.dirname(__file__))
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


if __name__ == "sitecustomize":
    if os.access(_LOG, os.W_OK):
        _log("recording")
        sys.addaudithook(_audit)
    _import_the_hidden_one()
