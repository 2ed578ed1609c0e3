"""Tells a file's format by its first bytes, since its name and Content-Type cannot be trusted."""

import webencodings

from oddplot.errors import InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.delimited import read_delimited
from oddplot.tables.grid import Grid
from oddplot.tables.limits import MAX_BYTES, check_limit
from oddplot.tables.parquet import read_parquet
from oddplot.tables.records import is_json, read_records
from oddplot.tables.workbook import read_workbook

_NOT_READ = {
    b"\x1f\x8b": "a gzip or R data file; unpack it, or write it as CSV",
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook; save it as plain xlsx or CSV",
    b"%PDF-": "a PDF, not a table",
    b"\x89PNG": "a picture, not a table",
}


def read_grid(data: bytes, options: ReadOptions) -> Grid:
    check_limit(len(data), MAX_BYTES, "bytes")
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, options.sheet)
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data)
    for start, what in _NOT_READ.items():
        if data.startswith(start):
            raise InputError(f"this is {what}")
    text, encoding = _decode(data, options.encoding)
    if is_json(text):
        return read_records(text, encoding)
    return read_delimited(text, encoding, options.separator)


def _decode(data: bytes, label: str) -> tuple[str, str]:
    try:
        text, encoding = webencodings.decode(data, label, errors="strict")
    except LookupError:
        raise InputError(
            f"{label!r} is not a known encoding; use a name such as utf-8 or windows-1252",
            "encoding",
        ) from None
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) or error.object.count(b"\r", 0, error.start)
        raise InputError(
            f"row {row + 1} is not {error.encoding} text; save the file as UTF-8, or set its "
            "encoding, such as encoding=windows-1252 for a CSV from Excel in Western Europe",
            "encoding",
        ) from None
    if (nul := text.find("\x00")) >= 0:
        row = text.count("\n", 0, nul) + 1
        raise InputError(
            f"row {row} has a NUL character; remove it, or set encoding=utf-16le if the file is "
            "UTF-16",
            "encoding",
        )
    return text, encoding.name
