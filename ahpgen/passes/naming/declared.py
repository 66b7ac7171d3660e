"""Names for what a source names: its own, with as much of its place as tells it from others."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ahpgen import ir
from ahpgen.draft import Definition, Value
from ahpgen.naming import Scope, constant_case, pascal_case
from ahpgen.passes.naming.labels import MAX_LENGTH, shortenings
from ahpgen.passes.places import shared_length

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
    id: str
    trail: tuple[str, ...]
    """As much of its namespace as matters, then its own name."""
    place: list[str]
    """The words that could tell it from its namesakes, nearest first."""
    rank: bool
    """The lower one keeps the plain name."""

    def spellings(self, qualifier: tuple[str, ...] = ()) -> list[str]:
        """An identifier that the source wrote is never cut."""
        front = _in_order(qualifier)
        name = "".join(self.trail)
        if front:
            name = name[:1].upper() + name[1:] if name.isidentifier() else pascal_case(name)
        if len(front + name) <= MAX_LENGTH or not self.trail[1:]:
            return [front + name]
        return [front + each for each in shortenings(self.trail, MAX_LENGTH - len(front))]


def name_declared(
    definitions: Mapping[str, Definition], types: Mapping[str, ir.Declaration]
) -> list[tuple[str, list[str]]]:
    """For each type, by its id, the names to try. Those that change least come first."""
    namespaces = telling_namespaces(list(definitions.values()))
    return _choices(
        [
            _wish(id_, definition, namespace, types[id_].file)
            for (id_, definition), namespace in zip(definitions.items(), namespaces, strict=True)
        ]
    )


def name_constants(values: Sequence[Value], files: Sequence[str]) -> list[str]:
    wishes = [
        _Wish(str(index), _trail(namespace, value.name), _place(files[index]), False)
        for index, (value, namespace) in enumerate(
            zip(values, telling_namespaces(values), strict=True)
        )
    ]
    scope = Scope()
    names = [each.name for each in values]
    for id_, choices in _choices(wishes):
        own = names[int(id_)]
        if own.isupper() and "_" in own:
            choices = [_in_front_of_constant(own, each) for each in choices]
        names[int(id_)] = scope.claim(*choices)
    return names


def _in_front_of_constant(own: str, name: str) -> str:
    front = name.removesuffix(own)
    return f"{constant_case(front)}_{own}" if front else own


def telling_namespaces(things: Sequence[Definition | Value]) -> list[tuple[str, ...]]:
    """A namespace that wraps a whole file says nothing, unless another file has the same name."""
    by_file: dict[Path, list[tuple[str, ...]]] = defaultdict(list)
    for each in things:
        by_file[each.path].append(each.namespace)
    wrappers = {path: shared_length(found) for path, found in by_file.items()}
    namespaces = [each.namespace[wrappers[each.path] :] for each in things]

    namesakes: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, each in enumerate(things):
        namesakes[*namespaces[index], each.name].append(index)
    for group in (each for each in namesakes.values() if len(each) > 1):
        exported = [index for index in group if _is_exported(things[index])]
        others = [index for index in group if [index] != exported]
        uses = Counter(things[index].namespace for index in others)
        for index in others:
            if uses[things[index].namespace] == 1:
                namespaces[index] = things[index].namespace
    return namespaces


def _is_exported(thing: Definition | Value) -> bool:
    return isinstance(thing, Value) or thing.exported


def _choices(wishes: Sequence[_Wish]) -> list[tuple[str, list[str]]]:
    rivals: dict[str, list[_Wish]] = defaultdict(list)
    for wish in wishes:
        rivals["".join(wish.trail)].append(wish)
    whole: list[tuple[str, list[str]]] = []
    cut: list[tuple[str, list[str]]] = []
    qualified = []
    for name, group in rivals.items():
        winner = _winner(group)
        if winner:
            choices = winner.spellings()
            if choices == [name]:
                whole.append((winner.id, choices))
            else:
                cut.append((winner.id, choices))
        if group == [winner]:
            continue
        shared = Counter(it for each in group for it in _qualifiers(each.place))
        for each in (each for each in group if each is not winner):
            fronts = sorted(_qualifiers(each.place), key=lambda it: shared[it] > 1)
            # The winner's name is for one that turns out to be a copy of it.
            choices = winner.spellings()[:1] if winner else []
            choices += (it for front in fronts for it in each.spellings(front))
            qualified.append((each.id, choices or [name]))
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


def _wish(id_: str, definition: Definition, namespace: tuple[str, ...], file: str) -> _Wish:
    name = definition.name
    rank = not definition.exported
    if found := _ADDRESS.fullmatch(name):
        *folders, last = re.findall("[^/:#]+", found[1] or found[2] or "") or [name]
        return _Wish(id_, (pascal_case(_EXTENSION.sub("", last)),), _telling(folders), rank)
    if definition.whole_file and " " in name:
        brief = [word for word in title_words(name) if any(map(str.isalnum, word))]
        fits = 0 < len(brief) <= MAX_TITLE_WORDS
        stem = _EXTENSION.sub("", file.rpartition("/")[2])
        return _Wish(id_, (pascal_case(" ".join(brief) if fits else stem),), _place(file), rank)
    # `Box<number[]>` and `Box<number>` have the same words.
    name = pascal_case(name.replace("[]", " List ")) if "[]" in name else plain_name(name)
    return _Wish(id_, _trail(namespace, name), _place(file), rank)


def _trail(namespace: tuple[str, ...], name: str) -> tuple[str, ...]:
    return (*map(pascal_case, namespace), name[:1].upper() + name[1:]) if namespace else (name,)


@lru_cache(maxsize=1024)
def _place(file: str) -> list[str]:
    *folders, last = file.split("/")
    return _telling([*folders, _HASH.sub("", _EXTENSION.sub("", last))])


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
