"""The profile DP, pruned by strips. docs/algorithms/domination.md explains it as a whole."""
