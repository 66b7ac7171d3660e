# mypy: ignore-errors
import asyncio
from contextlib import asynccontextmanager

import lsp_models as lsp
from lsp_models.rpc import Client, Server

from benchmarks.rpc_stacks import HOVER, URI


class Lines(Server):
    async def on_text_document_hover(self, params):
        text = lsp.MarkupContent(kind=lsp.MarkupKind.MARKDOWN, value=str(params.position.line))
        return lsp.Hover(contents=text, range=lsp.Range(start=params.position, end=params.position))


def serve():
    asyncio.run(Lines().serve_stdio())


def first_message():
    return lsp.decode(lsp.HoverParams, HOVER)


@asynccontextmanager
async def connect(command):
    async def round_trip(number):
        hover = await client.text_document_hover(
            text_document=lsp.TextDocumentIdentifier(uri=URI),
            position=lsp.Position(line=number, character=0),
        )
        return hover.contents.value

    async with Client().spawn(*command) as client:
        yield round_trip
