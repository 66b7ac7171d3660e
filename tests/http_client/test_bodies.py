"""How a request's body is written."""

import asyncio
import email
import io
from datetime import UTC, datetime

import httpx2
import pytest

from tests.http_client.support import Api, document, reply


def parts_of(request):
    """As the standard library reads them: the name, file name, media type and content of each."""
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    return [
        (
            part.get_param("name", header="content-disposition"),
            part.get_filename(),
            part["content-type"],
            part.get_payload(decode=True),
        )
        for part in email.message_from_bytes(head + request.read()).get_payload()
    ]


def test_json_is_the_default_and_another_media_type_can_be_chosen(shop):
    pets = shop.client().pets
    pet = shop.models.Pet(name="Zoë", extra_fields={"age": 2})
    pets.add_pet(body=pet)
    pets.add_pet(body=pet, content_type="application/x-www-form-urlencoded")
    assert [(each.headers["content-type"], each.content) for each in shop.requests] == [
        ("application/json", b'{"name":"Zo\\u00eb","age":2}'),
        ("application/x-www-form-urlencoded", b"name=Zo%C3%AB&age=2"),
    ]
    with pytest.raises(ValueError, match=r"POST /pets takes application/json, .* not 'text/csv'"):
        pets.add_pet(body=pet, content_type="text/csv")


def test_a_dict_may_stand_for_a_model_if_it_fits(shop):
    shop.client().pets.add_pet(body={"name": "Rex"})
    assert shop.last.content == b'{"name":"Rex"}'
    for wrong in ({"name": 1}, {}, None, "Rex"):
        with pytest.raises(shop.models.EncodeError):
            shop.client().pets.add_pet(body=wrong)


def test_a_form_repeats_lists_and_follows_each_fields_encoding(shop):
    body = shop.models.OrderRequestBody(
        note="a b&c", pets=[1, 2], address={"zip": "1+2"}, metadata={"gift": True}
    )
    shop.client().shopping_cart.order(body=body)
    assert shop.last.content.decode().split("&") == [
        "note=a+b%26c",
        "pets=1",
        "pets=2",
        "address=%7B%22zip%22%3A%221%2B2%22%7D",
        "metadata%5Bgift%5D=true",
    ]


def test_an_optional_body_that_is_not_given_is_not_sent(shop):
    shop.client().shopping_cart.order()
    assert (shop.last.content, shop.last.headers.get("content-type")) == (b"", None)


def test_multipart_with_files(shop, tmp_path):
    (tmp_path / "a.jpg").write_bytes(b"\xff\xd8")
    with (tmp_path / "a.jpg").open("rb") as file:
        body = shop.models.UploadRequestBody(
            title="Two\r\nlines",
            pet=shop.models.Pet(name="Rex"),
            sizes=[1, 2],
            cover=b"\x89PNG",
            photos=[file, ('b"\r\n.gif', io.BytesIO(b"GIF"), "image/gif"), b"", "text"],
        )
        shop.client().upload(body=body)
    assert body.cover == b"\x89PNG"
    assert parts_of(shop.last) == [
        ("title", None, None, b"Two\r\nlines"),
        ("pet", None, "application/json", b'{"name":"Rex"}'),
        ("sizes", None, None, b"1,2"),
        ("cover", "upload", "image/png", b"\x89PNG"),
        ("photos", "a.jpg", "image/jpeg", b"\xff\xd8"),
        ("photos", "b%22%0D%0A.gif", "image/gif", b"GIF"),
        ("photos", "upload", "application/octet-stream", b""),
        ("photos", "upload", "application/octet-stream", b"text"),
    ]


def test_multipart_stays_multipart_without_files(shop):
    client = shop.client()
    client.upload(body={"title": "a"})
    assert parts_of(shop.last) == [("title", None, None, b"a")]
    client.upload(body={})
    boundary = shop.last.headers["content-type"].removeprefix("multipart/form-data; boundary=")
    assert shop.last.content.decode() == f"--{boundary}--\r\n"


def test_a_file_that_no_part_can_hold_is_refused(shop):
    with pytest.raises(shop.models.EncodeError, match=r"pet\.name"):
        shop.client().upload(body={"pet": {"name": b"Rex"}})


def test_typed_formats_are_written_as_text(tmp_path):
    moment = {"type": "string", "format": "date-time"}
    form = {"properties": {"seal": {"type": "string", "format": "byte"}, "at": moment}}
    operation = {
        "operationId": "sign",
        "parameters": [{"name": "since", "in": "query", "schema": moment}],
        "requestBody": {"content": {"multipart/form-data": {"schema": form}}},
    }
    api = Api(document({"/": {"post": operation}}), tmp_path, {"formats": True})
    now = datetime(2030, 1, 2, tzinfo=UTC)
    api.client().sign(since=now, body=api.models.SignRequestBody(seal=b"\xff", at=now))
    seal, at = (content.decode() for *_, content in parts_of(api.last))
    assert seal == "/w=="
    assert datetime.fromisoformat(at) == datetime.fromisoformat(api.last.url.params["since"]) == now


def test_raw_bodies(shop):
    client = shop.client()
    client.note(body="Zoë")
    client.note(body=b"\0\xff", content_type="application/octet-stream")
    client.replace(body=io.BytesIO(b"\x89PNG"), content_type="image/png")
    assert [(each.headers["content-type"], each.content) for each in shop.requests] == [
        ("text/plain; charset=utf-8", "Zoë".encode()),
        ("application/octet-stream", b"\0\xff"),
        ("image/png", b"\x89PNG"),
    ]
    with pytest.raises(TypeError, match=r"pass `content_type` to say which image/\*"):
        client.replace(body=b"")
    with pytest.raises(ValueError, match="line break"):
        client.replace(body=b"", content_type="image/png\r\nX-Admin: 1")
    with pytest.raises(TypeError, match="binary mode"):
        client.note(body=io.StringIO("a"))


def test_an_async_client_sends_an_ordinary_file(shop):
    client = shop.async_client(reply(204))
    asyncio.run(client.replace(body=io.BytesIO(b"x" * 200_000), content_type="image/png"))
    assert (len(shop.last.content), shop.last.headers["content-length"]) == (200_000, "200000")


def test_json_lines_are_written_from_any_iterable(shop):
    shop.client().feed.import_(body=(shop.models.Pet(name=name) for name in "ab"))
    assert shop.last.content == b'{"name":"a"}\n{"name":"b"}\n'


def test_a_file_is_sent_again_after_a_redirect(shop):
    class Moved(httpx2.BaseTransport):
        """Unlike `MockTransport`, it does not keep the body for the next request."""

        def handle_request(self, request):
            sent.append(b"".join(request.stream))
            return reply(307, Location="/moved") if len(sent) == 1 else reply(204)

    sent = []
    connections = httpx2.Client(transport=Moved())
    client = shop.http.Client(http_client=connections, follow_redirects=True)
    client.replace(body=io.BytesIO(b"\x89PNG"), content_type="image/png")
    assert sent == [b"\x89PNG", b"\x89PNG"]
