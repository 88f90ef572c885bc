"""A study, read from a TOML file or a dict: suites of instances, methods, limits and seeds."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from compare import catalogue
from compare.methods.specs import Spec, absolute, files_behind, problem_named
from compare.runs import Limits
from compare.studies.plan.best_known import Bounds, read_best_known
from compare.studies.plan.instances import KEYS, Instances, NamedInstance
from compare.studies.plan.methods import count_methods, read_methods
from compare.studies.plan.section import MAX_RUNS, Section
from compare.studies.store.measuring import measure_named, require_one_engine
from compare.studies.store.naming import Named, Names, chosen, matching, unused
from compare.studies.store.records import Design
from compare.workers.pool import declared_by
from problems import InputError, Problem
from problems.errors import brief, counted, unknown
from problems.files.documents import toml_document
from problems.files.loading import sources
from problems.limits import require_at_most
from problems.problem import name_of
from problems.variants import Variant

StudyLike = str | os.PathLike[str] | Mapping[str, Any]
_LIMITS = ("time_limit", "memory_limit", "workers")
_INHERITED = (*_LIMITS, "seeds", "methods", "baseline", "holdout")
_SUITE = ("name", "problem", "best_known", *KEYS, *_INHERITED)
_OPTIONS = tuple(key for each in catalogue.PROBLEMS.values() for key in each.known_options)


@dataclass(frozen=True)
class Suite:
    problem: type[Problem]
    instances: list[NamedInstance]
    methods: dict[str, Spec]
    limits: Limits
    seeds: list[int]
    design: Design
    best_known: dict[str, Bounds]
    switches: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Study:
    title: str
    shift: float
    measure: str
    suites: dict[str, Suite]
    files: list[Path]  # its own, and those that it names
    keep: set[Named]
    redo: set[Named]


def read_study(
    study: StudyLike, overrides: Mapping[str, Any] | None = None, keep: Names = (), redo: Names = ()
) -> Study:
    """Read every instance and load every method, so that a mistake shows before any run does.

    `overrides` are limits that win over those of the file. `keep` and `redo` are as for `bench`.
    """
    Limits.parse(**overrides or {})
    top, folder, title = _opened(study)
    top.allow(("title", "shift", "measure", *_INHERITED, "suite"))
    shift = top.fields.get("shift", 1.0)
    if type(shift) not in (int, float) or not 0 < shift < math.inf:
        raise top.error("shift", f"shift must be a positive number of seconds, not {brief(shift)}")
    with top.at("measure"):
        measure = measure_named(top.text("measure") or "time").name
    suites: dict[str, Suite] = {}
    files = [] if isinstance(study, Mapping) else [Path(study)]
    for section, problem, instances in _within_limit(_sections(top), folder):
        variant = _variant(section, problem, folder)
        name = section.text("name") or " ".join([name_of(problem), *sorted(variant.rules)])
        if name in suites and "name" in section.fields:
            raise section.error("name", f"two suites are named {name!r}")
        limits, seeds = _limits(section, overrides or {}), _seeds(section)
        with section.at("methods"):
            methods, grids = read_methods(
                section.items("methods", catalogue.SIDES), problem, folder
            )
        found, named = instances.all(variant), section.fields["problem"]
        files += files_behind(named if isinstance(named, str) else "", methods.values(), folder)
        files += instances.files
        design = Design(_baseline(section, methods), _holdout(section, name, len(found)), grids)
        declared = {  # under the names that their runs will have
            each.name + spec.suffix: each
            for spec in methods.values()
            for each in declared_by(spec, problem)
        }
        if measure == "work":
            with top.at("measure"):
                require_one_engine({name: each.engine for name, each in declared.items()})
        switches = {name: each.switches for name, each in declared.items() if each.switches}
        known = _best_known(section, problem, found, folder)
        if isinstance(table := section.fields.get("best_known"), str):
            files.append(folder / table)
        suite = Suite(problem, found, methods, limits, seeds, design, known, switches)
        suites[unused(name, suites)] = suite
    baseline = top.text("baseline")
    if baseline and not any(suite.design.baseline for suite in suites.values()):
        names = dict.fromkeys(name for suite in suites.values() for name in suite.methods)
        raise top.error("baseline", unknown("baseline", baseline, names))
    wishes = _to_keep_and_redo(suites, keep, redo)
    return Study(top.text("title") or title, float(shift), measure, suites, files, *wishes)


def _to_keep_and_redo(suites: dict[str, Suite], keep: Names, redo: Names) -> list[set[Named]]:
    labels = {name: _labels(suite.methods) for name, suite in suites.items()}
    to_keep, to_redo = chosen(keep or (), labels, "keep"), chosen(redo or (), labels, "redo")
    if to_keep and to_keep <= to_redo:
        raise InputError(f"{min(to_keep)[1]} cannot be both kept and redone")
    return [to_keep - to_redo, to_redo]


def _labels(methods: dict[str, Spec]) -> dict[str, str]:
    return {name: spec.label for name, spec in methods.items()}


def _opened(study: StudyLike) -> tuple[Section, Path, str]:
    if isinstance(study, Mapping):
        return Section(study, None), absolute(), "Study"
    if not isinstance(study, str | os.PathLike):
        raise InputError(f"a study is the path of a TOML file, or a dict, not {brief(study)}")
    source = sources(study)[0]
    fields = toml_document(source)
    return Section(fields, source), Path(study).absolute().parent, Path(study).stem


def _sections(top: Section) -> list[Section]:
    tables = top.fields.get("suite")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise top.error("suite", "a study needs at least one [[suite]], in double brackets")
    shared = {key: top.fields[key] for key in _INHERITED if key in top.fields}
    return [
        Section(shared | table, top.source, number, shared.keys() - table.keys())
        for number, table in enumerate(tables, start=1)
    ]


def _within_limit(
    sections: list[Section], folder: Path
) -> list[tuple[Section, type[Problem], Instances]]:
    """Count the runs of all suites, before any method is loaded or any instance generated."""
    total = 0

    def add(section: Section, runs_each: int, key: str, instances: int) -> None:
        nonlocal total
        total += runs_each * instances
        with section.at(key):
            require_at_most(total, MAX_RUNS, "runs in the study")

    suites = []
    for section in sections:
        problem = _problem(section, folder)
        with section.at("methods"):
            methods = count_methods(section.items("methods", catalogue.SIDES))
        add_to_count = partial(add, section, methods * len(section.items("seeds", [0])))
        suites.append((section, problem, Instances(section, problem, folder, add_to_count)))
    for _, _, instances in suites:
        instances.read_files()
    return suites


def _problem(section: Section, folder: Path) -> type[Problem]:
    problem = section.fields.get("problem")
    if not (isinstance(problem, type) and issubclass(problem, Problem)):
        if not (name := section.text("problem")):
            section.allow((*_SUITE, *_OPTIONS))  # the key may be misspelt
            choices = ", ".join(catalogue.PROBLEMS)
            raise section.error("problem", f"the suite names no problem; choose from {choices}")
        with section.at("problem"):
            problem = problem_named(name, folder)
    section.allow((*_SUITE, *problem.known_options, *_OPTIONS))
    return problem


def _variant(section: Section, problem: type[Problem], folder: Path) -> Variant:
    known = (*problem.known_options, *_OPTIONS)
    options = {key: section.fields[key] for key in known if key in section.fields}
    for key in options.keys() & set(getattr(problem, "file_options", ())):
        options[key] = [_beside(folder, word) for word in section.items(key)]
    with section.at("rules"):
        return Variant(section.fields.get("rules", ()), options).checked(problem)


def _beside(folder: Path, word: Any) -> Any:
    """The path of a file beside the study, if the word names one; otherwise the word."""
    return str(folder / word) if isinstance(word, str) and (folder / word).is_file() else word


def _limits(section: Section, overrides: Mapping[str, Any]) -> Limits:
    given = {key: section.fields[key] for key in _LIMITS if key in section.fields}
    for key, value in given.items():
        with section.at(key):
            Limits.parse(**{key: value})
    limits = Limits.parse(**{**given, **overrides})
    if math.isinf(limits.seconds):
        cause = "a study needs a finite time limit, to charge unsolved runs with"
        raise section.error("time_limit", cause)
    return limits


def _seeds(section: Section) -> list[int]:
    with section.at("seeds"):
        seeds = [Limits.parse(seed=seed).seed for seed in section.items("seeds", [0])]
    if len(set(seeds)) < len(seeds):
        raise section.error("seeds", "a seed is listed twice")
    return seeds


def _best_known(
    section: Section, problem: type[Problem], instances: list[NamedInstance], folder: Path
) -> dict[str, Bounds]:
    with section.at("best_known"):
        if (given := section.fields.get("best_known", {})) != {} and not problem.optimises:
            raise InputError(f"{name_of(problem)} has no objective, so it has no best known values")
        return read_best_known(given, [each.name for each in instances], folder)


def _baseline(section: Section, methods: dict[str, Spec]) -> str | None:
    """One that is named at the top holds for the suites that have that method."""
    if not (wanted := section.text("baseline")):
        return None
    found = [wanted] if wanted in methods else matching(wanted, _labels(methods))
    if len(found) > 1:
        cause = f"{wanted!r} may mean {found[0]} or {found[1]}; name one method"
        raise section.error("baseline", cause)
    if not found and "baseline" not in section.inherited:
        raise section.error("baseline", unknown("baseline", wanted, methods))
    return found[0] if found else None


def _holdout(section: Section, name: str, instances: int) -> float | None:
    share = section.fields.get("holdout", 0)
    if type(share) not in (int, float) or not 0 <= share < 1:
        cause = f"holdout is a share of the instances, below 1, such as 0.5, not {brief(share)}"
        raise section.error("holdout", cause)
    if share and Design(holdout=share).held_out_of(instances) in (0, instances):
        cause = f"a holdout of {share:g} leaves one part of {name} empty"
        raise section.error("holdout", f"{cause}, since it has {counted(instances, 'instance')}")
    return share or None
