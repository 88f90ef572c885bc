"""Domination as a regular language of rows."""

from formulations.domination.pieces import CORE, add_pieces
from formulations.engines.cpsat.driver import cpsat
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from problems import Domination

# A cell's letter: it holds a piece, a piece stands above or below it, or neither.
BARE, SHADED, PIECE = range(3)
# The state after a cell: it needs a piece on its right, it needs nothing, or it holds a piece.
WAITING, CONTENT, GUARDING = range(3)
TRANSITIONS = [
    (WAITING, PIECE, GUARDING),
    (CONTENT, BARE, WAITING),
    (CONTENT, SHADED, CONTENT),
    (CONTENT, PIECE, GUARDING),
    (GUARDING, BARE, CONTENT),
    (GUARDING, SHADED, CONTENT),
    (GUARDING, PIECE, GUARDING),
]


@cpsat(
    parameters=CORE,
    supports=("independent", "weights"),
    reach=lambda board: None if board.shape else "it needs a grid",
)
def automaton(board: Domination, model: CpModel, *, symmetry: bool = False) -> Decoder:
    """A three-state automaton reads each row, and accepts it if every cell is dominated.

    A Boolean and a letter for each cell, and an automaton constraint for each row.
    """
    assert board.shape is not None
    rows, columns = board.shape
    piece = add_pieces(model, board, symmetry=symmetry)
    for r in range(rows):
        word = [model.new_int_var(BARE, PIECE, f"letter{r, c}") for c in range(columns)]
        for c, letter in enumerate(word):
            above, here, below = (piece.get((r + step, c), 0) for step in (-1, 0, 1))
            model.add_max_equality(letter, [SHADED * above, PIECE * here, SHADED * below])
        model.add_automaton(word, CONTENT, [CONTENT, GUARDING], TRANSITIONS)
    return chosen(piece)
