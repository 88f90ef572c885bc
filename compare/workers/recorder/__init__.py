"""The folder that a study puts on `PYTHONPATH`, so that every Python that it starts is recorded."""
