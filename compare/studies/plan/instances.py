"""A suite's instances: from files, from Python, or generated."""

import glob
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from compare.studies.plan.section import Section
from compare.studies.store.naming import unused
from problems import Problem
from problems.arguments import integer
from problems.errors import brief
from problems.files.instances import read_cases
from problems.files.source import ReadOptions
from problems.files.summaries import summaries
from problems.generating import random_cases
from problems.hooks import families_of
from problems.problem import name_of
from problems.variants import Variant

_GENERATOR = ("family", "sizes", "count", "generator_seed")
_READING = ("weight", "directed", "header", "encoding")
KEYS = ("files", "format", *_READING, "instances", "rules", *_GENERATOR)
log = logging.getLogger("solvetwice")


class NamedInstance(NamedTuple):
    """`group` is where it came from: a family at a size, or a pattern of files."""

    name: str
    group: str
    instance: Problem


class Instances:
    """They come in three steps, cheapest first, so that a study past its limit is refused early.

    Making this counts what the suite lists. Then comes `read_files`, and at last `all`.
    `add_to_count` takes the key that asks for instances, and their number.
    """

    def __init__(
        self,
        section: Section,
        problem: type[Problem],
        folder: Path,
        add_to_count: Callable[[str, int], None],
    ) -> None:
        self._section, self._problem, self._folder = section, problem, folder
        self._add_to_count = add_to_count
        self._read: list[NamedInstance] = []
        self._files, self._given = self._matching_files(), self._objects()
        self._families, self._sizes = section.items("family", [None]), section.items("sizes")
        if not self._sizes and (key := next((k for k in _GENERATOR if k in section.fields), None)):
            raise section.error(key, f"{key} is for generated instances, which need sizes too")
        for_files = (k for k in ("format", *_READING) if k not in problem.known_options)
        if not self._files and (key := next((k for k in for_files if k in section.fields), None)):
            raise section.error(key, f"{key} says how to read files, and the suite has none")
        if not (self._files or self._given or self._sizes):
            cause = "the suite has no instances: give files, or a family and sizes"
            raise section.error("files", cause)
        self._count = self._integer("count", least=1)
        add_to_count("files", len(self._files))
        add_to_count("instances", len(self._given))
        add_to_count("count", len(self._families) * len(self._sizes) * self._count)

    @property
    def files(self) -> list[Path]:
        return [self._folder / name for name in self._files]

    def read_files(self) -> None:
        section, problem = self._section, self._problem
        keys = [k for k in _READING if k in section.fields and k not in problem.known_options]
        reading = {key: section.fields[key] for key in keys}
        by_file = []
        for name, pattern in self._files.items():
            path = self._folder / name
            with section.at("format"):
                cases = read_cases(problem, path, ReadOptions(section.text("format"), **reading))
            self._add_to_count("files", len(cases) - 1)
            by_file.append(cases)
            for case in cases:
                part = case.name.removeprefix(str(path))
                self._read.append(NamedInstance(name + part, pattern, case.instance))
        for line in summaries(by_file):
            log.info("%s", line)

    def all(self, variant: Variant) -> list[NamedInstance]:
        generated = {each.name: each for each in self._generated()}  # a size may be listed twice
        found = [*self._read, *self._given, *generated.values()]
        with self._section.at(next(iter(variant.options), "rules")):
            return [each._replace(instance=variant.of(each.instance)) for each in found]

    def _matching_files(self) -> dict[str, str]:
        """Each with the first pattern that matches it."""
        files: dict[str, str] = {}
        section, folder = self._section, self._folder
        for entry in section.items("files"):
            if not isinstance(entry, str | os.PathLike):
                cause = f"a file's name must be text in quotes, not {brief(entry)}"
                raise section.error("files", cause)
            pattern = os.fspath(entry)
            matches = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
            names = [pattern] if os.path.isfile(folder / pattern) else sorted(matches)  # noqa: PTH113
            if not (names := [name for name in names if (folder / name).is_file()]):
                raise section.error("files", f"no file matches {pattern!r} in {folder}")
            for name in names:
                files.setdefault(os.path.normpath(name), pattern)
        return files

    def _objects(self) -> list[NamedInstance]:
        given = self._section.fields.get("instances")
        numbered = enumerate(self._section.items("instances"), start=1)
        named: Any = given if isinstance(given, Mapping) else {f"#{i}": x for i, x in numbered}
        found: dict[str, Problem] = {}
        for name, instance in named.items():
            if not isinstance(instance, self._problem):
                cause = f"expected {name_of(self._problem)} objects, not {brief(instance)}"
                raise self._section.error("instances", cause)
            found[unused(str(name), found)] = instance
        return [NamedInstance(name, "instances", instance) for name, instance in found.items()]

    def _generated(self) -> Iterator[NamedInstance]:
        section, problem = self._section, self._problem
        seed = self._integer("generator_seed", least=0)
        for family, size in product(self._families, self._sizes):
            is_known = not family or family in list(families_of(problem))
            with section.at("sizes" if is_known else "family"):
                size = integer(size, "a size", least=1)
                name = str(family) if family else None
                cases = random_cases(problem, size=size, family=name, seed=seed)
                for case in islice(cases, self._count):
                    yield NamedInstance(case.name, f"{name or 'size'} {size}", case.instance)

    def _integer(self, key: str, least: int) -> int:
        """By default the least."""
        with self._section.at(key):
            return integer(self._section.fields.get(key, least), key, least=least)
