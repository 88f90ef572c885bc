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


MODEL = """
from helper import LEAST
from solvetwice import Domination

def mine(board: Domination):
    return LEAST
"""
WRITERS = {
    "export": "export domination board.txt -o",
    "picture": "solve domination board.txt -m cpsat --picture",
    "coverage": "check domination board.txt --coverage",
}


@pytest.mark.parametrize(
    ("command", "name"),
    [("export", "model.txt"), ("picture", "board.svg"), ("coverage", "coverage.json")],
)
def test_a_command_replaces_its_own_output_and_no_other_file(cli, write, command, name):
    words = [*WRITERS[command].split(), name]
    write("board.txt", "1 0\n")
    theirs = write(name, "the user's")
    refused = cli(*words)
    assert (refused.exit_code, refused.stdout, theirs.read_text()) == (2, "", "the user's")
    assert cli(*words, "--force").exit_code == 0
    first = theirs.read_text()
    write("board.txt", "2 0\n")
    assert cli(*words).exit_code == 0
    assert theirs.read_text() != first


@pytest.mark.parametrize(
    "command",
    [
        "export domination board.txt -o ./board.txt",
        "export domination given.pb.params -o given.pb",
        "export tiling room.txt --piece pieces.txt -o pieces.txt",
        "export tiling room.txt --option piece=pieces.txt -o pieces.txt",
        "solve domination board.txt --picture link.svg",
        "check domination board.txt --coverage board.txt",
        "check domination board.txt -m model.py:mine --coverage model.py",
        "check domination board.txt -m model.py:mine --coverage helper.py",
        "check domination board.txt -m exec:sh\trun.sh --coverage run.sh",
    ],
)
def test_no_command_replaces_an_input(cli, write, tmp_path, command):
    texts = {"board.txt": "1 0\n", "given.pb.params": "1 0\n", "room.txt": "..\n..\n"}
    texts |= {"pieces.txt": "##\n", "model.py": MODEL, "helper.py": "LEAST = 1", "run.sh": "echo 1"}
    for name, text in texts.items():
        write(name, text)
    (tmp_path / "link.svg").symlink_to("board.txt")
    result = cli(*command.split(" "), "--force")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "is an input" in result.stderr
    assert {name: (tmp_path / name).read_text() for name in texts} == texts


def test_generate_keeps_an_edited_instance_and_then_writes_none(cli, tmp_path):
    words = ["generate", "domination", "--family", "planted", "--out", "boards"]
    assert cli(*words).exit_code == cli(*words).exit_code == 0
    [edited] = (tmp_path / "boards").iterdir()
    edited.write_text("1 0\n")
    assert cli(*words, "--count", 2).exit_code == 2
    assert [file.read_text() for file in edited.parent.iterdir()] == ["1 0\n"]
    assert cli(*words, "--count", 2, "--force").exit_code == 0


def test_an_edited_counterexample_is_kept(cli, write, tmp_path):
    words = ["check", "domination", write("board.txt", "1 0\n"), "--exec", "echo 5"]
    assert "Saved as" in cli(*words).stdout
    [saved] = tmp_path.glob("counterexample*")
    saved.write_text("2 0\n")
    assert "Could not save it" in cli(*words).stdout
    assert saved.read_text() == "2 0\n"


UNSAVABLE = """
from dataclasses import dataclass
from typing import Any
from solvetwice import Problem

@dataclass(frozen=True)
class Own(Problem):
    cost: Any
    families = {"any": lambda cls, rng, rows, columns: cls(abs)}

    def check(self, witness):
        return self.cost(witness[0])

def right(instance: Own):
    return [0]

def wrong(instance: Own):
    return [1]
"""


@pytest.mark.parametrize("style", [[], ["--json", "--save", "kept"]])
def test_a_counterexample_with_no_file_form_is_still_shown(cli, write, style):
    write("own.py", UNSAVABLE)
    methods = ["-m", "own.py:right", "-m", "own.py:wrong"]
    result = cli("check", "own.py:Own", *methods, "--random", 1, *style)
    assert result.exit_code == 1
    assert "Own(cost=" in result.stdout
    assert "It is not saved" in result.output


def test_code_is_kept_even_if_it_is_not_known_as_an_input(write):
    with pytest.raises(InputError, match="never replaced"):
        Output(force=True).write({write("elsewhere.py", "LEAST = 1"): "other"})
