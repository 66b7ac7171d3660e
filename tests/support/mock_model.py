"""What VS Code's host needs for a turn: an account, a list of models, and a scripted model."""

import itertools
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.vscode_host import MODEL_PORT, MODEL_URL

_ACCOUNT = {"login": "test", "chat_enabled": True, "endpoints": {"api": MODEL_URL}}
_MODEL = {
    "id": "gpt-4o",
    "name": "Mock",
    "model_picker_enabled": True,
    "capabilities": {
        "type": "chat",
        "family": "gpt-4o",
        "limits": {"max_prompt_tokens": 100000, "max_context_window_tokens": 128000},
        "supports": {"streaming": True, "tool_calls": True, "vision": True},
    },
}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        known = {"/copilot_internal/user": _ACCOUNT, "/models": {"data": [_MODEL]}}
        found = [body for ending, body in known.items() if self.path.endswith(ending)]
        self.answer(200 if found else 404, "application/json", json.dumps(found and found[0]))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.endswith("/chat/completions"):
            return self.answer(404, "application/json", "{}")
        number = next(self.server.numbers)
        reply = self.server.model(request["messages"])
        if isinstance(reply, str):
            deltas, ending = (
                [{"content": each} for each in reply.replace(" ", " \0").split("\0")],
                "stop",
            )
        else:
            function = {"name": reply[0], "arguments": json.dumps(reply[1])}
            call = {"index": 0, "id": f"call_{number}", "type": "function"}
            deltas, ending = [{"tool_calls": [call | {"function": function}]}], "tool_calls"
        chunks = [{"choices": [{"index": 0, "delta": {"role": "assistant"} | d}]} for d in deltas]
        usage = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}
        chunks.append(
            {"choices": [{"index": 0, "delta": {}, "finish_reason": ending}], "usage": usage}
        )
        head = {"id": f"r{number}", "model": "gpt-4o", "created": 1}
        lines = [*(json.dumps(head | chunk) for chunk in chunks), "[DONE]"]
        self.answer(200, "text/event-stream", "".join(f"data: {line}\n\n" for line in lines))

    def answer(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(model):
    """`model(messages)` gives text, or a tool's name and arguments."""
    with ThreadingHTTPServer(("127.0.0.1", MODEL_PORT), _Handler) as server:
        server.model, server.numbers = model, itertools.count(1)
        thread = threading.Thread(target=server.serve_forever, args=[0.05])
        thread.start()
        try:
            yield
        finally:
            server.shutdown()
            thread.join()
