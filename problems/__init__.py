"""What is asked: instances, rules, checkers, readers and generators."""

from problems.contract.algorithm import algorithm
from problems.contract.budget import Budget
from problems.contract.method import Method, Result
from problems.cut.instance import Cut
from problems.domination.instance import Domination
from problems.errors import InputError, InvalidWitness, LimitReached, Skip
from problems.files.instances import read
from problems.files.networks import read_graph
from problems.generating import generate, sweep
from problems.problem import Problem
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
    "read_graph",
    "sweep",
]
