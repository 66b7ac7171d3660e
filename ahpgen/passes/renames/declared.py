"""Short names for the types that a source names: less of the path, the address or the title."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from ahpgen import ir
from ahpgen.draft import Definition
from ahpgen.naming import pascal_case
from ahpgen.passes.renames.labels import MAX_LENGTH, shortenings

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
    trail: tuple[str, ...]
    """As much of its namespace as matters, then its own name."""
    place: list[str]
    """The words that could tell it from its namesakes, nearest first."""
    rank: bool
    """The lower one keeps the plain name."""

    def spellings(self, qualifier: tuple[str, ...] = ()) -> list[str]:
        """An identifier that the source wrote is never cut."""
        front, name = _in_order(qualifier), "".join(self.trail)
        if front:
            name = name[:1].upper() + name[1:] if name.isidentifier() else pascal_case(name)
        if len(front + name) <= MAX_LENGTH or not self.trail[1:]:
            return [front + name]
        return [front + each for each in shortenings(self.trail, MAX_LENGTH - len(front))]


def name_declared(
    definitions: Mapping[str, Definition], types: Mapping[str, ir.Declaration]
) -> list[tuple[str, list[str]]]:
    """For each type, by its default name, the names to try. Those that change least come first."""
    rivals: dict[str, list[_Wish]] = defaultdict(list)
    for old, definition in definitions.items():
        wish = _wish(old, definition, types[old].file)
        rivals["".join(wish.trail)].append(wish)
    whole: list[tuple[str, list[str]]] = []
    cut: list[tuple[str, list[str]]] = []
    qualified = []
    for name, group in rivals.items():
        winner = _winner(group)
        if winner:
            choices = winner.spellings()
            (whole if choices == [name] else cut).append((winner.old, choices))
        shared = Counter(it for each in group for it in _qualifiers(each.place))
        for each in (each for each in group if each is not winner):
            fronts = sorted(_qualifiers(each.place), key=lambda it: shared[it] > 1)
            # The winner's name is for one that turns out to be a copy of it.
            choices = winner.spellings()[:1] if winner else []
            qualified.append((each.old, choices + [it for f in fronts for it in each.spellings(f)]))
    return [*whole, *cut, *qualified]


def _winner(group: list[_Wish]) -> _Wish | None:
    """Among equals, `a/b` keeps the plain name beside `a/beta/b`, since nothing sets it apart."""
    best = min(each.rank for each in group)
    equals = [each for each in group if each.rank == best]
    common = set.intersection(*(set(each.place) for each in equals))
    plain = [each for each in equals if common.issuperset(each.place)]
    return plain[0] if len(plain) == 1 else None


def plain_name(name: str) -> str:
    """A bundler numbers the second of two namesakes, as in `Part$1`."""
    return re.sub(r"(?<=.)\$\d+$", "", name)


def title_words(title: str) -> list[str]:
    return _TITLE_NOISE.sub(" ", title).split()


def _wish(old: str, definition: Definition, file: str) -> _Wish:
    name, rank = definition.name, not definition.exported
    if found := _ADDRESS.fullmatch(name):
        *folders, last = re.findall("[^/:#]+", found[1] or found[2] or "") or [name]
        return _Wish(old, (pascal_case(_EXTENSION.sub("", last)),), _telling(folders), rank)
    *folders, last = file.split("/")
    stem = _EXTENSION.sub("", last)
    place = _telling([*folders, _HASH.sub("", stem)])
    if definition.whole_file and " " in name:
        brief = [word for word in title_words(name) if any(map(str.isalnum, word))]
        fits = 0 < len(brief) <= MAX_TITLE_WORDS
        return _Wish(old, (pascal_case(" ".join(brief) if fits else stem),), place, rank)
    # `Box<number[]>` and `Box<number>` have the same words.
    name = pascal_case(name.replace("[]", " List ")) if "[]" in name else plain_name(name)
    # The default name has as much of the namespace as matters, perhaps behind a file's name.
    for start in range(len(definition.namespace)):
        trail = (*map(pascal_case, definition.namespace[start:]), name[:1].upper() + name[1:])
        if old.endswith("".join(trail)):
            return _Wish(old, trail, place, rank)
    return _Wish(old, (name,), place, rank)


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


def _in_order(qualifier: tuple[str, ...]) -> str:
    """The outer folder first, and a version last."""
    versions = [each for each in qualifier if re.fullmatch(r"V\d+", each)]
    return "".join([*(each for each in reversed(qualifier) if each not in versions), *versions])
