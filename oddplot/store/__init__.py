"""PostgreSQL, which holds everything, and Redis, which holds nothing that cannot be rebuilt."""
