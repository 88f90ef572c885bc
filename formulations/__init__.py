"""The CP-SAT side: the decorator that makes a method of a model, and building blocks."""

from formulations.connectivity import add_connected
from formulations.driver import cpsat

__all__ = ["add_connected", "cpsat"]
