"""Measurements beside the peers. `python -m benchmarks.run` makes all of them."""
