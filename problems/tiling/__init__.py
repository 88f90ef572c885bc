"""Exact cover of a region by polyominoes."""
