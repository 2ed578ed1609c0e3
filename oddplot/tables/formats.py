"""Tells a file's format by its first bytes, since its name and Content-Type cannot be trusted."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any

import webencodings

from oddplot.errors import InputError
from oddplot.read_options import ReadOptions
from oddplot.tables.confined import read_confined
from oddplot.tables.delimited import read_delimited
from oddplot.tables.grid import Grid
from oddplot.tables.limits import MAX_BYTES, check_limit, check_unpacked
from oddplot.tables.parquet import read_parquet
from oddplot.tables.records import is_json, read_records
from oddplot.tables.workbook import read_workbook

_ZIP = b"PK\x03\x04"
_PACKED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_CONFINED = {
    rb"\xd0\xcf\x11\xe0": "xls",
    rb"\$FL[23]@": "spss",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": "stata",
    rb"RD[XAB][23]\r?\n|[XB]\n[\x00\x02\x03]\x00\x00|A\r?\n[23]\r?\n(\d{6}\r?\n){2}": "r",
}
_NOT_READ = {
    rb"%PDF-": "a PDF, not a table",
    rb"\x89PNG": "a picture, not a table",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*": "a SAS file; export it as CSV",
    b"|".join(_PACKED): "packed twice; unpack it",
}


def read_grid(data: bytes, options: ReadOptions) -> Grid:
    check_limit(len(data), MAX_BYTES, "bytes")
    try:
        data = _unpacked(data)
        parts = _parts(data) if data.startswith(_ZIP) else None
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, *_DAMAGED) as error:
        raise InputError(
            f"this is not a readable xlsx, ods or packed file ({error}); save it again"
        ) from None
    if parts is not None:
        if "xl/workbook.xml" in parts:
            return read_workbook(data, "xlsx", options.sheet)
        if "content.xml" in parts:
            return read_confined(data, "ods", options)
        raise InputError(f"this archive holds {parts[:5]}; send one table")
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data)
    for start, kind in _CONFINED.items():
        if re.match(start, data):
            return read_confined(data, kind, options)
    for start, what in _NOT_READ.items():
        if re.match(start, data):
            raise InputError(f"this is {what}")
    text, encoding = _decode(data, options.encoding)
    if is_json(text):
        return read_records(text, encoding)
    utf8 = data.removeprefix(codecs.BOM_UTF8) if encoding == "utf-8" else text.encode()
    del text
    return read_delimited(utf8, encoding, options.separator)


def _unpacked(data: bytes) -> bytes:
    """R packs its files, and Qualtrics zips its one table."""
    for start, opener in _PACKED.items():
        if re.match(start, data):
            return _bounded(opener(io.BytesIO(data)))
    if data.startswith(_ZIP) and len(parts := _parts(data)) == 1:
        return _bounded(zipfile.ZipFile(io.BytesIO(data)).open(parts[0]))
    return data


def _bounded(file: IO[bytes]) -> bytes:
    with file:
        data = file.read(MAX_BYTES + 1)
    check_limit(len(data), MAX_BYTES, "bytes once unpacked")
    return data


def _parts(data: bytes) -> list[str]:
    """The files in an archive, without the hidden ones that macOS adds."""
    entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
    check_unpacked(sum(entry.file_size for entry in entries))
    names = [entry.filename for entry in entries if not entry.is_dir()]
    return [name for name in names if not PurePosixPath(name).name.startswith(".")]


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
