"""Where credentials go, and where they never do."""

import base64
import traceback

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
