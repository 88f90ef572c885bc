"""The kernel cache: shared by first runs, never stale, and not needed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import classic

SCRIPT = "from classic.toy.outer import outer; print(outer(), sum(outer.stats.cache_hits.values()))"


@pytest.fixture
def toy(tmp_path):
    """A copy of the package that holds one kernel, which calls a helper in another file."""
    folder = tmp_path / "classic" / "toy"
    folder.mkdir(parents=True)
    for name in ("__init__.py", "jit.py"):
        shutil.copy(Path(classic.__file__).with_name(name), folder.parent)
    (folder / "inner.py").write_text(
        "from classic.jit import inline\n@inline\ndef inner(): return 1"
    )
    (folder / "outer.py").write_text(
        "from classic.jit import kernel\nfrom classic.toy.inner import inner\n"
        "@kernel\ndef outer(): return inner()"
    )
    return folder


def test_a_cached_kernel_follows_an_edit_of_what_it_calls(toy, python):
    assert [python("-B", "-c", SCRIPT).stdout for _ in range(2)] == ["1 0\n", "1 1\n"]
    (toy / "inner.py").write_text((toy / "inner.py").read_text().replace("return 1", "return 2"))
    assert python("-B", "-c", SCRIPT).stdout == "2 0\n"


# Private attributes that a later numba might rename, with its cache still working.
RENAMED = {
    "stamp": "caching.IndexDataCacheFile, '_source_stamp'",
    "file": "caching.Cache, '_cache_file'",
}
RENAME = """
import inspect
from numba.core import caching
owner, name = {}
source = {{}}
exec(inspect.getsource(owner).replace(name, name + "_2"), vars(caching), source)
for key, member in vars(source[owner.__name__]).items():
    if inspect.isfunction(member):
        setattr(owner, key, member)
"""


@pytest.mark.parametrize("what", RENAMED)
def test_there_is_no_cache_where_numba_has_moved_its_date(what, toy, python):
    script = RENAME.format(RENAMED[what]) + SCRIPT
    assert python("-B", "-c", script).stdout == "1 0\n"
    (toy / "inner.py").write_text((toy / "inner.py").read_text().replace("return 1", "return 2"))
    assert python("-B", "-c", script).stdout == "2 0\n"


def test_a_subroutine_compiles_where_numba_has_dropped_its_private_option(toy, python):
    (toy / "inner.py").write_text((toy / "inner.py").read_text().replace("inline", "subroutine"))
    drop = (
        "from numba.core.cpu import CPUTargetOptions as options\n"
        "[delattr(base, '_nrt') for base in options.__mro__ if '_nrt' in vars(base)]\n"
    )
    assert python("-B", "-c", drop + SCRIPT).stdout == "1 0\n"


def test_kernels_run_where_no_cache_can_be_written(toy, python):
    # Files in the folders' places stop even root, whom permissions do not.
    (toy / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(toy / "inner.py"))
    assert python("-c", SCRIPT, env={**os.environ, **nowhere}).stdout == "1 0\n"


def test_two_first_runs_at_once(tmp_path, write):
    board = write("a.txt", "2 2\n1 1\n1 1\n")
    options = ["-m", "classic.dfs", "--rule", "path", "--judge"]
    command = [sys.executable, "-m", "solvetwice", "solve", "cut", board, *options]
    cold = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, env=cold) for _ in range(2)]
    assert [run.communicate()[0] for run in runs] == [b"2\n", b"2\n"]
