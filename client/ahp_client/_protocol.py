"""Facts about the protocol that the models do not carry."""

from typing import Final

from ahp_types import (
    CLIENT_DISPATCHABLE,
    INTRODUCED_IN,
    PROTOCOL_VERSION,
    ActionEnvelope,
    AutomationCreateRequestedAction,
    AutomationSetAction,
    AutomationUpdateRequestedAction,
    StateAction,
    TerminalDataAction,
)

ROOT: Final = "ahp-root://"
"""The URI of the root channel."""

PROTOCOL_VERSIONS: Final = tuple(dict.fromkeys((PROTOCOL_VERSION, "0.9.0")))
"""The versions offered, favourite first. Those before 0.9.0 have other shapes than the models."""


def check_dispatchable(action: StateAction, version: str) -> None:
    """Hosts echo some of these as accepted without applying them, which would split the state."""
    if action.type is None:
        return
    if action.type not in CLIENT_DISPATCHABLE:
        raise ValueError(f"only a host may send {action.type}")
    since = INTRODUCED_IN.get(action.type)
    if since and _release(since) > _release(version):
        raise ValueError(f"{action.type} needs protocol {since}, and the host speaks {version}")


def _release(version: str) -> list[int]:
    return [int(part) for part in version.partition("-")[0].split(".")]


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
