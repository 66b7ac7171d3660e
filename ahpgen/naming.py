"""Identifiers from any text, shared by the passes and by every target."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import count

# The first branch keeps a plural acronym whole, as in `toolIDs`.
_WORD = re.compile(r"[A-Z]{2,}s[0-9]*(?![a-z])|[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+|[A-Z]")

WINDOWS_DEVICES = (
    *("aux", "con", "nul", "prn"),
    *(f"{port}{number}" for port in ("com", "lpt") for number in range(10)),
)
"""No file can have one of these names there, in any case and with any extension."""


@cache
def words(text: str) -> tuple[str, ...]:
    """Split camelCase, snake_case or free text. Text with no letter or digit is spelled out."""
    if text.isascii():
        found = tuple(_WORD.findall(text))
    else:
        text = unicodedata.normalize("NFKC", text)
        likeness = "".join(map(_ascii_like, text))
        found = tuple(text[match.start() : match.end()] for match in _WORD.finditer(likeness))
    if found:
        return found
    spelled = " ".join(unicodedata.name(char, f"u{ord(char):x}") for char in text)
    return tuple(re.findall(r"\w+", spelled.lower())) or ("empty",)


@cache
def _ascii_like(char: str) -> str:
    """An ASCII character that parts words in the same way."""
    if char == "_" or not f"a{char}".isidentifier():
        return " "
    if char.isupper():
        return "A"
    if char.isdigit():
        return "0"
    return "s" if char == "s" else "a"


@cache
def pascal_case(text: str) -> str:
    """`chat/toolCall` gives `ChatToolCall`. Capitals inside a word stay, so `URI` gives `URI`."""
    return _normal("".join([word[0].upper() + word[1:] for word in words(text)]))


@cache
def camel_case(text: str) -> str:
    first, *rest = words(text)
    return _normal(first.lower() + "".join(word.capitalize() for word in rest))


@cache
def snake_case(text: str) -> str:
    return _normal("_".join(words(text)).lower())


def constant_case(text: str) -> str:
    return _normal("_".join(words(text)).upper())


def _normal(name: str) -> str:
    # A change of case can undo normalisation, and Python compares identifiers in NFKC.
    return name if name.isascii() else unicodedata.normalize("NFKC", name)


class Scope:
    """Hands out names that differ from each other and from reserved ones."""

    def __init__(self, reserved: Iterable[str] = (), fold: Callable[[str], str] = str) -> None:
        """`fold` maps names that count as the same to one key: `str.casefold` for file names."""
        self._fold = fold
        self._taken = set(reserved if fold is str else map(fold, reserved))
        self._numbers: dict[str, Iterator[int]] = {}

    def is_free(self, name: str) -> bool:
        return self._fold(name) not in self._taken

    def claim(self, *choices: str, separator: str = "") -> str:
        """Take the first free choice, or else the first one with a number behind it."""
        name = next(filter(self.is_free, choices), None)
        if name is None:
            stem = choices[0].rstrip("_") + separator
            numbers = self._numbers.setdefault(stem, count(2))
            name = next(f"{stem}{n}" for n in numbers if self.is_free(f"{stem}{n}"))
        self._taken.add(self._fold(name))
        return name

    def reserve(self, names: Iterable[str]) -> None:
        self._taken.update(names if self._fold is str else map(self._fold, names))

    def claim_together(self, names: Sequence[str]) -> bool:
        """Take all of them if they are free and distinct, or else none."""
        keys = set(map(self._fold, names))
        if is_free := len(keys) == len(names) and keys.isdisjoint(self._taken):
            self._taken |= keys
        return is_free
