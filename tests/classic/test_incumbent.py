import networkx as nx
import numpy as np
import pytest

from classic.cut import PREFERRED, dfs
from classic.domination import strips
from classic.domination.graph.methods import branch, portfolio
from classic.incumbent import Incumbent
from problems import Budget, Cut, Domination, Result


class Recorder(Budget):
    def __init__(self):
        super().__init__()
        self.notes = []

    def note(self, value=None, bound=None):
        self.notes.append((value, bound))


def test_the_result_follows_the_gap():
    budget = Recorder()
    incumbent = Incumbent(np.sum, value=33, unit=3, budget=budget, decode=np.ndarray.tolist)
    incumbent.raise_bound(4)
    assert incumbent.result("why") == Result("unknown", bound=6, details={"note": "why"})
    solution = np.array([3, 9])
    for offered in solution, np.array([12]), np.array([15]), None:
        incumbent.offer(offered)
    solution[:] = 0
    incumbent.raise_bound(2)
    assert (incumbent.cutoff, incumbent.result()) == (9, Result("feasible", 12, 6, [3, 9]))
    incumbent.raise_bound(10)
    assert incumbent.result("why") == Result("optimal", 12, 12, [3, 9])
    assert budget.notes == [(None, 6), (12, None), (None, 12)]


def test_a_proof_of_infeasibility_is_not_noted_as_a_bound():
    budget = Recorder()
    incumbent = Incumbent(len, value=5, budget=budget)
    incumbent.close()
    assert (incumbent.result(), budget.notes) == (Result("infeasible"), [])


VALUES = [[1, 1, 1, 1], [1, 30, 80, 2], [1, 1, 1, 100]]
TWO_GRIDS = nx.disjoint_union(nx.grid_2d_graph(9, 9), nx.grid_2d_graph(10, 10))
RUNS = [
    *((method, Cut.from_grid(VALUES, method.requires)) for method in (dfs.dfs, *PREFERRED)),
    (strips, Domination.from_grid(16, 19, [(3, 4)])),
    (branch, Domination.from_grid(9, 11)),
    (portfolio, Domination.from_graph(TWO_GRIDS)),
]


@pytest.mark.parametrize(("method", "instance"), RUNS)
def test_every_noted_value_has_its_witness(method, instance, monkeypatch):
    checked, offer = [], Incumbent.offer

    def offer_and_check(incumbent, solution):
        before = incumbent.value
        offer(incumbent, solution)
        if incumbent.budget and incumbent.value < before:
            checked.append(instance.check(incumbent.witness()))

    monkeypatch.setattr(Incumbent, "offer", offer_and_check)
    budget = Recorder()
    result = method.solve(instance, budget)
    assert checked == [value for value, _ in budget.notes if value is not None]
    assert checked[-1] == result.value
