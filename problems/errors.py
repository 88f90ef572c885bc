"""The exceptions that cross package borders."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class InputError(ValueError):
    """An instance, a file or an option that cannot be used. The message names the cause."""


class InvalidWitness(ValueError):
    """A claimed solution that breaks the rules. The message names the offending cells."""


class Malformed(InvalidWitness):
    """A witness that is not even made of the instance's cells or nodes."""


class Skip(Exception):
    """Raised by a method on an instance outside its reach; the message is the reason."""


class LimitReached(Exception):
    """Raised by a method that must stop for lack of time or memory and has nothing to hand in."""


class MethodFailed(Exception):
    """A method has no answer, and the message says why in full: no place in the code is added."""


def listing(items: Iterable[object], most: int = 6) -> str:
    """The first few items, for a message."""
    first = list(islice(items, most + 1))
    return ", ".join(map(brief, first[:most])) + (" and more" if len(first) > most else "")


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def brief(item: object, most: int = 60) -> str:
    """The repr of an item, cut to a length that suits a message."""
    try:
        text = repr(item)
    except ValueError:  # Python refuses to print integers of thousands of digits
        return "a huge number"
    return text if len(text) <= most else text[: most - 3] + "..."


def unknown(kind: str, word: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one if any is near."""
    names = list(choices)
    if near := get_close_matches(str(word), names, n=1):
        hint = f"did you mean {near[0]!r}?"
    else:
        hint = f"choose from {', '.join(names)}" if names else "there are none here"
    return InputError(f"unknown {kind} {brief(word)}; {hint}")
