"""Pictures of instances whose files and nodes have odd names."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import networkx as nx
import pytest

from compare import bench, write_report
from problems import Domination, InputError
from problems.drawing import figure

pytestmark = pytest.mark.filterwarnings("error")

NAMES = ["a\0\x1b[2J", "\udcff\ufffe", r"$\frac$", "<b>&]]>--", "x\ny", "名前🙂ก", "w" * 5000 + "z"]
TITLE = " ".join(NAMES)
BOARD = Domination.from_graph(nx.path_graph(NAMES))


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_an_svg_file_is_well_formed_and_shows_each_name():
    shown = texts(figure.rendered(BOARD.picture(NAMES[1::2]), TITLE, "svg"))
    assert {r"a\x00\x1b[2J", r"\udcff\ufffe", r"x\ny", *NAMES[2:4], NAMES[5]} <= set(shown)
    assert "wwwwwwwwww...wwwwwwwwwz" in shown and max(map(len, shown)) <= 160


def test_a_png_file_tells_apart_names_that_its_font_lacks():
    assert figure.rendered(BOARD.picture(None), TITLE, "png")
    picture = Domination.from_grid(1, 1).picture(None)
    assert figure.rendered(picture, "名", "png") != figure.rendered(picture, "前", "png")


def test_a_notebook_gets_no_markup_from_a_name():
    page = figure.html(TITLE, [(TITLE, BOARD.picture(None))], TITLE)
    ElementTree.fromstring(re.sub(r"<(br|img [^>]*)>", r"<\1/>", page).encode())
    assert "$" not in page and page.count("<b>") == 1
    assert texts(b64decode(re.search('base64,(.*?)"', BOARD._repr_html_())[1]))


def test_a_name_too_long_for_a_file(cli, write, tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        figure.require_drawable(1, True, tmp_path / ("a" * 5000) / "a.svg")
    refused = cli("solve", "domination", write("a.txt", "2 0"), "--picture", f"{'a' * 5000}.svg")
    assert refused.exit_code == 2 and "cannot write" in refused.stderr


def test_the_command_line(cli, write, tmp_path):
    board = write("\x01\n$_$<名>.txt", "2 0")
    assert cli("solve", "domination", board, "-m", "cpsat", "--picture", "a.svg").exit_code == 0
    assert r"\x01\n$_$<名>.txt: 2" in texts((tmp_path / "a.svg").read_bytes())


def test_the_figures_of_a_report(tmp_path):
    def lavish(board):
        return list(board.nodes)

    suite = {"problem": "domination", "instances": {TITLE: BOARD}, "name": TITLE[:60]}
    methods = [lavish, {"method": "mip", "name": TITLE[:60]}]
    bench({"suite": [{**suite, "methods": methods}]}, tmp_path / "a.db")
    figures = list(write_report(tmp_path / "a.db", tmp_path / "out").parent.rglob("*.svg"))
    shown = [texts(each.read_bytes()) for each in figures]
    assert all(shown) and any(r"\udcff\ufffe" in each for each in shown)
