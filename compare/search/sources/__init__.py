"""Where the instances of a cross-check come from.

To add a source, subclass `source.Source` in a module here, and choose it in `search/request.py`.
"""
