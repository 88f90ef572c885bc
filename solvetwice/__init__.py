"""Solve a problem twice and cross-check the answers. Every public name is here."""

from typing import TYPE_CHECKING

from solvetwice.clashes import claim_packages

claim_packages()

from compare import __all__ as _compare  # noqa: E402
from compare.lazy import lazy_attributes  # noqa: E402

if TYPE_CHECKING:
    from compare import *  # noqa: F403
    from formulations import *  # noqa: F403
    from problems import *  # noqa: F403
else:
    _HOMES = {
        "problems": "Budget Cut Domination InputError InvalidWitness LimitReached Method Piece "
        "Problem Result Skip Tiling algorithm generate read read_graph sweep",
        "formulations": "add_connected cpmpy_model cpsat maxsat mip",
        "compare": " ".join(_compare),
    }
    __all__ = sorted(" ".join(_HOMES.values()).split())
    __getattr__ = lazy_attributes(__name__, _HOMES)
    __dir__ = __all__.copy
