"""The analysis workers: p-values, and apart from them the slower models."""
