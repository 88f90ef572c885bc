import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from compare.cli import app

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """An archive holds the time, and every process must give a test the same name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run the command line in this process, whose workers are already warm, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None):
        return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run


@pytest.fixture
def python(tmp_path):
    """Run a new interpreter in an empty folder."""

    def run(*arguments, **options):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, timeout=600, **options
        )

    return run


@pytest.fixture
def write(tmp_path):
    def run(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return run
