"""Studies: a study file becomes a plan, the plan runs into a store, the store becomes a report.

Nothing after the store runs the user's code.
"""
