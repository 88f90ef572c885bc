"""Scripts that know nothing of this toolkit, run in a worker up to their first CP-SAT solve."""
