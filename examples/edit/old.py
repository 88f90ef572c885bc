"""A roster, written with no thought of solvetwice. Nobody works three days in a row."""

from ortools.sat.python import cp_model

WORKERS, DEMAND = ["ada", "ben", "cy"], [2, 1, 2, 2, 1, 2, 1]
DAYS = range(len(DEMAND))

model = cp_model.CpModel()
works = {(w, d): model.new_bool_var(f"{w}_{d}") for w in WORKERS for d in DAYS}
for d in DAYS:
    model.add(sum(works[w, d] for w in WORKERS) >= DEMAND[d])
for w in WORKERS:
    for d in DAYS[:-2]:
        model.add(works[w, d] + works[w, d + 1] + works[w, d + 2] <= 2)
model.minimize(sum(works.values()))

solver = cp_model.CpSolver()
solver.solve(model)
print(solver.objective_value, "shifts")
