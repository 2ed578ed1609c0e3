"""The one reader of users' tables: data sets, manifests and responses."""

from oddplot.read_options import ReadOptions
from oddplot.tables.names import find_column
from oddplot.tables.reader import Table, read_table
from oddplot.tables.summary import TableSummary

__all__ = ["ReadOptions", "Table", "TableSummary", "find_column", "read_table"]
