"""Short names for the types that a source names: less of the path, the address or the title."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from ahpgen import ir
from ahpgen.draft import Definition
from ahpgen.naming import pascal_case

# Parts of a path that say how a package is laid out, and nothing about what is in it.
_LAYOUT = re.compile(
    "node_modules|dist|build|out|lib|src|esm|cjs|types|typings|generated|index|main|resources"
    "|definitions|defs|schemas?|json"
)
_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]*://[^/]*|urn:)(.*)|(\S*\.(?:json|ya?ml))")
_EXTENSION = re.compile(r"(\.d|\.schema)?\.([mc]?tsx?|json|ya?ml)$")
# A bundler's chunk: eight characters that are no word, or any run of hexadecimal digits.
_HASH = re.compile(r"[-.](?:(?![A-Z]?[a-z]+\d?$)[\w-]{8}|(?=.*\d)[0-9a-f]{6,})$")
_VERSION = re.compile(r"v?\d+([._]\d+)+")
_TITLE_NOISE = re.compile(
    r"\(.*?\)|\S+://\S+|\bv?\d+(\.\d+)+\b|^(an?|the)\b|\b(json )?schema( (for|of)( an?| the)?)?\b",
    re.IGNORECASE,
)
MAX_TITLE_WORDS = 5


class _Wish(NamedTuple):
    old: str
    name: str
    place: list[str]
    """The words that could tell it from its namesakes, nearest first."""
    rank: bool
    """The lower one keeps the plain name."""


def name_declared(
    definitions: Mapping[str, Definition], types: Mapping[str, ir.Declaration]
) -> Iterator[tuple[str, list[str]]]:
    """For each type, by its default name, the names to try. Those that win a clash come first."""
    rivals: dict[str, list[_Wish]] = defaultdict(list)
    for old, definition in definitions.items():
        wish = _wish(old, definition, types[old].file)
        rivals[wish.name].append(wish)
    losers = []
    for name, group in rivals.items():
        best = min(each.rank for each in group)
        winners = [each for each in group if each.rank == best]
        if len(winners) > 1:
            winners = [each for each in winners if not each.place]
        if len(winners) == 1:
            yield winners[0].old, [name]
        losers.append(([each for each in group if [each] != winners], group))
    for wishes, group in losers:
        shared = Counter(words for each in group for words in set(_qualifiers(each.place)))
        for each in wishes:
            own = (words for words in _qualifiers(each.place) if shared[words] == 1)
            plain = [each.name] if len(wishes) < len(group) else []
            yield each.old, [*plain, *(_in_front(words, each.name) for words in own)]


def plain_name(name: str) -> str:
    """A bundler numbers the second of two namesakes, as in `Part$1`."""
    return re.sub(r"(?<=.)\$\d+$", "", name)


def title_words(title: str) -> list[str]:
    return _TITLE_NOISE.sub(" ", title).split()


def _wish(old: str, definition: Definition, file: str) -> _Wish:
    name, rank = definition.name, not definition.exported
    if found := _ADDRESS.fullmatch(name):
        *folders, last = re.findall("[^/:#]+", found[1] or found[2] or "") or [name]
        return _Wish(old, pascal_case(_EXTENSION.sub("", last)), _telling(folders), rank)
    *folders, last = file.split("/")
    stem = _EXTENSION.sub("", last)
    place = _telling([*folders, _HASH.sub("", stem)])
    if definition.whole_file and " " in name:
        brief = [word for word in title_words(name) if any(map(str.isalnum, word))]
        fits = 0 < len(brief) <= MAX_TITLE_WORDS
        return _Wish(old, pascal_case(" ".join(brief) if fits else stem), place, rank)
    # `Box<number[]>` and `Box<number>` have the same words.
    name = pascal_case(name.replace("[]", " List ")) if "[]" in name else plain_name(name)
    # The default name has as much of the namespace as matters, perhaps behind a file's name.
    for start in range(len(definition.namespace)):
        prefix = "".join(map(pascal_case, definition.namespace[start:]))
        if old.endswith(joined := prefix + name[:1].upper() + name[1:]):
            return _Wish(old, joined, place, rank)
    return _Wish(old, name, place, rank)


def _telling(parts: list[str]) -> list[str]:
    """The parts of a path that mean something. Of an installed package, its name comes first."""
    if "node_modules" in parts:
        inside = parts[len(parts) - parts[::-1].index("node_modules") :]
        parts = [*inside[1:], *inside[:1]]
    kept = [each for each in parts if not _LAYOUT.fullmatch(each.lstrip("@$").lower())]
    words = [pascal_case(each) for each in reversed(kept) if not _VERSION.fullmatch(each)]
    versions = ["V" + re.sub(r"\D", "", each) for each in kept if _VERSION.fullmatch(each)]
    return list(dict.fromkeys([*words, *versions])) if words else []


def _qualifiers(place: list[str]) -> list[tuple[str, ...]]:
    """One word before two, and a version only behind a word."""
    found = [each for size in (1, 2, 3) for each in combinations(place[:6], size)]
    return [each for each in found if not re.fullmatch(r"V\d{3,}", each[0])]


def _in_front(words: tuple[str, ...], name: str) -> str:
    versions = [each for each in words if re.fullmatch(r"V\d+", each)]
    others = [each for each in reversed(words) if each not in versions]
    return "".join([*others, *versions]) + (
        name[:1].upper() + name[1:] if name.isidentifier() else pascal_case(name)
    )
