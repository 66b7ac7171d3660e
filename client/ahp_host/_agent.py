"""An agent: the function that answers turns, and what clients are told about it."""

import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from typing import TypeAlias

import ahp_types as ahp
from ahp_host._turn import Turn

AgentFunction: TypeAlias = Callable[[Turn], AsyncIterator[str] | Awaitable[str | None]]
"""An `async def` that yields the answer piece by piece, or returns it."""


class Agent:
    """Wrap a function in it to give the agent a name, models or settings.

    `id` is what sessions remember their agent by, and is the function's name unless it is given.
    The first of `models` is the default. `settings` are shown when a user starts a session.
    """

    def __init__(
        self,
        function: AgentFunction,
        *,
        id: str | None = None,
        name: str | None = None,
        description: str = "",
        models: Iterable[str | ahp.SessionModelInfo] = (),
        settings: Mapping[str, ahp.SessionConfigPropertySchema] | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"an agent must be an `async def`, not {type(function).__name__}")
        if inspect.isgeneratorfunction(function):
            raise TypeError("an agent must be an `async def`; a plain one would block the host")
        if isinstance(models, str):
            raise TypeError(f"`models` must be a list, such as [{models!r}]")
        self.function = function
        self.id = id or _name_of(function)
        self.name = name or self.id
        self.description = description
        self.models = [_model(self.id, each) for each in models]
        self.settings = dict(settings or {})

    def __repr__(self) -> str:
        return f"<Agent {self.id}>"


def describe(agent: Agent) -> ahp.AgentInfo:
    return ahp.AgentInfo(
        provider=agent.id,
        display_name=agent.name,
        description=agent.description,
        # Editors want a model to pick, so an agent without any stands for its own.
        models=agent.models
        or [ahp.SessionModelInfo(id=agent.id, provider=agent.id, name=agent.name)],
        capabilities=ahp.AgentCapabilities(multiple_chats=ahp.MultipleChatsCapability(fork=True)),
    )


def chosen_model(agent: Agent, message: ahp.Message) -> str | None:
    """Always one that the agent lists, whatever a client or an old queued message names."""
    offered = [model.id for model in agent.models]
    if message.model and message.model.id in offered:
        return message.model.id
    return next(iter(offered), None)


def _name_of(function: object) -> str:
    name: str = getattr(function, "__name__", "")
    return name if name.isidentifier() else "agent"


def _model(provider: str, model: str | ahp.SessionModelInfo) -> ahp.SessionModelInfo:
    if isinstance(model, str):
        return ahp.SessionModelInfo(id=model, provider=provider, name=model)
    if model.provider != provider:
        raise ValueError(f"the model {model.id!r} must have the provider {provider!r}")
    return model
