"""Names that fit: shortened for a paper, and broken into lines only between words."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

_LONGEST = 20  # characters in a name that is left as it is
_PLACE = re.compile(r"^(?:exec(?:\.\w+)?:(?:\S*/)?|.*\.py:)")
_SETTINGS = re.compile(r"\[\w+=[^\[\]]*\]")
_LONG_IDENTIFIER = re.compile(r"\b[A-Za-z]\w{10,}\b", re.ASCII)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SWITCH = {"true": "on", "false": "off"}
_BETWEEN_PARTS = re.compile(r"(?<=\D )|(?<=[:/+])(?! )|(?<=,)(?![\d ])|(?=\[)")
_BETWEEN_WORDS = re.compile(r"(?<=[_=])|(?<=\.)(?=[A-Za-z]{3})|(?<=[a-z])(?=[A-Z][a-z])")


class Short(NamedTuple):
    """`key` explains each acronym in the text."""

    text: str
    key: tuple[str, ...] = ()


def bared(names: Collection[str]) -> dict[str, str]:
    """Without a plug-in's file, or settings that several have and none differs in."""
    settings = [found[0] for name in names if (found := _SETTINGS.search(name))]
    shared = settings[0] if len(settings) > len(set(settings)) == 1 else ""
    return _where_distinct({n: _PLACE.sub("", n).replace(shared, "") or n for n in names})


def shortened(names: Collection[str]) -> dict[str, Short]:
    """Bared, and with acronyms where that is not enough. They stay distinct."""
    bare = bared(names)
    acronyms = _acronyms(bare.values())

    def abbreviated(text: str) -> str:
        text = _LONG_IDENTIFIER.sub(lambda found: acronyms.get(found[0], found[0]), text)
        return re.sub(r"(?<==)(true|false)(?=[,\]])", lambda found: _SWITCH[found[0]], text)

    brief = _where_distinct({text: abbreviated(text) for text in bare.values()})
    short = {}
    for name, text in bare.items():
        words = _LONG_IDENTIFIER.findall(text) if brief[text] != text else []
        key = tuple(f"{acronyms[word]}: {word}" for word in words if word in acronyms)
        short[name] = Short(brief[text], key)
    return short


def pieces(text: str, width: int) -> list[str]:
    """The text, cut where a line may break. An identifier is cut only if it is too long."""
    if len(text) <= width:
        return [text]
    parts = _BETWEEN_PARTS.split(text)
    cut = (_BETWEEN_WORDS.split(part) if len(part) > width else [part] for part in parts)
    return [piece for each in cut for piece in each if piece]


def lines(text: str, width: int) -> list[str]:
    """A word that is longer than the width stays whole. textwrap breaks only at spaces."""
    filled = [""]
    for piece in pieces(text, width):
        if filled[-1] and len(filled[-1] + piece.rstrip()) > width:
            filled.append("")
        filled[-1] += piece
    return [line.rstrip() for line in filled]


def _acronyms(names: Iterable[str]) -> dict[str, str]:
    acronyms: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for name in names:
        for identifier in _LONG_IDENTIFIER.findall(name) if len(name) > _LONGEST else ():
            words = _WORD.findall(identifier)
            if len(words) > 1 and identifier not in acronyms:
                initials = "".join(word if word.isdigit() else word[0].upper() for word in words)
                acronyms[identifier] = initials + "'" * uses[initials]
                uses[initials] += 1
    return acronyms


def _where_distinct(renamed: dict[str, str]) -> dict[str, str]:
    """A new name that another would share is not taken."""
    uses = Counter(renamed.values()) + Counter(old for old in renamed if renamed[old] != old)
    return {old: new if uses[new] == 1 else old for old, new in renamed.items()}
