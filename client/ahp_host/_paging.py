"""Gives a client the latest turns of a chat first, and older ones when it asks."""

from dataclasses import replace

import ahp_types as ahp
from ahp_client.errors import InvalidParamsError, NotFoundError
from ahp_host._connection import Client
from ahp_host._hub import Hub

_PAGE_SIZE = 20


def narrow(client: Client, snapshot: ahp.Snapshot, turns: int) -> ahp.Snapshot:
    chat = snapshot.state
    if not isinstance(chat, ahp.ChatState) or turns >= len(chat.turns):
        return snapshot
    unloaded = client.unloaded_turns[snapshot.resource] = len(chat.turns) - max(turns, 0)
    view = replace(chat, turns=chat.turns[unloaded:], turns_next_cursor=str(unloaded))
    return replace(snapshot, state=view)


def fetch_turns(hub: Hub, client: Client, params: ahp.FetchTurnsParams) -> None:
    chat = hub.channels.get(params.channel)
    if not isinstance(chat, ahp.ChatState):
        raise NotFoundError(f"no chat {params.channel}")
    unloaded = client.unloaded_turns.get(params.channel, 0)
    if params.cursor is not None and (not unloaded or params.cursor != str(unloaded)):
        raise InvalidParamsError("unknown cursor")
    _load(hub, client, chat, _PAGE_SIZE)


def load_all(hub: Hub, client: Client, chat: ahp.ChatState) -> None:
    _load(hub, client, chat, len(chat.turns))


def _load(hub: Hub, client: Client, chat: ahp.ChatState, count: int) -> None:
    if end := client.unloaded_turns.pop(chat.resource, 0):
        start = max(end - count, 0)
        if start:
            client.unloaded_turns[chat.resource] = start
        loaded = ahp.ChatTurnsLoadedAction(
            turns=chat.turns[start:end], turns_next_cursor=str(start) if start else None
        )
        hub.tell(client, chat.resource, loaded)
