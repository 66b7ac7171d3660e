"""Where credentials go, and where they never do."""

import asyncio
import base64
import logging
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest

from tests.http_client.support import Api, document, reply

KEYS = {"header": "hush-1", "query": "hush/2", "cookie": "hush-3"}


def everything_in(request):
    return f"{request.url} {request.headers.raw}"


def test_a_credential_goes_only_where_an_operation_asks_for_it(shop):
    client = shop.client(auth={"bearerAuth": "hush-0", **KEYS})
    client.note()
    client.keys()
    client.health()
    note, keys, health = shop.requests
    assert note.headers["authorization"] == "Bearer hush-0"
    assert everything_in(note).count("hush") == 1
    assert (keys.headers["x-key"], keys.url.query) == ("hush-1", b"key=hush%2F2")
    assert keys.headers["cookie"] == "session=hush-3" and "authorization" not in keys.headers
    assert "hush" not in everything_in(health)


@pytest.mark.parametrize(
    ("auth", "header"),
    [
        ({"header": "only-part-of-a-choice", "oauth": "t"}, "Bearer t"),
        ({"login": ("ann", "a:é")}, "Basic " + base64.b64encode("ann:a:é".encode()).decode()),
        ({"login": "sk_1"}, "Basic " + base64.b64encode(b"sk_1:").decode()),
        ({"oauth": lambda: "fresh"}, "Bearer fresh"),
        ({"bearerAuth": "t"}, None),
    ],
)
def test_the_first_choice_that_is_complete_is_sent(shop, auth, header):
    shop.client(auth=auth).keys()
    assert shop.last.headers.get("authorization") == header
    assert "x-key" not in shop.last.headers


def test_digest_answers_the_servers_challenge(shop):
    challenge = reply(401, **{"WWW-Authenticate": 'Digest realm="shop", nonce="1"'})
    shop.client(challenge, reply(204), auth={"digest": ("ann", "hush")}).keys()
    assert shop.last.headers["authorization"].startswith('Digest username="ann"')


@pytest.mark.parametrize(
    ("auth", "problem"),
    [
        ({"hush": "hush"}, "this API's schemes are: bearerAuth, login"),
        ("hush", "maps a scheme's name to its value"),
        ({"bearerAuth": "hush\n"}, r"auth\['bearerAuth'\] cannot hold a line break"),
        ({"bearerAuth": None}, "must be a str"),
        ({"bearerAuth": ""}, "is empty"),
        ({"cookie": "hush;a=b"}, "cannot hold `;`"),
        ({"login": ("a:b", "hush")}, "a user name without `:`"),
    ],
)
def test_a_bad_credential_is_refused_at_once_and_not_quoted(shop, auth, problem):
    with pytest.raises((TypeError, ValueError), match=problem) as caught:
        shop.client(auth=auth)
    assert "hush" not in repr(caught.value)


def test_no_repr_or_error_shows_a_credential(shop):
    def echo(request):
        return httpx2.Response(401, json={"detail": everything_in(request)})

    client = shop.client(echo, auth=KEYS, base_url="https://ann:hush@eu.shop.test")
    with pytest.raises(shop.http.ApiError) as caught:
        client.keys()
    printed = "".join(traceback.format_exception(caught.value))
    assert "key=***" in printed
    assert "hush" not in printed + repr([caught.value, client, vars(client), client.pets])


@pytest.mark.parametrize(
    "elsewhere", ["https://other.test", "http://eu.shop.test", "https://eu.shop.test:8443"]
)
def test_a_redirect_takes_no_credential_to_another_origin(shop, elsewhere):
    targets = ("/moved", f"{elsewhere}/?key=hush%2F2&a=1", "https://eu.shop.test/back")
    through = {"follow_redirects": True, "auth": ("ann", "hush")}
    redirects = (reply(307, Location=each) for each in targets)
    headers = {"X-Mine": "hush-4"}
    shop.client(*redirects, reply(204), through=through, auth=KEYS, headers=headers).keys()
    first, moved, away, back = shop.requests
    assert everything_in(first).count("hush") == everything_in(moved).count("hush") == 4
    for request in (away, back):
        assert "hush" not in everything_in(request) and "authorization" not in request.headers
    assert away.url.query == b"a=1"


@pytest.fixture
def loopback(monkeypatch):
    """A server that redirects once and then has two pages, and the targets it was sent."""
    monkeypatch.setenv("no_proxy", "*")
    targets = []
    replies = [(307, "Location", "/moved?a=1"), (204, "Link", "<?a=2>; rel=next"), (204, "A", "b")]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, name, value = replies[len(targets)]
            targets.append(self.path)
            self.send_response(status)
            self.send_header(name, value)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", targets
        server.shutdown()


@pytest.mark.parametrize("is_async", [False, True])
def test_a_key_in_the_query_is_sent_and_not_logged(shop, loopback, caplog, is_async):
    url, targets = loopback
    options = {"auth": KEYS, "follow_redirects": True}

    async def pages():
        async with shop.http.AsyncClient(url, **options) as client:
            return [page async for page in client.paginate(client.keys)]

    with caplog.at_level(logging.INFO):
        if is_async:
            asyncio.run(pages())
        else:
            with shop.http.Client(url, **options) as client:
                list(client.paginate(client.keys))
    queries = [each.partition("?")[2] for each in targets]
    assert queries == ["key=hush%2F2", "a=1&key=hush%2F2", "a=2&key=hush%2F2"]
    assert f"{url}/moved?a=2" in caplog.text and "hush" not in caplog.text


def test_a_failed_connection_shows_no_key_in_its_request(shop, monkeypatch):
    def refuse(transport, request):
        raise httpx2.ConnectError("refused")

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", refuse)
    client = shop.http.Client("http://127.0.0.1", auth=KEYS)
    with client, pytest.raises(httpx2.ConnectError) as caught:
        client.keys()
    request = caught.value.request
    assert request.url.query == b"key=hush%2F2" and "hush" not in repr([request, request.url])


def test_a_transport_of_the_users_own_gets_the_whole_url(shop):
    shop.client(auth=KEYS).keys()
    assert str(shop.last.url).endswith("?key=hush%2F2")


def test_endless_redirects_end(shop):
    client = shop.client(lambda request: reply(302, Location="/again"), follow_redirects=True)
    with pytest.raises(httpx2.TooManyRedirects):
        client.health()


def test_a_base_url_takes_the_place_of_every_server(shop):
    def urls(**options):
        client = shop.client(**options)
        client.note()
        client.upload()
        return [str(each.url) for each in shop.requests]

    assert urls() == ["https://eu.shop.test/v1/notes", "https://uploads.shop.test/photos"]
    local = ["http://local.test/a/notes", "http://local.test/a/photos"]
    assert urls(base_url="http://local.test/a") == local
    assert urls(through={"base_url": "http://local.test/a"}) == local


def test_a_document_that_says_nothing_of_security_takes_the_usual_two(tmp_path):
    operation = {"operationId": "issues/get", "tags": ["issues"]}
    api = Api(document({"/issues": {"get": operation}}), tmp_path)
    api.client().issues.get()
    assert "authorization" not in api.last.headers
    api.client(auth={"bearerAuth": "t"}).issues.get()
    assert api.last.headers["authorization"] == "Bearer t"


def test_a_key_of_a_spread_object_does_not_replace_a_credential(tmp_path):
    text = """
openapi: 3.1.0
servers: [{url: "https://shop.example"}]
components: {securitySchemes: {query: {type: apiKey, in: query, name: key}}}
paths:
  /find:
    get:
      operationId: find
      security: [{query: []}]
      parameters: [{name: where, in: query, schema: {type: object}}]
"""
    api = Api(text, tmp_path)
    api.client(auth={"query": "mine"}).find(where={"key": "theirs", "a": "1"})
    assert api.last.url.query == b"a=1&key=mine"
