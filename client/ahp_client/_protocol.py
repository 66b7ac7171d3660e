"""Facts about the protocol that the models do not carry."""

from typing import Final

from ahp_types import (
    CLIENT_DISPATCHABLE,
    INTRODUCED_IN,
    SUPPORTED_PROTOCOL_VERSIONS,
    ActionEnvelope,
    AnnotationsState,
    AutomationCreateRequestedAction,
    AutomationSetAction,
    AutomationUpdateRequestedAction,
    CanvasState,
    ChangesetState,
    ChatCanvasesChangedAction,
    ChatCanvasState,
    ChatState,
    RootState,
    RootTerminalsChangedAction,
    SessionChatRemovedAction,
    SessionState,
    StateAction,
    TerminalDataAction,
)

ROOT: Final = "ahp-root://"
"""The URI of the root channel."""

PROTOCOL_VERSIONS: Final[tuple[str, ...]] = tuple(SUPPORTED_PROTOCOL_VERSIONS)
"""The versions offered, favourite first. Those before 0.9.0 have other shapes than the models."""

_SAME_AS: Final = {"0.10.0": "1.0.0"}
"""VS Code answers with the first and means the second."""


def check_dispatchable(action: StateAction, version: str) -> None:
    """Hosts echo some of these as accepted without applying them, which would split the state."""
    if action.type is None:
        return
    if action.type not in CLIENT_DISPATCHABLE:
        raise ValueError(f"only a host may send {action.type}")
    since = INTRODUCED_IN.get(action.type)
    if since and release(since) > release(_SAME_AS.get(version, version)):
        raise ValueError(f"{action.type} needs protocol {since}, and the host speaks {version}")


def release(version: str) -> list[int]:
    return [int(part) for part in version.partition("-")[0].split(".")]


def can_grant(envelope: ActionEnvelope) -> bool:
    return isinstance(envelope.action, AutomationSetAction)


def grants(envelope: ActionEnvelope, request: StateAction) -> bool:
    """Whether this is the answer to one of the requests that a host accepts without an echo."""
    return (
        isinstance(envelope.action, AutomationSetAction)
        and isinstance(request, AutomationCreateRequestedAction | AutomationUpdateRequestedAction)
        and envelope.action.automation.resource == request.resource
    )


def takes_effect(envelope: ActionEnvelope) -> bool:
    if envelope.rejection_reason is not None:
        return False
    # VS Code's host relays terminal output that a client made up, but keeps it out of its state.
    return envelope.origin is None or not isinstance(envelope.action, TerminalDataAction)


LIST_CHANGES: Final = (
    SessionChatRemovedAction,
    RootTerminalsChangedAction,
    ChatCanvasesChangedAction,
)
"""The actions that can take a channel out of `listed_channels`."""

SESSION_PARTS: Final = (ChatState, ChangesetState, AnnotationsState, CanvasState, ChatCanvasState)
"""The states of the channels that end with their session."""


def listed_channels(state: object) -> set[str]:
    """The channels that a state names as its own."""
    if isinstance(state, SessionState):
        return {chat.resource for chat in state.chats}
    if isinstance(state, RootState):
        return {terminal.resource for terminal in state.terminals or ()}
    if isinstance(state, ChatState):
        return {canvas.resource for canvas in state.canvases or ()}
    return set()
