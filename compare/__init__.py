"""Cross-checking."""
