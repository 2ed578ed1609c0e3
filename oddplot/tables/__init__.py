"""The one reader of users' tables: data sets, manifests and responses."""

from oddplot.tables.reader import ReadOptions, Table, TableSummary, read_table

__all__ = ["ReadOptions", "Table", "TableSummary", "read_table"]
