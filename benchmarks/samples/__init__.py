"""Wrong models of other problems than the built-in three, each with one innocent sample.

Each file has a right `reference`, a `SAMPLE`, and in `REVEALING` an instance that shows each wrong
model. Six files in `known` restate the mistake of the public report that their first line names.
A language model wrote the other mistakes; those in `blind` without sight of the search.
"""
