"""A correct model of each problem, with a switch that plants one realistic mistake in it."""

from itertools import pairwise, product

from formulations import add_connected, cpsat
from problems import Cut, Domination, Tiling


@cpsat
def tiling(board: Tiling, model, *, mistake="none"):
    cells = set(board.cells)
    covering = {cell: [] for cell in board.cells}
    laid = {}
    last_column = board.columns - (2 if mistake == "last-column" else 1)
    for r, c in product(range(board.rows - 1), range(last_column)):
        if mistake == "corner-on-hole" and (r, c) not in cells:
            continue
        block = [(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)]
        for left_out in block[: 3 if mistake == "three-orientations" else 4]:
            piece = tuple(cell for cell in block if cell != left_out)
            if mistake == "over-holes" or cells.issuperset(piece):
                laid[piece] = model.new_bool_var(f"piece{piece}")
                for cell in cells.intersection(piece):
                    covering[cell].append(laid[piece])
    for pieces in covering.values():
        if mistake == "overlap":
            model.add_bool_or(pieces)
        else:
            model.add_exactly_one(pieces)
    if mistake == "first-piece-fixed" and laid:
        model.add(next(iter(laid.values())) == 1)
    return lambda solver: [piece for piece in laid if solver.value(laid[piece])]


@cpsat(supports=("independent",), parameters={"optimize_with_core": True})
def domination(board: Domination, model, *, mistake="none"):
    columns = board.shape[1]
    places = board.nodes if mistake == "piece-on-block" else board.allowed
    piece = {v: model.new_bool_var(f"piece{v}") for v in places}
    for v in board.allowed if mistake == "blocks-need-nothing" else board.nodes:
        near = [u for u in (v, *board.neighbors(v)) if u in piece]
        if mistake == "last-column":
            near = [u for u in near if u[1] <= v[1] or u[1] < columns - 1]
        if mistake == "exactly-one":
            model.add_exactly_one(piece[u] for u in near)
        else:
            model.add_bool_or(piece[u] for u in near)
    if "independent" in board.rules:
        pairs = [(v, u) for v in piece for u in board.neighbors(v) if u in piece]
        for v, u in pairs:
            if mistake != "rows-independent" or u[0] == v[0]:
                model.add_at_most_one(piece[u], piece[v])
    if mistake == "mirror":
        model.add(sum(x * (columns - 1 - 2 * c) for (_, c), x in piece.items()) >= 0)
    model.minimize(sum(piece.values()))
    return lambda solver: [v for v in piece if solver.value(piece[v])]


@cpsat(supports=("split-rest",), parameters={"cp_model_presolve": False})
def cut(board: Cut, model, *, mistake="none"):
    rows, columns = board.shape
    inside = {v: model.new_bool_var(f"inside{v}") for v in board.nodes}
    outside = {v: ~x for v, x in inside.items()}
    model.add(inside[board.root] == 1)
    model.add_bool_or(outside.values())
    total = board.total - board.total % 2 if mistake == "rounded-half" else board.total
    model.add(2 * sum(board.values[v] * x for v, x in inside.items()) == total)
    whole_rest = "split-rest" not in board.rules and mistake != "rest-dropped"
    if mistake == "euler":
        _euler_number_one(model, board, inside)
        _euler_number_one(model, board, outside)
    else:
        _tree(model, board, inside, rows + columns - 2 if mistake == "depth" else board.size)
        if whole_rest:
            add_connected(model, board, outside)
    if min(rows, columns) > 1 and (whole_rest or mistake == "border"):
        _border(model, rows, columns, inside)
    if mistake == "far-corner" and board.size > 1:
        model.add(inside[rows - 1, columns - 1] == 0)
    if mistake == "smaller-half":
        model.add(2 * sum(inside.values()) <= board.size)
    model.minimize(sum(inside.values()))
    return lambda solver: [v for v in inside if solver.value(inside[v])]


def _tree(model, board, inside, deepest):
    depth = {v: model.new_int_var(0, deepest, f"depth{v}") for v in board.nodes}
    for v in board.nodes[1:]:
        parents = {u: model.new_bool_var("") for u in board.neighbors(v)}
        model.add(sum(parents.values()) == inside[v])
        for u, is_parent in parents.items():
            model.add_implication(is_parent, inside[u])
            model.add(depth[u] < depth[v]).only_enforce_if(is_parent)


def _border(model, rows, columns, inside):
    ring = [(0, c) for c in range(columns - 1)] + [(r, columns - 1) for r in range(rows - 1)]
    ring += [(rows - 1 - r, columns - 1 - c) for r, c in ring]
    changes = [model.new_bool_var("") for _ in ring]
    for change, (u, v) in zip(changes, pairwise([*ring, ring[0]]), strict=True):
        model.add(inside[u] == inside[v]).only_enforce_if(~change)
    model.add(sum(changes) <= 2)


def _euler_number_one(model, board, chosen):
    def all_of(cells):
        both = model.new_bool_var("")
        model.add_bool_and(chosen[v] for v in cells).only_enforce_if(both)
        model.add_bool_or([both, *(~chosen[v] for v in cells)])
        return both

    edges = [all_of((v, u)) for v in chosen for u in board.neighbors(v) if u > v]
    blocks = ([(r, c), (r + 1, c), (r, c + 1), (r + 1, c + 1)] for r, c in chosen)
    faces = [all_of(block) for block in blocks if block[-1] in chosen]
    model.add(sum(chosen.values()) - sum(edges) + sum(faces) == 1)
