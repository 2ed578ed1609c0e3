"""Null generators. A new one is a file in this package and a name in `Nulls`."""

from oddplot.nulls.permute import Permute

Nulls = Permute
