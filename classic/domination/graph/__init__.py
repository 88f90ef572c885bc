"""Methods for domination on any graph."""
