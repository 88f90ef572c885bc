"""Methods for cut."""

from problems import Method

METHODS: tuple[Method, ...] = ()
# What the plain name of a side means: the first of these that takes the instance.
PREFERRED: tuple[Method, ...] = ()
