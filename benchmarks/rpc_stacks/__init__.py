"""A client and a server on each JSON-RPC stack, doing the same job.

Each module has `serve()`; `connect(command)`, whose value makes one round trip and gives the text
of the answer; and `first_message()`, which reads a request's params, so that what a stack loads
late counts towards its import. They need packages that only `make bench` has, so mypy skips them.
"""

URI = "file:///words.txt"
HOVER = {"textDocument": {"uri": URI}, "position": {"line": 0, "character": 0}}
TOOL_CALL = {
    "name": "echo",
    "arguments": {"number": 0},
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    },
}
