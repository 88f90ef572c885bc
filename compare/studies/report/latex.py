"""Tables as LaTeX that goes into a paper as it is. A name stays text, whatever is in it.

pandas' `to_latex` has no rows that span the table, and leaves `<`, `|` and `[` unescaped.
"""

import functools
import re
from collections.abc import Iterable, Iterator

from compare.studies.report.layout import (
    NO_VALUE,
    PARTIAL,
    Block,
    Entry,
    Layout,
    Table,
    laid_out,
    shown,
)
from compare.studies.report.names import lines

_ROWS_A_PAGE = 36
_NARROWEST_HEAD, _WIDEST_TEXT, _WIDEST_NOTE = 8, 24, 80  # characters
_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        # After \\ or a rule, [ and * would be read as its options.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\`{}",
    }
)
_MINUS = re.compile(r"(?<!\S)-(?=\d)")
_LIGATURE = re.compile(r"([-'])(?=\1)")
# All but ASCII and the accented letters that pdflatex sets without any package.
_BEYOND_LATEX = re.compile(r"[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĆćČčŁłŃńŘřŚśŠšŹ-ž]")
# A tabular that is wider than the line is set smaller, and at last scaled if graphicx is loaded.
_OPENING = r"{\setlength{\tabcolsep}{4pt}\def\body{%"
_CLOSING = r"""}\sbox0{\body}%
\ifdim\wd0>\linewidth\sbox0{\footnotesize\setlength{\tabcolsep}{3pt}\body}\fi
\ifdim\wd0>\linewidth\sbox0{\scriptsize\setlength{\tabcolsep}{2pt}\body}\fi
\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}%
\else\sbox0{\tiny\setlength{\tabcolsep}{1.5pt}\body}\fi\fi
\noindent\usebox0}
"""
_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{2ex}
\raggedright
\interlinepenalty=10000
\begin{document}
"""


def tabulars(table: Table) -> str:
    """They need only booktabs. A long table is cut into one a page, and a wide one by method."""
    layout = laid_out(table, short_head=True, short_rows=True)
    pages = map(_tabulars, layout.by_methods())
    return f"% {text(table.title)}. {text(table.caption)}\n" + "\n".join(pages)


def _tabulars(layout: Layout) -> str:
    head, blocks, footnotes = layout
    alignment = "".join("l" if entry.is_word else "r" for entry in head)
    across = rf"\multicolumn{{{len(head)}}}{{@{{}}l@{{}}}}"
    opening = [_OPENING, rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}", r"\toprule"]
    opening += _span_rows(layout.spans)
    opening += _head_rows(head, [row for block in blocks for row in block.rows])
    closing = [
        r"\bottomrule\addlinespace[2pt]",
        *(
            rf"{across}{{\scriptsize {text(n)}}} \\"
            for note in footnotes
            for n in lines(note, _WIDEST_NOTE)
        ),
    ]
    closing += [r"\end{tabular}%", _CLOSING]
    pages = []
    for page in _pages(blocks):
        body = []
        for heading, rows in page:
            body.append(r"\midrule")
            if heading:
                body.append(rf"{across}{{\itshape {text(heading)}}} \\")
            body += [_row(map(_cell, row)) for row in rows]
        pages.append("\n".join([*opening, *body, *closing]))
    return "\n".join(pages)


def document(tables: Iterable[Table], notes: Iterable[str]) -> str:
    """One that shows how the tables look."""
    parts = [text(note) for note in notes]
    for table in tables:
        heading = f"\\subsection*{{{text(table.title)}}}\n{text(table.caption)}"
        parts.append(f"{heading}\\par\\nopagebreak\n{tabulars(table)}")
    return _PREAMBLE + "\n\n".join(parts) + "\n\\end{document}\n"


def text(words: str) -> str:
    settable = _BEYOND_LATEX.sub(lambda found: f"<U+{ord(found[0]):04X}>", shown(words))
    return _LIGATURE.sub(r"\1{}", settable.translate(_ESCAPES))


@functools.lru_cache(maxsize=4096)
def _cell(entry: Entry) -> str:
    if entry.text == NO_VALUE:
        return "--"
    if entry.is_word and len(entry.text) > _WIDEST_TEXT:
        broken = r"\\".join(map(text, lines(entry.text, _WIDEST_TEXT)))
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{broken}\end{{tabular}}"
    if not entry.is_word and entry.text.endswith(PARTIAL):
        return _cell(entry._replace(text=entry.text.removesuffix(PARTIAL))) + "$^*$"
    body = _MINUS.sub("$-$", text(entry.text))
    return rf"\textbf{{{body}}}" if entry.is_best else body


def _span_rows(spans: list[tuple[str, int]]) -> list[str]:
    cells, rules, first = [], "", 1
    for title, width in spans:
        cells.append(rf"\multicolumn{{{width}}}{{c}}{{{text(title)}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + width - 1}}}" if title else ""
        first += width
    return [_row(cells), rules] if spans else []


def _head_rows(head: list[Entry], rows: list[list[Entry]]) -> list[str]:
    """A heading that is wider than its column takes several rows."""
    columns = []
    for c, entry in enumerate(head):
        width = max([_NARROWEST_HEAD, *(min(len(row[c].text), _WIDEST_TEXT) for row in rows)])
        columns.append(lines(entry.text, width))
    height = max(map(len, columns))
    padded = [[""] * (height - len(column)) + column for column in columns]
    return [_row(map(text, row)) for row in zip(*padded, strict=True)]


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _pages(blocks: list[Block]) -> Iterator[list[Block]]:
    """A block is cut only if it is longer than a page."""
    page: list[Block] = []
    for heading, rows in blocks:
        for start in range(0, len(rows), _ROWS_A_PAGE):
            part = Block(heading, rows[start : start + _ROWS_A_PAGE])
            if page and sum(len(each.rows) + 1 for each in (*page, part)) > _ROWS_A_PAGE:
                yield page
                page = []
            page.append(part)
    yield page
