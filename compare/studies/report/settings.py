"""Each method's switches and solver parameters, and where methods on one engine differ in them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from compare.studies.analysis.suites import SuiteResults
from compare.studies.report.layout import Row, Table
from compare.studies.store.naming import written


def table(suite: SuiteResults) -> Table:
    rows: list[Row] = [
        {
            "method": suite.methods[each.method].title,
            "ran as": None if each.ran == each.method else each.ran,
            "engine": each.engine or None,
            "switches": _listed(each.switches),
            "solver parameters": _listed(each.parameters),
        }
        for each in suite.settings
    ]
    caption = "The settings in effect, presets included. All others have the solver's defaults."
    columns = ["method", "ran as", "engine", "switches", "solver parameters"]
    return Table("settings", f"{suite.name}: settings", caption, columns, rows, suite.titles)


def differences(suite: SuiteResults) -> Iterator[str]:
    """But not those that show in the methods' names."""
    for engine in dict.fromkeys(each.engine for each in suite.settings if each.engine):
        rivals = [each for each in suite.settings if each.engine == engine]
        parameters = {key: "default" for each in rivals for key in each.parameters}
        full = [parameters | each.switches | each.parameters for each in rivals]
        keys = {
            key
            for each in rivals
            for key, value in (each.switches | each.parameters).items()
            if f"{key}=" not in each.method and any(o.get(key, value) != value for o in full)
        }
        users = defaultdict(list)
        for each in rivals:
            own = {k: v for k, v in (each.switches | each.parameters).items() if k in keys}
            users[_listed(own) or "the defaults"].append(each.method)
        if len({*map(frozenset, users.values())}) > 1:
            said = "; ".join(f"{_some(names)} with {own}" for own, names in users.items())
            yield f"The methods on {engine} differ in their settings: {said}."


def _listed(settings: Mapping[str, Any]) -> str | None:
    return ", ".join(f"{key}={written(value)}" for key, value in settings.items()) or None


def _some(names: list[str]) -> str:
    first, *others = dict.fromkeys(names)
    return " and ".join([first, *others] if len(others) < 3 else [first, f"{len(others)} others"])
