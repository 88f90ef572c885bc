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
    title, notes = f"{suite.name}: settings", list(differences(suite))
    return Table("settings", title, caption, columns, rows, suite.titles, notes=notes)


def differences(suite: SuiteResults) -> Iterator[str]:
    """But not those that show in the methods' names."""
    for engine in dict.fromkeys(each.engine for each in suite.settings if each.engine):
        rivals = [each for each in suite.settings if each.engine == engine]
        parameters = {key: "default" for each in rivals for key in each.parameters}
        users: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        hidden = set()
        for each in rivals:
            own = {**each.switches, **each.parameters}
            hidden |= {key for key in own if f"{key}=" not in each.method}
            for key, value in (parameters | own).items():
                users[key][written(value)].append(each.method)
        said = [
            f"{key} is " + ", but ".join(f"{v} in {_some(names)}" for v, names in values.items())
            for key, values in users.items()
            if key in hidden and len({*map(frozenset, values.values())}) > 1
        ]
        if said:
            yield f"The methods on {engine} differ in their settings: {'; '.join(said)}."


def _listed(settings: Mapping[str, Any]) -> str | None:
    return ", ".join(f"{key}={written(value)}" for key, value in settings.items()) or None


def _some(names: list[str]) -> str:
    first, *others = dict.fromkeys(names)
    return " and ".join([first, *others] if len(others) < 3 else [first, f"{len(others)} others"])
