"""The names in a study: making them distinct, short and ordered, and finding what a user means."""

import re
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from problems.errors import InputError, brief, unknown

Names = str | Iterable[str]
Named = tuple[str, str]  # a suite, and a method in it
_WITH_SETTINGS = re.compile(r"(.*?)(?:\[([^\[\]]*=[^\[\]]*)\])?", re.S)
_AROUND_STEM = re.compile(r"^.*/|\.[A-Za-z]\w*(\.(gz|bz2|xz|zip))?(?=(#\d+)?$)")
_SWITCHES = {"true": 1.0, "on": 1.0, "false": 0.0, "off": 0.0}


def unused(name: str, taken: Container[str], before_number: str = " #") -> str:
    candidates = (name if i == 1 else f"{name}{before_number}{i}" for i in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def stem_of(name: str) -> str:
    """An instance's name as a paper has it: `burma14` for `data/burma14.tsp.gz`."""
    return _AROUND_STEM.sub("", name) or name


def natural_order(name: str) -> list[Any]:
    """A key by which `gr9` comes before `gr17`."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d{1,99})", name))]


def written(setting: Any) -> str:
    return str(setting).lower() if isinstance(setting, bool) else str(setting)


def written_settings(settings: Mapping[str, Any]) -> str | None:
    return ", ".join(f"{key}={written(value)}" for key, value in settings.items()) or None


def matching(wanted: str, labels: Mapping[str, str]) -> list[str]:
    """The methods that a user's name covers. `labels` says what each name stands for.

    It may leave out a plug-in's file and any of the settings, and `*` stands for any text.
    """
    stem, settings = _split(wanted)
    pattern = re.compile(".*".join(map(re.escape, stem.split("*"))), re.S)

    def is_covered(name: str) -> bool:
        full, own = _split(labels[name])
        stems = [_split(name)[0], full, full.rpartition(".py:")[2]]
        return any(map(pattern.fullmatch, stems)) and settings <= own

    return [name for name in labels if name == wanted or is_covered(name)]


def chosen(names: Names, suites: Mapping[str, Mapping[str, str]], purpose: str) -> set[Named]:
    """From one name or several, and the labels of each suite. Each name must cover a method."""
    found: set[Named] = set()
    for wanted in [names] if isinstance(names, str) or not isinstance(names, Iterable) else names:
        if not isinstance(wanted, str):
            raise InputError(f"{purpose} takes the names of methods, not {brief(wanted)}")
        covered = {(suite, name) for suite in suites for name in matching(wanted, suites[suite])}
        if not covered:
            known = dict.fromkeys(name for labels in suites.values() for name in labels)
            raise unknown(f"method for --{purpose}", wanted, known)
        found |= covered
    return found


def _split(name: str) -> tuple[str, set[tuple[str, float | str]]]:
    stem, inside = _WITH_SETTINGS.fullmatch(name.strip()).groups("")  # type: ignore[union-attr]
    pairs = re.findall(r"([^,=]+)=([^,]+)", inside)
    return stem, {(key.strip(), _value(text.strip())) for key, text in pairs}


def _value(text: str) -> float | str:
    with suppress(ValueError):
        return float(text)
    return _SWITCHES.get(text.lower(), text)
