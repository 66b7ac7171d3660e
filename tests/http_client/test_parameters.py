"""How parameters are spelled."""

import pytest

from tests.http_client.support import Api, document

VALUES = ("blue", ["blue", "black", "brown"], {"R": 100, "G": 200, "B": 150})
# "Style Examples" in OpenAPI 3.2: the place, style and explode, and then null and each of VALUES.
STYLE_EXAMPLES = """
path   matrix false  ''      ;color=blue  ;color=blue,black,brown  ;color=R,100,G,200,B,150
path   matrix true   ''      ;color=blue  ;color=blue;color=black;color=brown  ;R=100;G=200;B=150
path   label  false  ''      .blue  .blue,black,brown  .R,100,G,200,B,150
path   label  true   ''      .blue  .blue.black.brown  .R=100.G=200.B=150
path   simple false  ''      blue  blue,black,brown  R,100,G,200,B,150
path   simple true   ''      blue  blue,black,brown  R=100,G=200,B=150
header simple false  ''      blue  blue,black,brown  R,100,G,200,B,150
header simple true   ''      blue  blue,black,brown  R=100,G=200,B=150
query  form   false  color=  color=blue  color=blue,black,brown  color=R,100,G,200,B,150
query  form   true   color=  color=blue  color=blue&color=black&color=brown  R=100&G=200&B=150
query  spaceDelimited false  - -  color=blue%20black%20brown  color=R%20100%20G%20200%20B%20150
query  pipeDelimited  false  - -  color=blue%7Cblack%7Cbrown  color=R%7C100%7CG%7C200%7CB%7C150
query  deepObject true   - - -  color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150
query  deepObject false  - - -  color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150
cookie form   false  color=  color=blue  color=blue,black,brown  color=R,100,G,200,B,150
cookie cookie false  color=  color=blue  - -
cookie cookie true   color=  color=blue  color=blue;_color=black;_color=brown  R=100;_G=200;_B=150
"""
ROWS = [line.split() for line in STYLE_EXAMPLES.strip().splitlines()]


def get(name, *parameters):
    return {"get": {"operationId": name, "parameters": list(parameters)}}


def parameter(name, location, schema=None, **more):
    return {"name": name, "in": location, "schema": schema or {"type": "string"}, **more}


@pytest.fixture(scope="module")
def styles(tmp_path_factory):
    paths = {}
    for n, (location, style, explode, *_) in enumerate(ROWS):
        how = {"style": style, "explode": explode == "true", "required": True}
        color = {"name": "color", "in": location, "schema": {}, **how}
        paths[f"/{n}/x{{color}}" if location == "path" else f"/{n}"] = get(f"row{n}", color)
    return Api(document(paths), tmp_path_factory.mktemp("styles"))


@pytest.mark.parametrize(
    ("row", "value", "spelled"),
    [
        (n, value, spelled.strip("'").replace("_", " "))
        for n, row in enumerate(ROWS)
        for value, spelled in zip((None, *VALUES), row[3:], strict=True)
        if spelled != "-"
    ],
)
def test_the_specifications_style_examples(styles, row, value, spelled):
    getattr(styles.client(), f"row{row}")(color=value)
    request = styles.last
    found = {
        "path": request.url.raw_path.decode().removeprefix(f"/v1/{row}/x"),
        "query": request.url.query.decode(),
        "header": request.headers.get("color"),
        "cookie": request.headers.get("cookie"),
    }
    assert found[ROWS[row][0]] == spelled


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    texts = {"type": "array", "items": {"type": "string"}}
    as_json = {"content": {"application/json": {"schema": {"type": "object"}}}}
    form = {"application/x-www-form-urlencoded": {"schema": {"type": "object"}}}
    paths = {
        "/files/{name}/meta": get("file", parameter("name", "path", required=True)),
        "/search": get(
            "search",
            parameter("q", "query"),
            parameter("exact", "query", {"type": "boolean"}),
            parameter("size", "query", {"type": "integer", "default": 20}),
            parameter("sort", "query", {"enum": ["new", "old"]}),
            parameter("link", "query", allowReserved=True),
            parameter("tags", "query", texts, explode=False),
            parameter("words", "query", texts, style="spaceDelimited"),
            parameter("near", "query", {"type": "object"}, style="deepObject"),
            {"name": "where", "in": "query", **as_json},
            parameter("X-Note", "header"),
            parameter("X-List", "header", texts),
            parameter("Accept", "header", required=True),
            parameter("theme", "cookie"),
            parameter("raw", "cookie", style="cookie"),
        ),
        "/things/{id}/{part}?fixed=1#tell-apart": get(
            "clash",
            parameter("id", "path", required=True),
            parameter("id", "query"),
            parameter("from", "query"),
            parameter("self", "query"),
            parameter("list", "query", texts),
            parameter("version", "header", {"const": "2"}, required=True),
        ),
        "/form": get("form", {"name": "all", "in": "querystring", "content": form}),
        "/json": get("json", {"name": "all", "in": "querystring", **as_json}),
    }
    return Api(document(paths), tmp_path_factory.mktemp("parameters"))


@pytest.mark.parametrize(
    ("name", "spelled"),
    [
        ("a/b", "a%2Fb"),
        ("../../admin", "..%2F..%2Fadmin"),
        ("a?b#c", "a%3Fb%23c"),
        ("%2e%2e", "%252e%252e"),
        ("a\r\nb", "a%0D%0Ab"),
        ("{name} é\\", "%7Bname%7D%20%C3%A9%5C"),
        ("...", "..."),
    ],
)
def test_text_in_a_path_stays_one_segment(api, name, spelled):
    api.client().file(name=name)
    assert str(api.last.url) == f"https://api.test/v1/files/{spelled}/meta"


@pytest.mark.parametrize("name", ["..", ".", ""])
def test_a_segment_that_would_change_the_path_is_refused(api, name):
    with pytest.raises(ValueError, match=r"`name` cannot be .* GET /files/\{name\}/meta"):
        api.client().file(name=name)
    assert api.requests == []


@pytest.mark.parametrize(
    ("arguments", "query"),
    [
        ({}, ""),
        ({"q": ""}, "q="),
        ({"q": "a&b=c +#"}, "q=a%26b%3Dc%20%2B%23"),
        ({"exact": False, "size": 0}, "exact=false&size=0"),
        ({"sort": "added-later"}, "sort=added-later"),
        ({"link": "a/b:c?d%20&e#f+%"}, "link=a/b:c?d%20%26e%23f%2B%25"),
        ({"tags": ["a,b", "c"]}, "tags=a%2Cb,c"),
        ({"tags": []}, ""),
        ({"near": {"a": {"b": [1, 2]}}}, "near%5Ba%5D%5Bb%5D%5B0%5D=1&near%5Ba%5D%5Bb%5D%5B1%5D=2"),
        ({"where": {"a": [1]}}, "where=%7B%22a%22%3A%5B1%5D%7D"),
    ],
)
def test_a_query(api, arguments, query):
    api.client().search(**arguments)
    assert api.last.url.query.decode() == query


@pytest.mark.parametrize(
    "arguments",
    [
        {"x_note": "hush\r\nX-Admin: 1"},
        {"x_note": "hush\0"},
        {"x_note": " hush"},
        {"x_list": ["hush,b"]},
        {"words": ["hush b"]},
        {"near": {"a][b": "hush"}},
        {"raw": "hush; admin=1"},
    ],
)
def test_text_that_cannot_be_escaped_is_refused_and_not_quoted(api, arguments):
    with pytest.raises(ValueError) as caught:
        api.client().search(**arguments)
    assert "hush" not in str(caught.value)
    assert api.requests == []


def test_headers_and_cookies(api):
    client = api.client(through={"cookies": {"stored": "1", "theme": "old"}})
    client.search(x_note="a, b é", theme="a; b=c", raw="é")
    assert api.last.headers["x-note"] == "a, b é"
    assert api.last.headers["cookie"] == "stored=1; theme=a%3B%20b%3Dc; raw=é"


def test_a_value_of_the_wrong_type_is_not_sent(api):
    with pytest.raises(api.models.EncodeError) as caught:
        api.client().search(size="ten")
    assert caught.value.__notes__ == ["in the parameter `size`"]


def test_names_that_clash_and_paths_that_say_more_than_the_parameters(api):
    api.client().clash(id="1", part="p", id_query="2", from_="3", self_="4", list=["5"])
    assert api.last.url.raw_path == b"/v1/things/1/p?fixed=1&id=2&from=3&self=4&list=5"
    assert api.last.headers["version"] == "2"


def test_one_value_as_the_whole_query(api):
    client = api.client()
    client.form(all={"a": "b c", "d": True})
    client.json(all={"a": 1})
    assert [each.url.query for each in api.requests] == [b"a=b+c&d=true", b"%7B%22a%22%3A1%7D"]


def test_the_query_of_the_users_own_client_is_added_and_respells_nothing(api):
    api.client(through={"params": {"trace": "1", "tags": "x"}}).search(tags=["a", "b"])
    assert api.last.url.query == b"tags=a,b&trace=1"


@pytest.mark.parametrize(
    ("written", "query", "path"),
    [
        (None, "q=a,b", "a,b"),
        ("csv", "q=a,b", "a,b"),
        ("ssv", "q=a%20b", "a%20b"),
        ("tsv", "q=a%09b", "a%09b"),
        ("pipes", "q=a%7Cb", "a%7Cb"),
        ("multi", "q=a&q=b", "a,b"),
    ],
)
def test_swaggers_collection_formats(tmp_path, written, query, path):
    texts = {"type": "array", "items": {"type": "string"}}
    texts |= {"collectionFormat": written} if written else {}
    places = {"p": "path", "q": "query", "f": "formData"}
    operation = {
        "operationId": "send",
        "parameters": [{"name": name, "in": place, **texts} for name, place in places.items()],
    }
    source = {"swagger": "2.0", "host": "api.test", "basePath": "/v1", "schemes": ["http", "https"]}
    api = Api({**source, "paths": {"/{p}": {"post": operation}}}, tmp_path)
    api.client().send(p=["a", "b"], q=["a", "b"], body=api.models.SendRequestBody(f=["a", "b"]))
    assert str(api.last.url) == f"https://api.test/v1/{path}?{query}"
    assert api.last.content.decode() == query.replace("q=", "f=")
