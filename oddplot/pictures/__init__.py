"""Researchers' own pictures, reduced to their pixels."""

from oddplot.pictures.cleaning import (
    MAX_PICTURE_BYTES,
    SUFFIXES,
    Findings,
    decode,
    encode,
    examine,
    picture_id,
    size_of,
)

__all__ = [
    "MAX_PICTURE_BYTES",
    "SUFFIXES",
    "Findings",
    "decode",
    "encode",
    "examine",
    "picture_id",
    "size_of",
]
