"""All that `compare` knows about any one problem or method."""

from typing import TYPE_CHECKING

from compare.lazy import lazy_attributes

if TYPE_CHECKING:
    from compare.catalogue.index import *  # noqa: F403

_NAMES = "PROBLEMS SIDES changes_checker is_built_in lookup methods references stages"
__getattr__ = lazy_attributes(__name__, {"compare.catalogue.index": _NAMES})
