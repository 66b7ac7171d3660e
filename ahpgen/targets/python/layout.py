"""Which file holds each declaration.

A source folder is one module. A large one becomes a package of parts, which load one at a time, so
that a program pays for the types that it uses. A part has the names that start alike. So a type
sits with those written inside it, and a new type seldom moves another.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ahpgen import ir

Content: TypeAlias = ir.Constant | ir.Declaration

# In lines of code, roughly.
_LARGEST_MODULE = 4000
_LARGEST_PART = 1000
_SMALLEST_PART = 150
_LONGEST_PREFIX = 48
_NOT_IN_A_LABEL = re.compile("[^a-z0-9]")


class _Entry(NamedTuple):
    label: str
    size: int
    content: Content


def lay_out(modules: Mapping[str, Sequence[Content]]) -> dict[str, list[Content]]:
    """What each file holds, by its dotted name in the package."""
    files: dict[str, list[Content]] = {}
    for module, contents in modules.items():
        if sum(map(_size, contents)) <= _LARGEST_MODULE:
            files[module] = [*contents]
            continue
        # An alias imports the classes that it names, so it may not share a file with others.
        groups: dict[str, list[_Entry]] = defaultdict(list)
        for each in contents:
            group = "_aliases" if isinstance(each, ir.Alias | ir.Union) else "_classes"
            label = _NOT_IN_A_LABEL.sub("", each.name.lower())
            groups[group].append(_Entry(label, _size(each), each))
        for group, entries in groups.items():
            for prefix, part in _parts(entries, ""):
                name = f"{module}.{group}_{prefix}" if prefix else f"{module}.{group}"
                files[name] = [each.content for each in part]
    return files


def _parts(entries: list[_Entry], prefix: str) -> Iterator[tuple[str, list[_Entry]]]:
    if _total(entries) <= _LARGEST_PART or len(prefix) == _LONGEST_PREFIX:
        yield prefix, entries
        return
    by_start: dict[str, list[_Entry]] = defaultdict(list)
    for each in entries:
        by_start[each.label[: len(prefix) + 1]].append(each)
    remaining = []
    for start, alike in by_start.items():
        if start == prefix or _total(alike) < _SMALLEST_PART:
            remaining += alike
        else:
            yield from _parts(alike, start)
    if remaining:
        yield prefix, remaining


def _total(entries: list[_Entry]) -> int:
    return sum(each.size for each in entries)


def _size(content: Content) -> int:
    if isinstance(content, ir.Struct):
        return 4 + len(content.fields)
    if isinstance(content, ir.Enum | ir.Union):
        return 4 + len(content.members)
    return 4


def relative(module: str, importer: str) -> str:
    """How one of the package's modules names another in an import."""
    folder, _, _ = importer.rpartition(".")
    if folder and module.startswith(f"{folder}."):
        return module.removeprefix(folder)
    return f"..{module}" if folder else f".{module}"
