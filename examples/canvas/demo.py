"""The life of one canvas, with a host and a client in one process: python demo.py"""

import asyncio
import urllib.request

from checklist import ChecklistProvider

import ahp_types as ahp
from ahp_client import AhpClient, PermissionDeniedError
from ahp_client.canvas import Canvas
from ahp_client.testing import ScriptedHost

SESSION = "ahp-session:/demo"


def fetch(url: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url) as response:
        return str(response.read(), "utf-8")


async def show(canvas: Canvas) -> None:
    """Stands in for a web view. Each load needs a URL of its own."""
    if source := await canvas.resolve():
        print(f"{canvas.state.title}: {await asyncio.to_thread(fetch, source.url)}")


async def main() -> None:
    async with ScriptedHost() as host:
        canvas_host = host.serve_canvases(ChecklistProvider())
        chat = host.add_session(SESSION)
        capabilities = ahp.ClientCapabilities(canvases={})
        async with AhpClient(await host.listen(), capabilities=capabilities) as client:
            [kind] = await client.canvases.types(chat)
            identity = ahp.CanvasIdentityKey(
                chat=chat, source=kind.source, canvas_type=kind.canvas_type, instance_id="today"
            )
            entry = await client.canvases.open(SESSION, identity, title=kind.title)
            print(f"Opened: {entry.availability}, trust {entry.trust.status}")

            async with client.canvases.follow(entry.resource) as canvas:
                try:
                    await canvas.invoke("add", {"text": "Flour"})
                except PermissionDeniedError:
                    print("Refused until the host trusts it")
                canvas_host.set_trust(entry.resource, ahp.CanvasTrustedState())
                print("Added:", await canvas.invoke("add", {"text": "Salt & pepper"}))
                await show(canvas)

                await canvas.restart()
                print("Restarted; the old URL is now", canvas.source)
                await show(canvas)
                await canvas.close()
        print("Still open:", host.state(SESSION, ahp.SessionState).canvases)


if __name__ == "__main__":
    asyncio.run(main())
