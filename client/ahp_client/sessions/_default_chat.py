"""The chat that a session's prompts go to."""

import asyncio
import uuid
from contextlib import suppress

import ahp_types as ahp
from ahp_client._following import caught_up, despite_cuts
from ahp_client.core import CoreClient
from ahp_client.errors import AhpClientError, AlreadyExistsError, RpcError
from ahp_client.sessions._runner import creation_failure
from ahp_client.subscription import Subscription

_SECONDS_FOR_THE_HOSTS_OWN = 1


async def find_or_create_chat(client: CoreClient, session: Subscription[ahp.SessionState]) -> str:
    """It does not need `ready`, which VS Code's host says only after the first turn."""
    await _wait_while_starting(session, _SECONDS_FOR_THE_HOSTS_OWN)
    if not _has_chat(session.confirmed_state):
        await client.ping()  # A chat that follows `ready` has arrived after this.
    if found := _listed_chat(client, session.confirmed_state):
        return found
    try:
        return await _create_chat(client, session)
    except RpcError as error:
        # A host that is still starting the session may yet make the chat itself.
        await _wait_while_starting(session, client._channels.timeout)
        if found := _listed_chat(client, session.confirmed_state):
            return found
        error.add_note(f"{session.channel} has no chat, and the host refused to create one")
        raise


async def _wait_while_starting(
    session: Subscription[ahp.SessionState], seconds: float | None
) -> None:
    creating = ahp.SessionLifecycle.CREATING
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await session.wait_for(lambda state: _has_chat(state) or state.lifecycle != creating)


def _has_chat(state: ahp.SessionState) -> bool:
    return bool(state.default_chat or state.chats)


def _listed_chat(client: CoreClient, state: ahp.SessionState) -> str | None:
    if state.lifecycle == ahp.SessionLifecycle.FAILED:
        raise AhpClientError(client._secrets.mask(creation_failure(state)))
    return state.default_chat or next((chat.resource for chat in state.chats), None)


async def _create_chat(client: CoreClient, session: Subscription[ahp.SessionState]) -> str:
    uri = f"ahp-chat:/{uuid.uuid4()}"

    async def attempt() -> None:
        if all(chat.resource != uri for chat in (await caught_up(session)).chats):
            with suppress(AlreadyExistsError):  # Only the answer to an earlier attempt was lost.
                await client.create_chat(channel=session.channel, chat=uri)

    await despite_cuts(attempt)
    return uri
