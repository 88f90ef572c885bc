"""The classic side: combinatorial algorithms, reached by name through `compare`."""

__all__: list[str] = []
