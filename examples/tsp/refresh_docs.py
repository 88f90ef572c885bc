"""Run the example study afresh, and refresh what docs/studies.md shows of it.

An image `figures/study-NAME.svg` there is the report's figure NAME. Unused figures are removed.
"""

import re
import shutil
import sys
from pathlib import Path

from solvetwice import bench, write_report

ROOT = Path(__file__).parents[2]
OUT = ROOT / "build" / "study"
PAGE = ROOT / "docs" / "studies.md"
FIGURE = re.compile(r"\(figures/study-([\w-]+\.svg)\)")


def from_report(name: str) -> str:
    if not (OUT / name).exists():
        sys.exit(f"{PAGE.name} shows {name}, which the report in {OUT} does not have")
    return (OUT / name).read_text(encoding="utf-8")


def refresh() -> None:
    text = PAGE.read_text(encoding="utf-8")
    figures = {name: from_report(name) for name in FIGURE.findall(text)}
    for stale in PAGE.parent.glob("figures/study-*.svg"):
        stale.unlink()
    for name, drawing in figures.items():
        (PAGE.parent / "figures" / f"study-{name}").write_text(drawing, encoding="utf-8")


if __name__ == "__main__":
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    print(bench(Path(__file__).with_name("study.toml"), OUT / "study.db"))
    print(write_report(OUT / "study.db", OUT))
    refresh()
