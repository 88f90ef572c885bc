"""Models of the cut."""

from formulations.cut import mip, sat
from formulations.cut.basic import basic
from formulations.cut.circuit import circuit
from formulations.cut.flow import flow
from formulations.cut.lazy import lazy
from formulations.cut.path import path
from formulations.cut.tree import tree

METHODS = (basic, tree, flow, circuit, lazy, path, mip.flow, sat.steps)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED = (circuit, tree, path, mip.flow, sat.steps)
