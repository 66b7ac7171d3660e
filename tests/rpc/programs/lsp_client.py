"""Gets a hover and diagnostics from the server that the arguments start."""

import asyncio
import sys
from pathlib import Path

import lsp
from lsp.rpc import Client

TEXT = 'def double(n: int) -> int:\n    return 2 * n\n\n\ndouble("é")\n'


class Editor(Client):
    def __init__(self) -> None:
        super().__init__(timeout=120)
        self.diagnostics: asyncio.Queue[lsp.Diagnostic] = asyncio.Queue()

    async def on_text_document_publish_diagnostics(
        self, params: lsp.PublishDiagnosticsParams
    ) -> None:
        for each in params.diagnostics:
            self.diagnostics.put_nowait(each)

    async def on_workspace_configuration(self, params: lsp.ConfigurationParams) -> list[object]:
        return [None for _ in params.items]


async def main() -> None:
    uri = Path("double.py").absolute().as_uri()
    capabilities = lsp.ClientCapabilities(
        workspace=lsp.WorkspaceClientCapabilities(configuration=True)
    )
    async with Editor().spawn(*sys.argv[1:]) as client:
        result = await client.initialize(process_id=None, root_uri=None, capabilities=capabilities)
        assert result.capabilities.hover_provider
        await client.initialized()
        item = lsp.TextDocumentItem(uri=uri, language_id="python", version=1, text=TEXT)
        await client.text_document_did_open(text_document=item)

        document = lsp.TextDocumentIdentifier(uri=uri)
        position = lsp.Position(line=4, character=1)
        hover = await client.text_document_hover(text_document=document, position=position)
        assert hover and isinstance(hover.contents, lsp.MarkupContent)
        assert "def double(n: int) -> int" in hover.contents.value

        diagnostic = await client.diagnostics.get()
        assert diagnostic.severity is lsp.DiagnosticSeverity.ERROR
        assert diagnostic.range.start == lsp.Position(line=4, character=7)

        places = await client.text_document_definition(text_document=document, position=position)
        assert isinstance(places, list) and isinstance(places[0], lsp.Location)
        found = await client.text_document_completion(text_document=document, position=position)
        assert isinstance(found, lsp.CompletionList)
        assert "double" in [each.label for each in found.items]

        await client.shutdown()
        await client.exit()
        await client.wait_closed()


asyncio.run(main())
