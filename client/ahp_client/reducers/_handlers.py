"""The table that leads from an action to the function that applies it."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar, get_args, get_type_hints

State = TypeVar("State")
Action = TypeVar("Action")


class Handler(NamedTuple):
    state_class: type
    handle: Callable[[Any, Any], Any]


class Handlers(Generic[State]):
    """One module's handlers, all for the same kind of channel."""

    def __init__(self, state_class: type[State]) -> None:
        self._state_class = state_class
        self.entries: list[tuple[str, Handler]] = []

    def add(self, handle: Callable[[State, Action], State]) -> Callable[[State, Action], State]:
        """Register a function for the class, or union, that its `action` is annotated with."""
        annotation = get_type_hints(handle)["action"]
        for action_type in {each.type for each in get_args(annotation) or [annotation]}:
            self.entries.append((action_type, Handler(self._state_class, handle)))
        return handle


def by_action_type(*modules: Handlers[Any]) -> dict[str | None, Handler]:
    table: dict[str | None, Handler] = {}
    for module in modules:
        for action_type, handler in module.entries:
            if table.setdefault(action_type, handler) is not handler:
                raise ValueError(f"{action_type} has two handlers")
    return table
