"""Results, errors, headers, pages and streams."""

import asyncio
import pickle

import httpx2
import pytest

from tests.http_client.support import reply

JSON = "application/json"
EVENTS = "text/event-stream"
REX = b'{"name": "Rex"}'


def test_what_a_newer_server_adds_is_kept(shop):
    newer = {"name": "longer than is allowed", "kind": "eel", "age": 2}
    pet = shop.client(httpx2.Response(200, json=newer)).pets.get(id=1)
    assert (type(pet), pet.kind, shop.models.encode(pet)) == (shop.models.Pet, "eel", newer)
    assert shop.last.headers["accept"] == JSON


def test_the_status_chooses_the_type(shop):
    replies = reply(201, REX, JSON), reply(202, b"soon", "text/plain"), reply(204)
    pets = shop.client(*replies, reply(200, REX, JSON)).pets
    rex = shop.models.Pet(name="Rex")
    assert [pets.add_pet(body=rex) for _ in range(4)] == [rex, "soon", None, rex]


def test_the_media_type_chooses_it_too(shop):
    csv = reply(200, "Zoë".encode("latin-1"), "Text/CSV; charset=latin-1")
    pets = shop.client(csv, reply(200, b"\x89PNG", "image/png")).pets
    assert pets.get(id=1, accept="text/csv") == "Zoë"
    assert pets.get(id=1, accept="image/png") == b"\x89PNG"
    assert [each.headers["accept"] for each in shop.requests] == ["text/csv", "image/png"]


@pytest.mark.parametrize("media_type", [None, "text/plain", "application/vnd.shop+json"])
def test_json_under_another_label_is_read(shop, media_type):
    assert shop.client(reply(200, b"\xef\xbb\xbf" + REX, media_type)).pets.get(id=1).name == "Rex"


def test_a_body_that_the_document_leaves_out_is_not_dropped(shop):
    cart = shop.client(reply(200, b'{"a": 1}', JSON), reply(200, b"\0"), reply(200)).shopping_cart
    assert [cart.order() for _ in range(3)] == [{"a": 1}, b"\0", None]


@pytest.mark.parametrize(
    ("content", "media_type", "raw"),
    [(b'{"name": 1}', JSON, {"name": 1}), (b"<html>", "text/html", "<html>"), (b"", JSON, None)],
)
def test_a_success_that_does_not_fit_is_a_decode_error(shop, content, media_type, raw):
    with pytest.raises(shop.http.InvalidResponseError) as caught:
        shop.client(reply(200, content, media_type)).pets.get(id=1)
    error = caught.value
    assert isinstance(error, shop.models.DecodeError) and not isinstance(error, shop.http.ApiError)
    assert (error.status, error.body, error.path[0]) == (200, raw, "$")
    assert str(error).startswith("GET /pets/{id} answered 200 OK, but not as the document says: $")


def failure(shop, response):
    with pytest.raises(shop.http.ApiError) as caught:
        shop.client(response).pets.get(id=1)
    return caught.value


def test_an_error_has_the_declared_model(shop):
    error = failure(shop, reply(404, b'{"title": "No"}', "application/problem+json", ETag="1"))
    assert (error.status, error.headers["etag"]) == (404, "1")
    assert error.body == shop.models.Missing(title="No")
    assert str(error) == "GET /pets/{id} answered 404 Not Found: Missing(title='No')"
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.status, copy.body) == (str(error), 404, error.body)

    error = failure(shop, reply(429, b'{"code": 7}', JSON, **{"retry-after": "30"}))
    assert (error.body, error.parsed_headers.retry_after) == (shop.models.ApiError(code=7), 30)


@pytest.mark.parametrize(
    ("response", "body"),
    [
        (reply(404, b'{"message": "No"}', JSON), {"message": "No"}),
        (reply(400, b"{", JSON), "{"),
        (reply(400, b"<h1>No</h1>", "text/html"), "<h1>No</h1>"),
        (reply(400, b"\xff"), b"\xff"),
        (reply(503, b"Down", "text/plain"), "Down"),
        (reply(500, b'{"a": 1}', JSON), {"a": 1}),
        (reply(304), None),
        (reply(302, Location="https://other.test/"), None),
    ],
)
def test_an_error_that_does_not_fit_is_raw(shop, response, body):
    error = failure(shop, response)
    assert (error.status, error.body, len(shop.requests)) == (response.status_code, body, 1)


def test_the_status_and_headers_of_a_success(shop):
    headers = {
        "link": "<a>",
        "x-ratelimit-limit": "60",
        "X-CACHED": "True",
        "x-sizes": "1, 2",
        "x-version": "1.10",
    }
    client = shop.client(reply(200, b"[]", JSON, **headers))
    response = client.with_response(client.pets.list, limit=1)
    assert (response.status, response.body, response.headers["Link"]) == (200, [], "<a>")
    model = shop.models.PetsListResponseHeaders
    wanted = model(
        link="<a>", x_rate_limit_limit=60, x_cached=True, x_sizes=[1, 2], x_version="1.10"
    )
    assert response.parsed_headers == shop.http.read_headers(model, headers) == wanted


def test_a_header_that_does_not_fit_fails_no_call(shop):
    client = shop.client(reply(200, b"[]", JSON, **{"X-RateLimit-Limit": "none"}))
    response = client.with_response(client.pets.list)
    with pytest.raises(shop.models.DecodeError, match="X-RateLimit-Limit"):
        _ = response.parsed_headers
    with pytest.raises(TypeError, match="pass an operation"):
        client.with_response(list)


def page(name, link=None):
    headers = {"Link": link} if link else {}
    return httpx2.Response(200, json=[{"name": name}], headers=headers)


def three_pages():
    second = '<https://eu.shop.test/v1/pets?after=a;b,c>; title="x=y, <z>"; rel="last next"'
    return page("a", f'</x>; rel="prev", {second}'), page("b", "<?page=3>; REL=next"), page("c")


def test_pages_follow_links_as_they_are_needed(shop):
    client = shop.client(*three_pages(), auth={"bearerAuth": "t"})
    pages = client.paginate(client.pets.list, limit=1)
    assert (next(pages)[0].name, len(shop.requests)) == ("a", 1)
    assert [pet.name for each in pages for pet in each] == ["b", "c"]
    assert [each.url.query for each in shop.requests] == [b"limit=1", b"after=a;b,c", b"page=3"]
    assert {each.headers["authorization"] for each in shop.requests} == {"Bearer t"}


@pytest.mark.parametrize(
    ("link", "problem"), [("https://other.test/", "another origin"), ("/v1/pets", "in a circle")]
)
def test_a_next_page_that_cannot_be_right_is_an_error(shop, link, problem):
    client = shop.client(page("a", f"<{link}>; rel=next"))
    with pytest.raises(httpx2.RemoteProtocolError, match=problem):
        list(client.paginate(client.pets.list))
    assert len(shop.requests) == 1


class Chunks(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """A body that arrives a byte at a time."""

    def __init__(self, text):
        self.unread = list(text.encode())
        self.is_closed = False

    def __iter__(self):
        while self.unread:
            yield bytes([self.unread.pop(0)])

    async def __aiter__(self):
        for chunk in self:
            yield chunk

    def close(self):
        self.is_closed = True

    async def aclose(self):
        self.close()

    def as_response(self, media_type):
        return httpx2.Response(200, stream=self, headers={"Content-Type": media_type})


@pytest.mark.parametrize(
    ("media_type", "text"),
    [
        ("application/jsonl", '{"name": "a"}\r\n\n{"name": "b\u2028"}'),
        ("application/json-seq", '\x1e{\n"name": "a"}\n\x1e{"name": "b\u2028"}\n'),
    ],
)
def test_json_lines_arrive_one_by_one(shop, media_type, text):
    body = Chunks(text)
    stream = shop.client(body.as_response(media_type)).feed.lines()
    assert next(stream) == shop.models.Pet(name="a")
    assert bytes(body.unread).decode().strip("\x1e\n").startswith('{"name": "b')
    assert [each.name for each in stream] == ["b\u2028"]
    assert body.is_closed


def test_events_have_typed_data_and_an_unknown_one_is_kept(shop):
    text = (
        '\ufeffevent: sold\nid: 7\ndata: {"name":\ndata: "Rex"}\n\n'
        ": ping\n\nretry: 5\n\nevent: new\ndata: x\n\n"
    )
    events = list(shop.client(Chunks(text).as_response(EVENTS)).feed.events())
    assert events == [
        shop.http.Event(event="sold", id="7", data=shop.models.Pet(name="Rex")),
        shop.http.Event(event="new", id="7", data="x"),
    ]
    assert shop.last.headers["accept"] == EVENTS


def test_events_are_the_documents_own_item_type(shop):
    notices = reply(200, b"data: 1\n\nevent: a\nretry: 5\ndata: b\n\n", EVENTS)
    chunks = reply(200, b"data: " + REX + b"\n\ndata: [DONE]\n\n", EVENTS)
    feed = shop.client(notices, chunks).feed
    notice = shop.models.Notice
    assert list(feed.notices()) == [notice(data="1"), notice(event="a", retry=5, data="b")]
    assert list(feed.chunks(accept=EVENTS)) == [shop.models.Pet(name="Rex")]


def test_a_stream_lets_go_of_its_connection(shop):
    unread, broken = Chunks('{"name": "a"}\n' * 9), Chunks('{"name": 1}\n' * 9)
    feed = shop.client(*(each.as_response("application/jsonl") for each in (unread, broken))).feed
    with feed.lines():
        pass
    with pytest.raises(shop.http.InvalidResponseError, match=r"\$\.name"):
        list(feed.lines())
    assert unread.is_closed and broken.is_closed


def test_a_stream_that_fails_raises_at_the_call(shop):
    with pytest.raises(shop.http.ApiError, match="401"):
        shop.client(reply(401)).feed.events()
    with pytest.raises(shop.http.InvalidResponseError, match="text/html"):
        shop.client(reply(200, b"<html>", "text/html")).feed.events()


def test_the_async_client_does_the_same(shop):
    lines = Chunks('{"name": "a"}\n{"name": "b"}')
    events = Chunks('event: sold\ndata: {"name": "c"}\n\n' * 2)
    streams = lines.as_response("application/jsonl"), events.as_response(EVENTS)

    async def use():
        async with shop.async_client(*three_pages(), *streams, page("d"), reply(404)) as client:
            assert [it[0].name async for it in client.paginate(client.pets.list)] == ["a", "b", "c"]
            assert [each.name async for each in await client.feed.lines()] == ["a", "b"]
            async with await client.feed.events() as stream:
                assert (await anext(stream)).data.name == "c"
            assert (await client.with_response(client.pets.list)).body[0].name == "d"
            with pytest.raises(shop.http.ApiError):
                await client.pets.get(id=1)

    asyncio.run(use())
    assert lines.is_closed and events.is_closed and events.unread


def test_json_that_is_not_valid_utf_8_is_refused_and_not_mended(shop):
    pets = shop.client(reply(200, b'{"name": "Zo\xeb"}', JSON)).pets
    with pytest.raises(shop.models.DecodeError, match="invalid text"):
        pets.get(id=1)


@pytest.mark.parametrize("charset", ["hex", "rot13", "idna", "no-such", "UTF_8"])
def test_a_charset_that_is_none_reads_as_utf_8(shop, charset):
    csv = reply(200, "Zoë".encode(), f"text/csv; charset={charset}")
    pets = shop.client(csv, reply(200, REX, f"application/json; charset={charset}")).pets
    assert pets.get(id=1, accept="text/csv") == "Zoë"
    assert pets.get(id=1).name == "Rex"


def test_json_with_a_byte_outside_its_charset_is_refused(shop):
    body = REX.replace(b"Rex", b"R\xe9x")
    latin, ascii_ = (reply(200, body, f"application/json; charset={it}") for it in ("l1", "ascii"))
    pets = shop.client(latin, ascii_).pets
    assert pets.get(id=1).name == "Réx"
    with pytest.raises(shop.http.InvalidResponseError, match="expected text in ascii"):
        pets.get(id=1)


@pytest.mark.parametrize("default", ["latin-1", lambda content: "latin-1"])
def test_a_clients_default_encoding_is_for_text_and_not_for_json(shop, default):
    pet = reply(200, REX.replace(b"Rex", "Réx".encode()), "application/json")
    csv = reply(200, "Zoë".encode("latin-1"), "text/csv")
    pets = shop.client(pet, csv, through={"default_encoding": default}).pets
    assert pets.get(id=1).name == "Réx"
    assert pets.get(id=1, accept="text/csv") == "Zoë"
