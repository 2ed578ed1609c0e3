"""Each module holds one group of routes, as `api`."""
