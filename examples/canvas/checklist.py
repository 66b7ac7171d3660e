"""A canvas provider: a checklist, shown as a web page on loopback behind one-time URLs."""

import asyncio
import html
import secrets
from collections import deque
from contextlib import closing, suppress
from typing import Any

import ahp_types as ahp
from ahp_client import InvalidParamsError
from ahp_client.canvas import CanvasContext

ADD = ahp.CanvasActionDeclaration(
    id="add",
    title="Add an item",
    input_schema=ahp.CanvasActionDeclarationInputSchema(
        properties={"text": {"type": "string"}}, required=["text"]
    ),
)
CHECKLIST = ahp.CanvasTypeDeclaration(
    source=ahp.CanvasExtensionSource(extension_id="example.checklist"),
    canvas_type="checklist",
    title="Checklist",
    declared_actions=[ADD],
)


class ChecklistProvider:
    def __init__(self) -> None:
        # Kept here and not in the endpoint, so that a list outlasts a restart.
        self._lists: dict[tuple[str, str], list[str]] = {}

    def types(self, chat: str) -> list[ahp.CanvasTypeDeclaration]:
        return [CHECKLIST]

    async def open(self, canvas: CanvasContext, input: Any) -> "ChecklistPage":
        items = self._lists.setdefault((canvas.identity.chat, canvas.identity.instance_id), [])
        canvas.set_availability(ahp.CanvasReadyAvailabilityState(actions=[ADD]))
        page = ChecklistPage(canvas, items)
        await page.listen()
        return page


class ChecklistPage:
    """The endpoint of one incarnation."""

    def __init__(self, canvas: CanvasContext, items: list[str]) -> None:
        self._canvas = canvas
        self._items = items
        self._unused_paths: deque[str] = deque(maxlen=16)

    async def listen(self) -> None:
        self._server = await asyncio.start_server(self._answer, "127.0.0.1", 0)

    async def resolve(self) -> ahp.CanvasSourcePresentation:
        path = f"/{secrets.token_urlsafe()}"
        self._unused_paths.append(path)
        port = self._server.sockets[0].getsockname()[1]
        return ahp.CanvasSourcePresentation(url=f"http://127.0.0.1:{port}{path}")

    async def invoke(self, action_id: str, input: Any) -> Any:
        # The host lets only declared actions through, but leaves their input to the provider.
        if not (isinstance(input, dict) and isinstance(input.get("text"), str)):
            raise InvalidParamsError('expected {"text": STRING}')
        self._items.append(input["text"])
        self._canvas.set_title(f"Checklist ({len(self._items)})")
        return {"count": len(self._items)}

    async def aclose(self) -> None:
        self._unused_paths.clear()
        self._server.close()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, asyncio.LimitOverrunError):
            request = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
            path = request.removeprefix("GET ").partition(" ")[0]
            status, page = "403 Forbidden", ""
            if path in self._unused_paths:
                self._unused_paths.remove(path)
                rows = "".join(f"<li>{html.escape(item)}</li>" for item in self._items)
                status, page = "200 OK", f"<ul>{rows}</ul>"
            head = f"HTTP/1.0 {status}\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
            writer.write((head + page).encode(errors="replace"))
            await writer.drain()
