"""Observers' requests under load: `python -m benchmarks.load`. Loopback only, durability on."""
