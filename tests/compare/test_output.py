"""No command loses a file of the user's."""

from pathlib import Path

import pytest

from compare.output import Output
from problems import InputError


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_kept_under_any_name_even_if_we_wrote_it(tmp_path, link):
    given, alias = tmp_path / "given", tmp_path / "alias"
    Output().write({given: "mine"})
    link(alias, given)
    with pytest.raises(InputError, match="is an input"):
        Output([given], force=True).write({alias: "other"})
    assert given.read_text() == "mine"


def test_our_output_is_replaced_until_the_user_edits_it(tmp_path):
    path, new = tmp_path / "out", tmp_path / "new"
    Output().write({path: "first"})
    Output().write({path: "second"})
    path.write_text("second, edited")
    with pytest.raises(InputError, match="--force"):
        Output().write({new: "third", path: "third"})
    assert (path.read_text(), new.exists()) == ("second, edited", False)
    Output(force=True).write({path: "third"})
    assert path.read_text() == "third"
