"""Models of the cut."""

from formulations.cut.circuit import circuit
from formulations.cut.flow import flow
from formulations.cut.path import path
from formulations.cut.tree import tree
from problems import Method

METHODS: tuple[Method, ...] = (tree, flow, circuit, path)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED: tuple[Method, ...] = (tree, path)
