"""Graph algorithms that know nothing of types."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

Node = TypeVar("Node")


def closure(start: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> dict[Node, None]:
    """These nodes and all that they lead to, nearest first."""
    reached = dict.fromkeys(start)
    pending = list(reached)
    for node in pending:
        for each in step(node):
            if each not in reached:
                reached[each] = None
                pending.append(each)
    return reached


def partition(labels: list[Hashable], edges: Sequence[Sequence[tuple[Hashable, int]]]) -> list[int]:
    """Split the nodes of each label until those of a class lead to the same classes.

    Only the parents of a node that moved are looked at again, and the largest part of a class never
    moves. So a long chain costs no more than a wide tree.
    """
    numbers: dict[Hashable, int] = {}
    classes = [numbers.setdefault(label, len(numbers)) for label in labels]
    members: list[set[int]] = [set() for _ in numbers]
    parents: list[list[tuple[int, Hashable]]] = [[] for _ in labels]
    for node, children in enumerate(edges):
        members[classes[node]].add(node)
        for key, child in children:
            parents[child].append((node, key))

    counts: Counter[tuple[int, Hashable, int]] = Counter()
    moves = [(node, -1) for node in range(len(labels))]
    while moves:
        changed: dict[int, set[tuple[Hashable, int]]] = defaultdict(set)
        for node, was in moves:
            for parent, key in parents[node]:
                counts[parent, key, classes[node]] += 1
                changed[parent].add((key, classes[node]))
                if was >= 0:
                    counts[parent, key, was] -= 1
                    if not counts[parent, key, was]:
                        changed[parent].add((key, was))
        splits: dict[int, dict[Hashable, set[int]]] = defaultdict(lambda: defaultdict(set))
        for parent, gained_or_lost in changed.items():
            splits[classes[parent]][frozenset(gained_or_lost)].add(parent)
        moves = []
        for was, split in splits.items():
            members[was].difference_update(*split.values())
            parts = sorted([members[was], *split.values()], key=len)
            members[was] = parts.pop()
            for part in filter(None, parts):
                for node in part:
                    classes[node] = len(members)
                    moves.append((node, was))
                members.append(part)
    return classes
