"""A language server that counts words."""

import asyncio

import lsp
from lsp.rpc import RequestFailedError, Server


class Words(Server):
    text = ""

    async def on_initialize(self, params: lsp.InitializeParams) -> lsp.InitializeResult:
        print("a stray line", flush=True)
        return lsp.InitializeResult(capabilities=lsp.ServerCapabilities(hover_provider=True))

    async def on_text_document_did_open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        self.text = params.text_document.text
        start = lsp.Position(line=0, character=0)
        note = lsp.Diagnostic(range=lsp.Range(start=start, end=start), message="opened")
        await self.text_document_publish_diagnostics(
            uri=params.text_document.uri, diagnostics=[note]
        )

    async def on_text_document_hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        if params.position.line > 0:
            return None
        [unit] = await self.workspace_configuration(items=[lsp.ConfigurationItem(section="unit")])
        return lsp.Hover(contents=f"{len(self.text.split())} {unit}")

    async def on_text_document_rename(self, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
        raise RequestFailedError("words keep their names")

    async def on_workspace_execute_command(self, params: lsp.ExecuteCommandParams) -> None:
        await asyncio.Event().wait()

    async def on_shutdown(self) -> None:
        pass

    async def on_exit(self) -> None:
        await self.aclose()


asyncio.run(Words().serve_stdio())
