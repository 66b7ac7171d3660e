# mypy: ignore-errors
from contextlib import asynccontextmanager

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.lsp.server import LanguageServer
from pygls.protocol import default_converter

from benchmarks.rpc_stacks import HOVER, URI


def serve():
    server = LanguageServer("lines", "1")

    # pygls calls a plain function at once, with no task or thread.
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params):
        text = types.MarkupContent(types.MarkupKind.Markdown, str(params.position.line))
        return types.Hover(text, types.Range(params.position, params.position))

    server.start_io()


def first_message():
    return default_converter().structure(HOVER, types.HoverParams)


@asynccontextmanager
async def connect(command):
    async def round_trip(number):
        params = types.HoverParams(types.TextDocumentIdentifier(URI), types.Position(number, 0))
        return (await client.text_document_hover_async(params)).contents.value

    client = LanguageClient("bench", "1")
    await client.start_io(*command)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    yield round_trip
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
