"""The roster of old.py, with the length of a run as a constant. It prints the same optimum."""

from ortools.sat.python import cp_model

WORKERS, DEMAND = ["ada", "ben", "cy"], [2, 1, 2, 2, 1, 2, 1]
DAYS, RUN = range(len(DEMAND)), 3

model = cp_model.CpModel()
works = {(w, d): model.new_bool_var(f"{w}_{d}") for w in WORKERS for d in DAYS}
for d in DAYS:
    model.add(sum(works[w, d] for w in WORKERS) >= DEMAND[d])
for w in WORKERS:
    for d in DAYS[:-RUN]:
        model.add(sum(works[w, d + i] for i in range(RUN)) < RUN)
model.minimize(sum(works.values()))

solver = cp_model.CpSolver()
solver.solve(model)
print(solver.objective_value, "shifts")
