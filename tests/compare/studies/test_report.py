import base64
import csv
import re
import shutil
import subprocess
from html.parser import HTMLParser
from math import inf
from xml.etree import ElementTree

import pytest

from compare import bench, write_report
from compare.studies.report import layout
from compare.studies.report.public import without_folders
from problems import InputError
from tests.compare.studies.helpers import PLUGINS, invent, query, timed

NAMES = ["a_b & <c>", "=1+1", r"_$\x{ #%~^|"]
BOARDS = ["<script>alert(1)</script>", '[1] *--\n"é中`', "@x"]
FIGURES = ["cactus", "profile", "size", "convergence-1", "scatter-1"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    course = ((0.1, 3, None), (0.2, None, 0), (0.5, 1, None))
    runs = {
        NAMES[0]: [1, 2, timed(NAMES[0], 3, course=course, witness=[(0, 1)])],
        NAMES[1]: [inf] * 3,
        NAMES[2]: [timed(NAMES[2], 0.1, 2, witness=[(0, 0), (0, 1)]), 0.1, 0.1],
    }
    new, old = (invent(folder / n, runs, name="../A & b", boards=BOARDS) for n in ("new", "old"))
    return write_report(new, folder / "out", against=old).parent


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_every_figure_and_table_is_written(out):
    for stem in [*(f"a-b-{kind}" for kind in FIGURES), "counterexample-1", "changes-1"]:
        assert (out / f"{stem}.pdf").read_bytes().startswith(b"%PDF")
        ElementTree.parse(out / f"{stem}.svg")
    for stem in ("a-b-standings", "a-b-ratios", "a-b-groups", "verdicts", "changes", "hosts"):
        assert all((out / f"{stem}.{suffix}").exists() for suffix in ("tex", "md", "csv"))
    assert (out / "counterexample-1.txt").read_text().strip() == ".."


def test_the_page_needs_no_other_file_and_names_stay_text(out):
    page = Page((out / "index.html").read_text(encoding="utf-8"))
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert not page.tags & {"script", "c"}
    assert {*NAMES[:2], f"{NAMES[2]} (refuted)", BOARDS[0]} <= set(page.texts)
    images = [base64.b64decode(link.partition(",")[2]) for link in page.links if "svg" in link[:20]]
    assert len(images) == 8 and (out / "a-b-cactus.svg").read_bytes() in images


@pytest.mark.parametrize("kind", FIGURES[:4])
def test_every_method_is_named_in_a_plot(out, kind):
    texts = set(ElementTree.parse(out / f"a-b-{kind}.svg").getroot().itertext())
    assert {NAMES[0], "=1+1 (none solved)", f"{NAMES[2]} (refuted), not drawn"} <= texts


def test_names_stay_text_in_csv_and_markdown(out):
    for file in out.glob("*.csv"):
        cells = [cell for row in csv.reader(file.read_text("utf-8").splitlines()) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]
    assert "'=1+1" in (out / "runs.csv").read_text("utf-8")
    lines = (out / "a-b-instances.md").read_text("utf-8").splitlines()
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in lines if line[:1] == "|"} == {8}
    assert r"a\_b \& \<c\>" in lines[2]


def test_the_latex_compiles(out, tmp_path):
    assert r"a\_b \& \textless{}c\textgreater{} &" in (out / "a-b-standings.tex").read_text()
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "booktabs.sty"]).returncode:
        pytest.skip("needs pdflatex with booktabs")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", out / "tables.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout


def test_an_empty_study_reports_and_leaves_no_stale_figure(out, db, tmp_path):
    again = shutil.copytree(out, tmp_path / "again")
    (again / "mine.pdf").touch()
    page = write_report(invent(db, {"a": [None], "b": [None]}), again)
    assert "unfinished" in page.read_text("utf-8")
    assert [file.name for file in again.glob("*.pdf")] == ["mine.pdf"]
    with pytest.raises(InputError, match="not a folder"):
        write_report(db, page)


def test_bad_options(cli, db):
    invent(db, {"a": [1]})
    assert "did you mean 'csv'" in cli("report", db, "--format", "cvs").stderr
    assert cli("report", db, "--format", "csv", "--json").exit_code == 2
    assert "speed-up" in cli("report", db, "--against", db).stdout


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (0.0, "0.00"),
        (0.001234, "0.00123"),
        (9.996, "10.0"),
        (1234.5, "1,234"),
        (2**53 + 1, "9,007,199,254,740,993"),
    ],
)
def test_figures_have_three_digits_and_integers_all(cell, text):
    assert layout.shown(cell) == text


def test_what_is_published_names_no_host_and_no_folder(cli, tmp_path, write, db, monkeypatch):
    monkeypatch.setattr("compare.studies.report.figures._MOST_PLOTS", 1)
    for home in ("Ann Lee", "bob"):
        (tmp_path / home).mkdir()
        write(f"{home}/m.py", PLUGINS)
        write(f"{home}/board.txt", "." * len(home))
    methods = [f"{tmp_path}/Ann Lee/m.py:{name}" for name in ("brute", "crash", "lavish")]
    suite = {"problem": "domination", "methods": [*methods, f"{tmp_path}/bob/m.py:brute"]}
    bench({"suite": [{**suite, "files": f"{tmp_path}/*/board.txt"}]}, db)
    query(db, """UPDATE hosts SET document = json_set(document, '$.name', 'anns-laptop')""")
    listed = cli("report", db, "--out", "out", "--format", "csv", "--against", db).stdout
    written = [file.read_text("latin-1") for file in (tmp_path / "out").iterdir()]
    for private in ("anns-laptop", "Ann Lee", tmp_path.name):
        assert not any(private in text for text in [listed, *written])
    assert "m.py:brute #2" in listed and "oops (m.py, line" in listed and "machine 1" in listed


@pytest.mark.parametrize("text", ["a / b or c/d", "cut/small/3 #1", "https://a.org/b/c", "../x"])
def test_other_slashes_stay(text):
    assert without_folders(text) == text


def test_a_report_replaces_only_its_own_unedited_files(cli, db, write, tmp_path):
    invent(db, {"a": [None]})
    page = write("index.html", "mine")
    assert "--force" in cli("report", db, "--out", ".").stderr and page.read_text() == "mine"
    assert cli("report", db, "--out", ".", "--force").exit_code == 0
    invent(db, {"a": [None], "b": [None]})
    assert cli("report", db, "--out", ".").exit_code == 0
    write("verdicts.tex", "edited")
    assert cli("report", db, "--out", ".").exit_code == 2
    assert "is an input" in cli("report", db.rename("runs.csv"), "--out", ".", "--force").stderr


def test_a_store_replaces_no_input_and_another_file_only_by_force(cli, study, write):
    path, notes = study("brute", "again", sizes=[1], count=1), write("notes", "mine")
    for name in ("study.toml", "m.py"):
        assert "is an input" in cli("bench", path, "--db", name, "--force").stderr
    assert cli("bench", path, "--db", notes).exit_code == 2 and notes.read_text() == "mine"
    said = [cli("bench", path, "--db", notes, "--force").stderr for _ in range(2)]
    assert "2 runs done now" in said[0] and "0 runs done now" in said[1]
    journal = write("lab-journal", "mine")
    assert cli("bench", path, "--db", "lab").exit_code == 2 and journal.read_text() == "mine"
