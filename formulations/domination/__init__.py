"""Models of domination."""

from formulations.domination import mip, sat
from formulations.domination.assignment import assignment
from formulations.domination.automaton import automaton
from formulations.domination.basic import basic
from formulations.domination.cover import cover
from formulations.domination.reduced import reduced, where_it_pays

METHODS = (basic, cover, reduced, assignment, automaton, mip.cover, sat.cover)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED = (where_it_pays, cover, mip.cover, sat.cover)
