"""pygls drives the server that the arguments start."""

import asyncio
import sys

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

URI = "file:///words.txt"
client = LanguageClient("test", "1")
notes = []


@client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
def on_diagnostics(params):
    notes.extend(each.message for each in params.diagnostics)


@client.feature(types.WORKSPACE_CONFIGURATION)
def on_configuration(params):
    return ["Wörter"]


async def code_of(request):
    try:
        await request
    except JsonRpcException as error:
        return error.code


async def main():
    await client.start_io(*sys.argv[1:])
    result = await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    assert result.capabilities.hover_provider is True
    client.initialized(types.InitializedParams())
    item = types.TextDocumentItem(URI, "plaintext", 1, "één two three")
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    document = types.TextDocumentIdentifier(URI)
    first, second = types.Position(0, 0), types.Position(1, 0)
    hover = await client.text_document_hover_async(types.HoverParams(document, first))
    assert (hover.contents, notes) == ("3 Wörter", ["opened"])
    assert await client.text_document_hover_async(types.HoverParams(document, second)) is None

    rename = client.text_document_rename_async(types.RenameParams(document, first, "x"))
    assert await code_of(rename) == -32803
    definition = client.text_document_definition_async(types.DefinitionParams(document, first))
    assert await code_of(definition) == -32601
    endless = client.protocol.send_request_async(
        types.WORKSPACE_EXECUTE_COMMAND, types.ExecuteCommandParams("wait"), msg_id="endless"
    )
    client.cancel_request(types.CancelParams("endless"))
    assert await code_of(endless) == -32800

    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


asyncio.run(main())
