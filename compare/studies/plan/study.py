"""A study, read from a TOML file or a dict: suites of instances, methods, limits and seeds."""

import glob
import logging
import math
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from compare import catalogue
from compare.methods.specs import Spec, absolute, problem_named
from compare.runs import Limits
from compare.studies.plan.methods import only_match, read_methods, unused
from compare.studies.plan.section import Section
from compare.studies.store.bulk import in_bulk
from compare.studies.store.records import Design
from problems import InputError, Problem
from problems.arguments import integer
from problems.errors import brief, counted, unknown
from problems.files.accounts import accounts
from problems.files.instances import read_cases, sources
from problems.generating import random_cases
from problems.hooks import families_of
from problems.limits import require_at_most
from problems.problem import name_of
from problems.variants import Variant

StudyLike = str | os.PathLike[str] | Mapping[str, Any]
log = logging.getLogger("solvetwice")
MAX_RUNS = 2_000_000
_LIMITS = ("time_limit", "memory_limit", "workers")
_INHERITED = (*_LIMITS, "seeds", "methods", "baseline", "holdout")
_GENERATOR = ("family", "sizes", "count", "generator_seed")
_READING = ("weight", "directed")
_SUITE = ("name", "problem", "files", "format", *_READING, "instances", "rules", *_GENERATOR)


class Board(NamedTuple):
    """`group` is where it came from: a family at a size, or a pattern of files."""

    name: str
    group: str
    instance: Problem


@dataclass(frozen=True)
class Suite:
    name: str
    problem: type[Problem]
    boards: list[Board]
    methods: dict[str, Spec]
    limits: Limits
    seeds: list[int]
    design: Design


@dataclass(frozen=True)
class Study:
    title: str
    shift: float
    suites: list[Suite]


def read_study(study: StudyLike, overrides: Mapping[str, Any] | None = None) -> Study:
    """Read every instance and load every method, so that a mistake shows before any run does.

    `overrides` are limits that win over those of the file.
    """
    Limits.parse(**overrides or {})
    top, folder, title = _opened(study)
    top.allow(("title", "shift", *_INHERITED, "suite"))
    suites: dict[str, Suite] = {}
    with top.at("suite"):
        tables = top.fields.get("suite")
        if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
            raise InputError("a study needs at least one [[suite]], in double brackets")
    for number, table in enumerate(tables, start=1):
        section = Section(table, top.source, number)
        suite = _suite(section, top, folder, overrides or {})
        with section.at("name"):
            if suite.name in suites and "name" in table:
                raise InputError(f"two suites are named {suite.name!r}")
        name = unused(suite.name, suites)
        suites[name] = replace(suite, name=name)
    if (baseline := top.text("baseline")) and not any(s.design.baseline for s in suites.values()):
        names = dict.fromkeys(name for suite in suites.values() for name in suite.methods)
        with top.at("baseline"):
            raise unknown("baseline", baseline, names)
    with top.at("shift"):
        shift = top.fields.get("shift", 1.0)
        if type(shift) not in (int, float) or not 0 < shift < math.inf:
            raise InputError(f"shift must be a positive number of seconds, not {brief(shift)}")
    return Study(top.text("title") or title, float(shift), list(suites.values()))


def _opened(study: StudyLike) -> tuple[Section, Path, str]:
    if isinstance(study, Mapping):
        return Section(study, None), absolute(), "Study"
    if not isinstance(study, str | os.PathLike):
        raise InputError(f"a study is the path of a TOML file, or a dict, not {brief(study)}")
    source = sources(study)[0]
    try:
        fields = tomllib.loads(source.text + "\n")
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = re.sub(r" \(at .*\)$", "", str(error))
        raise source.error(int(line[1]) if line else source.end, f"broken TOML: {cause}") from None
    return Section(fields, source), Path(study).absolute().parent, Path(study).stem


def _suite(section: Section, top: Section, folder: Path, overrides: Mapping[str, Any]) -> Suite:
    built_in = [key for each in catalogue.PROBLEMS.values() for key in each.known_options]
    if "problem" not in section.fields:
        section.allow((*_SUITE, *_INHERITED, *built_in))
    with section.at("problem"):
        problem = _problem(section, folder)
    known_options = list(dict.fromkeys([*problem.known_options, *built_in]))
    section.allow((*_SUITE, *_INHERITED, *known_options))

    def owner(key: str) -> Section:
        return top if key in top.fields and key not in section.fields else section

    given = {key: owner(key).fields[key] for key in _LIMITS if key in owner(key).fields}
    for key, value in given.items():
        with owner(key).at(key):
            Limits.parse(**{key: value})
    limits = Limits.parse(**{**given, **overrides})
    with owner("time_limit").at("time_limit"):
        if math.isinf(limits.seconds):
            raise InputError("a study needs a finite time limit, to charge unsolved runs with")
    with owner("seeds").at("seeds"):
        seeds = [Limits.parse(seed=seed).seed for seed in owner("seeds").items("seeds") or [0]]
        if len(set(seeds)) < len(seeds):
            raise InputError("a seed is listed twice")
    with owner("methods").at("methods"):
        entries = owner("methods").items("methods") or list(catalogue.SIDES)
        methods, grids = read_methods(entries, problem, folder)
    with section.at("rules"):
        rules = problem.valid_rules(section.fields.get("rules", ()))
    boards = _boards(section, problem, folder, len(methods) * len(seeds))
    options = {key: section.fields[key] for key in known_options if key in section.fields}
    for key in options.keys() & set(getattr(problem, "file_options", ())):
        options[key] = [_beside(folder, word) for word in section.items(key)]
    with section.at(next(iter(options), "rules")):
        if rules or options:
            boards = [b._replace(instance=Variant(rules, options).of(b.instance)) for b in boards]
    name = section.text("name") or " ".join([name_of(problem), *sorted(rules)])
    design = Design(_baseline(owner("baseline"), methods), _holdout(owner("holdout")), grids)
    if design.holdout and design.held_out_of(len(boards)) in (0, len(boards)):
        with owner("holdout").at("holdout"):
            raise InputError(
                f"a holdout of {design.holdout:g} leaves one part of {name} empty, since it has "
                f"{counted(len(boards), 'instance')}"
            )
    return Suite(name, problem, boards, methods, limits, seeds, design)


def _baseline(section: Section, methods: dict[str, Spec]) -> str | None:
    """One that is named at the top holds for the suites that have that method."""
    if not (wanted := section.text("baseline")):
        return None
    with section.at("baseline"):
        found = only_match(wanted, methods)
        if section.suite and not found:
            raise unknown("baseline", wanted, methods)
    return found


def _holdout(section: Section) -> float | None:
    share = section.fields.get("holdout", 0)
    if type(share) not in (int, float) or not 0 <= share < 1:
        with section.at("holdout"):
            raise InputError(
                f"holdout is a share of the instances, below 1, such as 0.5, not {brief(share)}"
            )
    return share or None


def _problem(section: Section, folder: Path) -> type[Problem]:
    named = section.fields.get("problem")
    if isinstance(named, type) and issubclass(named, Problem):
        return named
    if name := section.text("problem"):
        return problem_named(name, folder)
    raise InputError(f"the suite names no problem; choose from {', '.join(catalogue.PROBLEMS)}")


@in_bulk()
def _boards(section: Section, problem: type[Problem], folder: Path, runs_each: int) -> list[Board]:
    found = [
        *_from_files(section, problem, folder),
        *_from_objects(section, problem),
        *_generated(section, problem, runs_each),
    ]
    boards: dict[str, Board] = {}
    for board in found:  # two patterns may match one file
        boards.setdefault(board.name, board)
    with section.at("files"):
        if not boards:
            raise InputError("the suite has no instances: give files, or a family and sizes")
        require_at_most(len(boards) * runs_each, MAX_RUNS, "runs in a suite")
    return list(boards.values())


def _from_files(section: Section, problem: type[Problem], folder: Path) -> Iterator[Board]:
    keys = [key for key in _READING if key in section.fields and key not in problem.known_options]
    reading = {key: section.fields[key] for key in keys}
    by_file = []
    for entry in section.items("files"):
        with section.at("files"):
            if not isinstance(entry, str | os.PathLike):
                raise InputError(f"a file's name must be text in quotes, not {brief(entry)}")
            pattern = os.fspath(entry)
            matches = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
            names = [pattern] if os.path.isfile(folder / pattern) else sorted(matches)  # noqa: PTH113
            if not (files := [name for name in names if (folder / name).is_file()]):
                raise InputError(f"no file matches {pattern!r} in {folder}")
        for name in files:
            with section.at("format"):
                cases = read_cases(problem, folder / name, section.text("format"), **reading)
            by_file.append(cases)
            for case in cases:
                part = case.name.removeprefix(str(folder / name))
                yield Board(os.path.normpath(name) + part, pattern, case.instance)
    for line in accounts(by_file):
        log.info("%s", line)


def _from_objects(section: Section, problem: type[Problem]) -> Iterator[Board]:
    given = section.fields.get("instances")
    numbered = ((f"#{i}", each) for i, each in enumerate(section.items("instances"), start=1))
    for name, instance in given.items() if isinstance(given, Mapping) else numbered:
        if not isinstance(instance, problem):
            with section.at("instances"):
                raise InputError(f"expected {name_of(problem)} objects, not {brief(instance)}")
        yield Board(str(name), "instances", instance)


def _generated(section: Section, problem: type[Problem], runs_each: int) -> Iterator[Board]:
    keys = [key for key in _GENERATOR if key in section.fields]
    if not keys:
        return
    with section.at(keys[0]):
        if "sizes" not in keys:
            raise InputError(f"{keys[0]} is for generated instances, which need sizes too")
    with section.at("sizes"):
        sizes = [integer(size, "a size", least=1) for size in section.items("sizes")]
    with section.at("generator_seed"):
        seed = integer(section.fields.get("generator_seed", 0), "generator_seed", least=0)
    families = [str(family) for family in section.items("family")] or [""]
    with section.at("count"):
        count = integer(section.fields.get("count", 1), "count", least=1)
        require_at_most(len(families) * len(sizes) * count * runs_each, MAX_RUNS, "runs in a suite")
    for family, size in product(families, sizes):
        with section.at("family" if family not in ("", *families_of(problem)) else "sizes"):
            cases = random_cases(problem, size=size, family=family or None, seed=seed)
            for case in islice(cases, count):
                yield Board(case.name, f"{family or 'size'} {size}", case.instance)


def _beside(folder: Path, word: Any) -> Any:
    """The path of a file beside the study, if the word names one; otherwise the word."""
    return str(folder / word) if isinstance(word, str) and (folder / word).is_file() else word
