"""Classic methods for the connected equal-sum cut."""

from classic.cut import dfs, frontier, subsets
from classic.cut.article import article

METHODS = (article, dfs.dfs, subsets.subsets, frontier.frontier, frontier.simpath)
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED = (frontier.frontier, frontier.simpath, subsets.subsets)
