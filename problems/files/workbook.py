"""The sheets of an .xlsx workbook, as tab-separated text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any

from problems.errors import InputError
from problems.files.source import FileError, Source
from problems.limits import MAX_CELLS, MAX_FILE_BYTES, require_at_most

_DATA = re.compile(r"(?:^|\t)[-+\d.# ]+(?:\t|$)", re.M)  # a cell that a board might hold


def sheets(name: str, data: bytes) -> list[Source]:
    """A source for each visible sheet but those of words alone. Its lines are the sheet's rows."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        require_at_most(unpacked, 2 * MAX_FILE_BYTES, "bytes unpacked")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            values, formulas = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            texts = {
                sheet.title: _text(sheet, values[sheet.title])
                for sheet in formulas.worksheets
                if sheet.sheet_state == "visible"
            }
    except InputError as error:
        raise FileError(f"{name}: {error}") from None
    except Exception as error:  # openpyxl lets every kind through on a damaged file
        raise FileError(f"{name}: not a readable .xlsx workbook ({error})") from None
    filled = {title: text for title, text in texts.items() if text.strip()}
    filled = {title: text for title, text in filled.items() if _DATA.search(text)} or filled
    if not filled:
        raise FileError(f"{name}: the workbook is empty")
    return [
        Source(name if len(filled) == 1 else f"{name}[{title}]", text.rstrip(), ".tsv")
        for title, text in filled.items()
    ]


def _text(formulas: Any, values: Any) -> str:
    rows = _rows(formulas)
    if any(str(cell).startswith("=") for row in rows for cell in row):
        # A formula that was never computed stays as text, and is refused where it stands.
        rows = [
            [written if value is None else value for written, value in zip(*pair, strict=False)]
            for pair in zip(rows, _rows(values), strict=False)
        ]
    return "\n".join("\t".join(map(_cell_text, row)) for row in rows)


def _rows(sheet: Any) -> list[Iterable[Any]]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    rows, total = [], 0
    for row in sheet.iter_rows(values_only=True):
        total += len(row) or 1
        require_at_most(total, MAX_CELLS + 2**17, "or more cells")
        rows.append(row)
    return rows


def _cell_text(cell: Any) -> str:
    return "" if cell is None else " ".join(str(cell).replace('"', "'").split())
