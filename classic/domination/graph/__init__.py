"""Methods for domination on any graph."""

from classic.domination.graph import methods, rooks
from problems import Method

METHODS: tuple[Method, ...] = (methods.branch, methods.treewidth, rooks.rooks, methods.portfolio)
PREFERRED: tuple[Method, ...] = (rooks.rooks, methods.portfolio)
