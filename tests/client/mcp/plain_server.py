"""A stdio server without the SDK. It starts at once, shows the wire, and can misbehave.

Each run adds its pid to the file `starts` in its folder. The first argument is JSON:
`tools`, to list in place of the usual ones, and `quirks`.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

options = json.loads(sys.argv[1])
quirks = options.get("quirks", [])
seen = []


def send(request, **answer):
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)


def start_child():
    """It inherits the pipes, and ignores SIGTERM if this process does."""
    return subprocess.Popen(["sleep", "600"]).pid


def call(request):
    arguments = request["params"]["arguments"]
    match request["params"]["name"]:
        case "hang":
            return
        case "crash":
            sys.stderr.write(arguments.get("last_words", ""))
            sys.stderr.flush()
            os._exit(7)
        case "reply":
            return send(request, result=arguments)
        case "child":
            data = {"pid": start_child()}
        case _:
            data = {"seen": seen, "env": dict(os.environ), "cwd": os.getcwd(), "args": sys.argv[2:]}
            data |= {"pid": os.getpid(), "tool": request["params"]["name"]}
    send(request, result={"content": [], "structuredContent": data})


def list_tools(request):
    """One to a page."""
    tools = options.get("tools", ["about", "child", "crash", "hang", "reply"])
    cursor = request.get("params", {}).get("cursor")
    cursors = options.get("cursors") or [*map(str, range(1, len(tools)))]
    if cursor == "" and options.get("refuses_empty"):
        send(request, error={"code": -32602, "message": "Invalid cursor"})
        return
    index = 0 if cursor is None else (cursors.index(cursor) + 1) % len(tools)
    tool = tools[index]
    page = {"tools": [{"name": tool, "inputSchema": {"type": "object"}}]}
    if isinstance(tool, dict):
        page = {"tools": [tool]}
    if index < len(cursors):
        page["nextCursor"] = cursors[index]
    send(request, result=page)


if "stubborn" in quirks:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
with open("starts", "a") as starts:
    print(os.getpid(), file=starts)
if Path("broken").exists():
    sys.exit("cannot find my database")
if Path("mute").exists():
    time.sleep(600)
if "banner" in quirks:
    print("Welcome!", flush=True)

for line in sys.stdin:
    seen.append(request := json.loads(line))
    match request["method"]:
        case "initialize":
            version, info = "2025-06-18", {"name": "plain", "version": "1"}
            hello = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info}
            send(request, result=hello)
        case "tools/list":
            list_tools(request)
        case "tools/call":
            call(request)
        case "server/discover" if "strict" in quirks:
            sys.exit("expected initialize")
        case _ if "id" in request:
            send(request, error={"code": -32601, "message": "no such method"})

if "stubborn" in quirks:
    Path(f"closing-{os.getpid()}").touch()
    time.sleep(600)
