"""Spells a parsed pattern for `re`."""

import re
from collections.abc import Iterator
from typing import assert_never

from ahpgen.patterns.charsets import EVERYTHING, Ranges, complement
from ahpgen.patterns.syntax import (
    Assertion,
    Backreference,
    Characters,
    Group,
    Node,
    PatternError,
    Repeat,
)

_LOOKBEHINDS = ("(?<=", "(?<!")
_LOOKAROUNDS = ("(?=", "(?!", *_LOOKBEHINDS)
_QUANTIFIERS = {(0, None): "*", (1, None): "+", (0, 1): "?"}


def write(tree: Group, pattern: str) -> str:
    return "|".join(_Writer(tree, pattern).branches(tree))


class _Writer:
    def __init__(self, tree: Group, pattern: str) -> None:
        self._tree = tree
        self._pattern = pattern
        self._closed_groups: set[int] = set()

    def branches(self, group: Group) -> list[str]:
        return ["".join(map(self._node, branch)) for branch in group.branches]

    def _node(self, node: Node) -> str:
        match node:
            case Characters(ranges):
                return _characters(ranges)
            case Assertion(python):
                return python
            case Group():
                return self._group(node)
            case Repeat(Assertion(python)):
                return f"(?:{python}){_quantifier(node)}"
            case Repeat(body):
                return self._node(body) + _quantifier(node)
            case Backreference():
                return self._backreference(node)
            case _:
                assert_never(node)

    def _group(self, group: Group) -> str:
        branches = self.branches(group)
        if group.number:
            self._closed_groups.add(group.number)
        if group.opening in _LOOKBEHINDS and len(branches) > 1:
            # `re` wants one width of a lookbehind, so each branch gets its own.
            joint = "|" if group.opening == "(?<=" else ""
            return f"(?:{joint.join(f'{group.opening}{each})' for each in branches)})"
        return f"{group.opening}{'|'.join(branches)})"

    def _backreference(self, reference: Backreference) -> str:
        places = list(_walk(self._tree))
        targets = [
            (node, ancestors)
            for node, ancestors in places
            if isinstance(node, Group) and reference.group in (node.number, node.name)
        ]
        if not targets:
            raise PatternError(self._pattern, f"no group is named `{reference.group}`")
        around = [it for node, ancestors in places if node is reference for it in ancestors]
        around += (it for _, ancestors in targets for it in ancestors)
        if any(isinstance(it, Group) and it.opening in _LOOKBEHINDS for it in around):
            raise PatternError(self._pattern, "`re` has no backreference in or to a lookbehind")
        # A group that has captured nothing matches the empty string, where `re` would fail.
        parts = []
        for group, ancestors in targets:
            if group.number not in self._closed_groups:
                continue
            if _may_capture_otherwise(ancestors) or (group.number or 0) > 99:
                reason = "`re` would not give a backreference the same text as ECMA-262"
                raise PatternError(self._pattern, reason)
            parts.append(rf"(?({group.number})\{group.number})")
        return f"(?{'i' if reference.ignores_case else ''}:{''.join(parts)})"


def _walk(node: Node, ancestors: tuple[Node, ...] = ()) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    yield node, ancestors
    if isinstance(node, Repeat):
        yield from _walk(node.body, (node, *ancestors))
    elif isinstance(node, Group):
        for branch in node.branches:
            for child in branch:
                yield from _walk(child, (node, *ancestors))


def _may_capture_otherwise(ancestors: tuple[Node, ...]) -> bool:
    """Whether a group under these, innermost first, can end up with other text in `re`.

    ECMA-262 forgets a capture at each round of a loop, and refuses a round that matches nothing.
    """
    is_optional = False
    for node in ancestors:
        if isinstance(node, Repeat):
            if _may_be_empty(node.body) or (is_optional and node.most != 1):
                return True
            is_optional = is_optional or node.least == 0
        elif isinstance(node, Group) and len(node.branches) > 1:
            is_optional = True
    return False


def _may_be_empty(node: Node) -> bool:
    if isinstance(node, Repeat):
        return node.least == 0 or _may_be_empty(node.body)
    if isinstance(node, Group) and node.opening not in _LOOKAROUNDS:
        return any(all(map(_may_be_empty, branch)) for branch in node.branches)
    return not isinstance(node, Characters)


def _quantifier(repeat: Repeat) -> str:
    if (repeat.least, repeat.most) in _QUANTIFIERS:
        return _QUANTIFIERS[repeat.least, repeat.most] + repeat.manner
    if repeat.least == repeat.most:
        return f"{{{repeat.least}}}{repeat.manner}"
    return f"{{{repeat.least},{repeat.most or ''}}}{repeat.manner}"


def _characters(ranges: Ranges) -> str:
    if ranges == EVERYTHING:
        return r"[\s\S]"
    if not ranges:
        return r"[^\s\S]"
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return _character(ranges[0][0])
    others = complement(ranges)
    if len(others) < len(ranges):
        return f"[^{_members(others)}]"
    return f"[{_members(ranges)}]"


def _members(ranges: Ranges) -> str:
    return "".join(
        _character(low) if low == high else f"{_character(low)}-{_character(high)}"
        for low, high in ranges
    )


def _character(code: int) -> str:
    character = chr(code)
    return re.escape(character) if " " <= character <= "~" else ascii(character)[1:-1]
