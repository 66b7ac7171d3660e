"""Which page describes each type. It depends on names alone, so that links outlast an upgrade."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from ahpgen import ir
from ahpgen.naming import pascal_case, words

MOST_TYPES_ON_A_PAGE = 300
"""GitHub stops rendering a file at about half a megabyte."""
_MOST_TYPES_OF_A_BEGINNING = 600
_MOST_NAMES_IN_A_LIST = 4000

Types: TypeAlias = list[ir.Declaration]
_Steps: TypeAlias = dict[str, list[str]]
"""For each type, ever longer beginnings of the name that it is filed under."""
_NOT_A_TOPIC = re.compile(r"api|rest|v?[0-9][\w.-]*|.*\{.*|", re.IGNORECASE)


class Part(NamedTuple):
    title: str
    types: Types
    is_divided: bool = False
    """Later parts describe its types. It keeps a heading for each, which leads there."""
    beginning: str = ""
    """How the names of all its types begin, if that is what sets it apart."""


def topic_of(operation: ir.Operation) -> str:
    """Its first tag, or else the first word of its path that is no version."""
    if operation.tags:
        return operation.tags[0]
    if operation.trigger is not ir.Trigger.PATH:
        return f"{operation.trigger}s"
    segments = re.split("[?#]", operation.path)[0].split("/")
    return next((each for each in segments if not _NOT_A_TOPIC.fullmatch(each)), "operations")


def own_types(protocol: ir.Protocol) -> list[list[str]]:
    """For each operation, the types that are named after it and those written inside them."""
    stems = [pascal_case(each.name) for each in protocol.operations]
    carried = [
        [name for type_ in each.types for name in ir.names_in(type_)]
        for each in protocol.operations
    ]
    taken: set[str] = set()

    def claim(names: Iterable[str], belongs: Callable[[str], bool]) -> list[str]:
        found = []
        pending = list(names)
        for name in pending:
            if name not in taken and belongs(name):
                taken.add(name)
                found.append(name)
                pending += ir.names_used_by(protocol.types[name])
        return found

    def claim_inline(holders: Iterable[str]) -> list[str]:
        used = (name for each in holders for name in ir.names_used_by(protocol.types[each]))
        return claim(used, lambda name: protocol.types[name].synthetic)

    def claim_named(index: int) -> list[str]:
        return claim(carried[index], lambda name: name.startswith(stems[index]))

    # `ListPetsByOwner` goes before `ListPets`, which its types are named after too.
    order = sorted(range(len(stems)), key=lambda index: -len(stems[index]))
    named = {index: claim_named(index) for index in order}
    claim_inline([n for n, each in protocol.types.items() if not (each.synthetic or n in taken)])
    return [named[index] + claim_inline(named[index]) for index in range(len(stems))]


def worth_listing(types: Types) -> Types:
    """A list that would be too long for a page leaves out the types that were written inline."""
    if len(types) <= _MOST_NAMES_IN_A_LIST:
        return types
    return [each for each in types if not each.synthetic]


def grouped(types: Types, key: Callable[[ir.Declaration], str]) -> dict[str, Types]:
    return {name: [*group] for name, group in groupby(sorted(types, key=key), key)}


def parts(title: str, types: Types) -> Iterator[Part]:
    """A long page is divided by file, or else by namespace, or else by how names begin."""
    if len(types) > MOST_TYPES_ON_A_PAGE:
        for groups in (grouped(types, _file_stem), _by_namespace(types)):
            if 1 < len(groups) < len(types) / 3:
                yield Part(title, types, is_divided=True)
                for name, group in groups.items():
                    yield from parts("/".join(filter(None, (title, name or "other"))), group)
                return
    holders = _holders(types)
    steps = {each.name: _beginnings(holders[each.name].name) for each in types}
    yield from _by_beginning(title, "", types, steps)


def _by_beginning(title: str, beginning: str, types: Types, steps: _Steps) -> Iterator[Part]:
    most = _MOST_TYPES_OF_A_BEGINNING if beginning else MOST_TYPES_ON_A_PAGE
    groups = _by_first_difference(types, steps) if len(types) > most else {}
    yield Part(title, types, bool(groups), beginning)
    for longer, group in groups.items():
        # A name that is only that beginning has no other page to go to.
        if longer != beginning:
            yield from _by_beginning(title, longer, group, steps)


def _by_first_difference(types: Types, steps: _Steps) -> dict[str, Types]:
    for depth in range(max(len(steps[each.name]) for each in types)):
        groups: dict[str, Types] = {}
        for each in sorted(types, key=lambda each: steps[each.name]):
            groups.setdefault(steps[each.name][: depth + 1][-1], []).append(each)
        if len(groups) > 1:
            return groups
    return {}


def _beginnings(name: str) -> list[str]:
    """`GitTag12` gives `G`, `Git`, `GitTag`, `GitTag1` and `GitTag12`."""
    pieces = [each.title() for word in words(name) for each in re.findall(r"\d|\D+", word)]
    longer = ("".join(pieces[:length]) for length in range(1, len(pieces) + 1))
    return list(dict.fromkeys([pieces[0][0], *longer]))


def _file_stem(declared: ir.Declaration) -> str:
    return declared.file.rpartition("/")[2].partition(".")[0]


def _by_namespace(types: Types) -> dict[str, Types]:
    holders = _holders(types)

    def namespace(declared: ir.Declaration) -> str:
        qualified = max(holders[declared.name].source_names, key=len, default="")
        return qualified.rpartition(".")[0].rpartition(".")[2]

    return grouped(types, namespace)


def _holders(types: Types) -> dict[str, ir.Declaration]:
    """The type that each goes with: itself, or the first that holds it if it was written inline."""
    holders = {each.name: each for each in types}
    inline = {each.name: each for each in types if each.synthetic}
    pending = [each for each in types if not each.synthetic]
    for holder in pending:
        for name in ir.names_used_by(holder):
            if name in inline:
                holders[name] = holders[holder.name]
                pending.append(inline.pop(name))
    return holders
