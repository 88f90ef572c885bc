import pytest

from tests.compare.studies.helpers import PLUGINS, study_text


@pytest.fixture
def study(write):
    """Write a study of the named plug-ins, with their file beside it."""
    write("m.py", PLUGINS)
    return lambda *methods, **keys: write("study.toml", study_text(*methods, **keys))


@pytest.fixture
def db(tmp_path):
    return tmp_path / "runs.db"
