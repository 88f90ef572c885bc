"""What is asked: instances, rules, checkers, readers and generators."""

from problems.algorithm import algorithm
from problems.base import Problem
from problems.budget import Budget
from problems.cut.instance import Cut
from problems.domination.instance import Domination
from problems.errors import InputError, InvalidWitness, LimitReached, Skip
from problems.files import read
from problems.generating import generate, sweep
from problems.method import Method, Result
from problems.tiling.instance import Tiling
from problems.tiling.pieces import Piece

__all__ = [
    "Budget",
    "Cut",
    "Domination",
    "InputError",
    "InvalidWitness",
    "LimitReached",
    "Method",
    "Piece",
    "Problem",
    "Result",
    "Skip",
    "Tiling",
    "algorithm",
    "generate",
    "read",
    "sweep",
]
