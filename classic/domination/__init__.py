"""Methods for domination."""

from classic.domination.article import article
from classic.domination.connectivity.method import connected
from classic.domination.graph.methods import branch, portfolio, treewidth
from classic.domination.graph.rooks import rooks
from classic.domination.rows import rows
from classic.domination.strips.method import diagram, strips

METHODS = (article, rows, strips, diagram, branch, treewidth, rooks, portfolio, connected)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED = (strips, diagram, rooks, portfolio, connected)
