"""Walking a graph that is given as a function."""

from collections.abc import Callable, Iterable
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
