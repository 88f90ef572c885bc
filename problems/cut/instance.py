"""An instance of the connected equal-sum cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from problems.cut import checker, families, formats, shrinking
from problems.cut.board import CutBoard
from problems.cut.space import CutSpace
from problems.files.source import Source


@dataclass(frozen=True, repr=False)
class Cut(CutBoard):
    """Split the nodes into two non-empty connected parts of equal sum, the root's part smallest.

    The objective is the number of nodes in the root's part, and a witness lists them. Under
    `split-rest` the other part may fall apart. Under `path` the witness is a simple path from
    the root, in walking order. The sums may differ by up to `tolerance`.
    """

    usual_families = families.USUAL
    families = families.FAMILIES
    formats = formats.FORMATS
    search_space = CutSpace()
    judge_no = 0

    def check(self, witness: Any) -> int:
        return checker.check(self, self._distinct(witness))

    def smaller(self, witnesses: Sequence[Any]) -> Iterator[Any]:
        return shrinking.smaller(self, list(dict.fromkeys(map(self.parts, witnesses))))

    @classmethod
    def all_of_size(cls, cells: int) -> Iterator[Any]:
        return families.all_of_size(cls, cells)

    @classmethod
    def detect_format(cls, source: Source) -> str:
        return formats.detect(source)

    @classmethod
    def parse(cls, source: Source, format: str, forced: bool) -> Sequence[Any]:
        return formats.parse(cls, source, format, forced)

    def to_json(self) -> dict[str, Any]:
        return formats.to_json(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Any:
        return formats.from_json(cls, data)

    def judge_input(self) -> str | None:
        return formats.judge_input(self)

    def _text_in(self, format: str) -> str | None:
        return formats.picture_input(self) if format == "picture" else None
