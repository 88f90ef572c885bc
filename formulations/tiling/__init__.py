"""Models of tiling."""

from formulations.tiling import mip, sat
from formulations.tiling.basic import basic
from formulations.tiling.directions import directions
from formulations.tiling.dyadic import dyadic
from formulations.tiling.elbows import elbows
from formulations.tiling.placements import placements
from formulations.tiling.windows import windows

METHODS = (basic, placements, directions, elbows, dyadic, windows, mip.placements, sat.placements)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED = (windows, placements, mip.placements, sat.placements)
