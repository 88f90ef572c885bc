"""A store as a published report may show it: with no host's name, and no folder that may hold a
user's."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pandas import DataFrame

from compare.runs import Run
from compare.studies.store.naming import unused
from compare.studies.store.records import Store
from compare.studies.store.setups import Setup

_FOLDERS = re.compile(r"""(?<![^\s:=('"])(?:\.\./)*(?:\.\.)?/(?:[^\s/][^/\n,()'"]*/)+(?=\S)""")


def without_folders(text: str) -> str:
    return _FOLDERS.sub("", text)


class PublicStore(Store):
    def _plan_document(self) -> dict[str, Any]:
        taken: set[str] = set()

        @functools.cache
        def renamed(name: str) -> str:
            """Files of one name in two folders stay two."""
            if (bare := without_folders(name)) == name:
                return name
            taken.add(bare := unused(bare, taken))
            return bare

        document = super()._plan_document()
        _mapped(taken.add, document)
        return _mapped(renamed, document)

    def setups(self) -> dict[int, Setup]:
        found = super().setups().items()
        return {n: replace(setup, method=without_folders(setup.method)) for n, setup in found}

    def hosts(self) -> dict[int, dict[str, Any]]:
        hosts = super().hosts()
        names = list(dict.fromkeys(host["name"] for host in hosts.values()))
        return {n: h | {"name": f"machine {names.index(h['name']) + 1}"} for n, h in hosts.items()}

    def counterexamples(self) -> dict[int, dict[str, Any]]:
        found = super().counterexamples().items()
        return {n: _mapped(without_folders, each) | {"text": each["text"]} for n, each in found}

    def runs(self) -> DataFrame:
        @functools.cache
        def public(claim: Run) -> Run:
            texts = {"method": claim.method, "fault": claim.fault, "note": claim.note}
            return replace(claim, **_mapped(without_folders, texts))

        runs = super().runs()
        return runs.assign(claim=list(map(public, runs.claim)))


def _mapped(change: Callable[[str], Any], value: Any) -> Any:
    """JSON with each of its strings changed."""
    if isinstance(value, dict):
        return {change(key): _mapped(change, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(change, each) for each in value]
    return change(value) if isinstance(value, str) else value
