"""Generated clients that talk to a function, and never to a document's own server."""

import importlib
import itertools
import json

import httpx2

from tests.support.packages import import_package, write_package

_serial = itertools.count()


class Api:
    """A generated package, and the requests that its clients have sent."""

    def __init__(self, document, folder, settings=None):
        source = folder / "api.yaml"
        text = document if isinstance(document, str) else json.dumps(document)
        source.write_text(text, encoding="utf-8")
        name = f"api_{next(_serial)}"
        self.models = import_package(write_package([source], folder, None, name, settings))
        self.http = importlib.import_module(f"{self.models.__name__}.http")
        self.requests = []

    @property
    def last(self):
        return self.requests[-1]

    def client(self, *replies, through=None, **options):
        """Each reply is a response or a function of the request. The last one repeats."""
        connections = httpx2.Client(transport=self._transport(replies), **(through or {}))
        return self.http.Client(http_client=connections, **options)

    def async_client(self, *replies, **options):
        connections = httpx2.AsyncClient(transport=self._transport(replies))
        return self.http.AsyncClient(http_client=connections, **options)

    def _transport(self, replies):
        self.requests = []
        replies = replies or [lambda request: httpx2.Response(204)]

        def handle(request):
            reply = replies[min(len(self.requests), len(replies) - 1)]
            self.requests.append(request)
            return reply(request) if callable(reply) else reply

        return httpx2.MockTransport(handle)


def document(paths, version="3.2.0", **more):
    info = {"title": "Test", "version": "1"}
    servers = [{"url": "https://api.test/v1"}]
    return {"openapi": version, "info": info, "servers": servers, "paths": paths, **more}


def reply(status=200, content=b"", media_type=None, **headers):
    if media_type:
        headers["Content-Type"] = media_type
    return httpx2.Response(status, content=content, headers=headers)
