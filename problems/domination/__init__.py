"""Minimum domination with blocked cells."""
