"""A report's folder: one self-contained page, and each figure and table as files for a paper."""

import base64
import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from compare.output import Output, is_ours
from compare.studies.analysis import changes
from compare.studies.analysis.results import Results
from compare.studies.analysis.suspects import Suspect, suspects
from compare.studies.report import canvas, comparisons, figures, instances, latex, notes, tables
from compare.studies.report.formats import csv_text, markdown
from compare.studies.report.layout import Layout, Table, laid_out, shown
from compare.studies.report.names import pieces
from compare.studies.report.public import PublicStore
from compare.studies.report.rows import runs_csv
from compare.studies.store.database import PathLike
from compare.studies.store.naming import Names, unused
from compare.studies.store.records import read_store

_PAGE = "index.html"
_MANIFEST = ".solvetwice-report"  # what the last report wrote here, so that none of it goes stale
_MOST_ROWS = 300  # of a table on the page or in tables.tex; its own files have them all


class _Part(NamedTuple):
    """A part of the page. Its `stem` starts the names of its files."""

    title: str
    stem: str
    contents: list[Table | canvas.Plot]
    suspect: Suspect | None = None
    evidence: dict[str, Any] | None = None

    def stem_of(self, content: Table | canvas.Plot) -> str:
        return f"{self.stem}-{content.kind}".strip("-")


def write_report(
    db: PathLike,
    out: PathLike,
    *,
    against: PathLike | None = None,
    force: bool = False,
    measure: str | None = None,
    only: Names = (),
    figure_width: float = canvas.WIDTH,
) -> Path:
    """Write a study's page, figures and tables, and return the path of the page.

    Args:
        db: The path of the store.
        out: The folder to write into.
        against: An older store, to show what has changed since.
        force: Replace files in `out` that solvetwice did not write, or that have been edited.
        measure: `time`, `cpu` or `work`; by default what the study says.
        only: The names of the methods to show. The others still check their answers.
        figure_width: In inches.

    >>> _ = bench({"suite": [{"problem": "cut", "sizes": [3]}]}, "runs.db")
    >>> write_report("runs.db", "report").name
    'index.html'
    """
    output = Output([Path(db), Path(against or db)], force)
    output.require(Path(out, _PAGE))
    with ExitStack() as stack, canvas.styled(figure_width):
        store = stack.enter_context(read_store(db, PublicStore))
        results, old = Results(store, measure, only), None
        if against:
            old = results.counterpart(stack.enter_context(read_store(against, PublicStore)))
        _save(_contents(results, old), Path(out), output)
    return Path(out, _PAGE)


def _contents(results: Results, old: Results | None) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {"runs.csv": runs_csv(results)}
    parts = list(_parts(results, old))
    for part in parts:
        files |= _files(part)
    caveats = list(notes.caveats(results))
    caveats += [f"The old store: {note}" for note in notes.caveats(old)] if old else []
    made = [content for part in parts for content in part.contents if isinstance(content, Table)]
    files["tables.tex"] = latex.document([t for t in made if len(t.rows) <= _MOST_ROWS], caveats)
    summary = list(notes.summary(results))
    files[_PAGE] = _page(
        title=results.plan.title, summary=summary, notes=caveats, parts=parts, files=files
    )
    return files


def _parts(results: Results, old: Results | None) -> Iterator[_Part]:
    taken: set[str] = set()
    yield _Part("Verdicts", "", [tables.verdicts(results)])
    for number, suspect in enumerate(suspects(results), start=1):
        stem, evidence = _stem(f"counterexample-{number}", taken), suspect.evidence(results.store)
        yield _Part(suspect.heading, stem, [*figures.counterexample(evidence)], suspect, evidence)
    if old:
        found = changes.compare(results, old)
        plots = figures.before_and_after(found, results.measure.unit)
        yield _Part("Changes", "", [*comparisons.of_changes(found), *plots])
    for suite in results.suites:
        first = [*tables.overview(suite, in_full=True), instances.results(suite)]
        first += [tables.groups(suite), comparisons.ratios(suite)]
        last = [tables.methods(suite), instances.outcomes(suite)]
        yield _Part(suite.name, _stem(suite.name, taken), [*first, *figures.of_suite(suite), *last])
    yield _Part("Machines", "", [tables.hosts(results)])


def _stem(name: str, taken: set[str]) -> str:
    """Safe in any file system and in LaTeX's \\input. It is added to those taken."""
    stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:60].strip("-") or "suite"
    taken.add(free := unused(stem, taken, "-"))
    return free


def _files(part: _Part) -> dict[str, str | bytes]:
    files = {f"{part.stem}.txt": part.evidence["text"]} if part.evidence else {}
    for each in part.contents:
        forms = _forms(each) if isinstance(each, Table) else each.render()
        files |= {f"{part.stem_of(each)}.{suffix}": content for suffix, content in forms.items()}
    return files


def _forms(table: Table) -> dict[str, Any]:
    return {"tex": latex.tabulars(table), "md": markdown(table), "csv": csv_text(*table.data())}


def _save(files: dict[str, str | bytes], folder: Path, output: Output) -> None:
    manifest = folder / _MANIFEST
    earlier = manifest.read_text(errors="replace").split() if is_ours(manifest) else []
    output.write(
        {folder / name: each for name, each in files.items()} | {manifest: "\n".join(files)}
    )
    for stale in (folder / name for name in earlier if name not in files):
        if is_ours(stale):
            stale.unlink()


def _laid_out(table: Table) -> Layout:
    return laid_out(replace(table, rows=table.rows[:_MOST_ROWS]), short_head=True)


def _page(**context: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        shown=shown, pieces=pieces, laid_out=_laid_out, base64=base64.b64encode
    )
    return environment.get_template("page.html.j2").render(**context, most_rows=_MOST_ROWS)
