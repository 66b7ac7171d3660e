"""The client as a part of the generated package."""

import inspect
import json
import sys
import tomllib
import typing
from pathlib import Path

import httpx2
import pytest

from tests.cli.projects import AHPGEN, execute, write_tree
from tests.http_client.support import Api, document
from tests.support import REPO
from tests.support.markdown import code_blocks
from tests.support.packages import write_package

SHOP = Path(__file__).with_name("shop.yaml")
TYPED_USE = """
from typing import assert_type

from shop import Pet, PetsListResponseHeaders, UploadRequestBody
from shop.http import AsyncClient, AsyncStream, Client, Event, Response, Stream, read_headers


def blocking(api: Client) -> None:
    assert_type(api.pets.get(id=1), Pet)
    assert_type(api.pets.get(id=1, accept="image/png"), bytes)
    assert_type(api.pets.add_pet(body=Pet(name="a")), Pet | str | None)
    assert_type(api.feed.events(), Stream[Event[Pet | str]])
    assert_type(next(api.paginate(api.pets.list, limit=1)), list[Pet])
    response = api.with_options(timeout=1).with_response(api.pets.get, id=1)
    assert_type(response, Response[Pet])
    assert_type(read_headers(PetsListResponseHeaders, response.headers).x_rate_limit_limit, int)
    api.upload(body=UploadRequestBody(cover=b"", photos=[open("a", "rb"), ("b", b"")]))
    api.pets.get(id="1")  # type: ignore[call-overload]
    api.paginate(api.pets.list, size=1)  # type: ignore[call-arg]


async def concurrent(api: AsyncClient) -> None:
    assert_type(await api.feed.lines(), AsyncStream[Pet])
    assert_type(await api.with_response(api.pets.list), Response[list[Pet]])
    async for page in api.paginate(api.pets.list):
        assert_type(page, list[Pet])
"""


def test_operations_are_documented_methods_under_their_tags(shop):
    client = shop.client()
    assert {"pets", "feed", "shopping_cart", "health"} <= set(dir(client))
    assert not hasattr(client, "on_sold")
    assert str(inspect.signature(client.pets.list)).startswith("(*, limit: 'int | None' = None)")
    assert inspect.getdoc(client.pets.list) == "`GET /pets`\n\nArgs:\n    limit: The most to give."
    assert typing.get_type_hints(client.pets.list)["return"] == list[shop.models.Pet]
    assert inspect.getdoc(client.pets) == "All that is for sale."
    assert inspect.iscoroutinefunction(shop.async_client().pets.get)


def test_a_call_imports_only_its_own_tag_and_the_models_need_nothing(tmp_path):
    write_package([SHOP], tmp_path, package="shop")
    program = """if True:
        import sys, httpx2
        from shop.http import Client
        transport = httpx2.MockTransport(lambda request: httpx2.Response(200, json=[]))
        Client(http_client=httpx2.Client(transport=transport)).pets.list()
        print(*sorted(name for name in sys.modules if name.startswith("shop.http.")))
    """
    loaded = execute(sys.executable, "-c", program, cwd=tmp_path).split()
    assert loaded == ["shop.http._service", "shop.http._untagged", "shop.http.pets"]
    program = """if True:
        import shop
        print(shop.dumps(shop.UploadRequestBody(title="a")))
        try:
            import shop.http
        except ImportError as error:
            print(error)
    """
    printed = execute(sys.executable, "-S", "-c", program, cwd=tmp_path)
    assert printed.startswith('{"title":"a"}') and "its `http` extra" in printed
    project = tomllib.loads((tmp_path / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["dependencies"] == []
    assert project["optional-dependencies"]["http"][0].startswith("httpx2")


def test_the_manuals_first_call(tmp_path):
    page = "docs/http-client.md"
    [source] = code_blocks(page, "yaml")
    command = code_blocks(page, "sh")[0].splitlines()[0]
    write_tree(tmp_path, {"shop.yaml": source})
    execute(*AHPGEN, *command.split()[1:], cwd=tmp_path)
    program = "".join(code_blocks(page, "python"))
    execute(sys.executable, "-c", program, cwd=tmp_path / "generated" / "python")


def test_diff_reports_a_method_that_moves_to_another_tag(tmp_path):
    for name, tag in (("old.json", "pets"), ("new.json", "animals")):
        source = document({"/pets": {"get": {"operationId": "find", "tags": [tag]}}})
        write_tree(tmp_path, {name: json.dumps(source)})
    report = execute(*AHPGEN, "diff", "old.json", "new.json", "--fail-on", "never", cwd=tmp_path)
    assert "`Client.pets.find`" in report and "is now `Client.animals.find`" in report


def test_a_protocol_without_operations_has_no_client():
    assert not list((REPO / "generated" / "python").glob("*/*http*"))


def test_timeouts_and_who_closes_the_connections(shop):
    with shop.http.Client("http://local.test") as own:
        connections = own._session.client
        assert connections.timeout == httpx2.Timeout(60, connect=10)
        own.with_options(timeout=1).close()
        assert not connections.is_closed
    assert connections.is_closed

    with shop.client(through={"timeout": 3}, headers={"X-A": "1"}) as client:
        client.pets.add_pet(body={"name": "a"})
    client.with_options(timeout=None, headers={"X-B": "2"}).pets.add_pet(body={"name": "a"})
    client.pets.add_pet(body={"name": "a"})
    assert [each.extensions["timeout"]["read"] for each in shop.requests] == [3, None, 3]
    assert [each.headers.get("x-b") for each in shop.requests] == [None, "2", None]
    assert {each.headers["x-a"] for each in shop.requests} == {"1"}


def test_a_document_without_a_servers_url_needs_a_base_url(tmp_path):
    api = Api(document({"/a": {"get": {}}}, servers=[{"url": "/api"}]), tmp_path)
    with pytest.raises(ValueError, match=r"pass `base_url`.* only `/api`"):
        api.client()
    with pytest.raises(ValueError, match="must begin with http"):
        api.client(base_url="local.test")
    with pytest.raises(TypeError, match=r"must be an httpx2\.AsyncClient"):
        api.http.AsyncClient("http://local.test", http_client=httpx2.Client())


def awkward_document():
    odd = '"""\\\n{x}'
    texts = {"type": "array", "items": {"type": "string"}}
    names = ["body", "list", "accept", "_http", "1", odd, "class", "builtins", "名前"]
    parameters = [{"name": it, "in": "query", "description": odd, "schema": texts} for it in names]
    contents = {"application/json": {"schema": {"$ref": "#/components/schemas/Client"}}}
    operation = {
        "summary": odd,
        "parameters": parameters,
        "requestBody": {"content": contents},
        "responses": {"200": {"content": {**contents, "image/png": {}}}},
    }
    tags = [None, "close", "Close", "import", "con", odd, "日本", "annotations", "2fa", "list"]
    ids = ["list", "bytes", "close", "overload", "get-a", "getA", "1", "str"]
    paths = {
        f"/{n}/{m}": {"post": {**operation, "operationId": f"{tag}/{name}" if tag else name}}
        for n, tag in enumerate(tags)
        for m, name in enumerate(ids)
    }
    for path, item in paths.items():
        tag = tags[int(path.split("/")[1])]
        item["post"]["tags"] = [tag] if tag else []
    client = {"properties": {"a": {"type": "string"}}}
    return document(paths, components={"schemas": {"Client": client, "Iterable": client}})


def test_every_operation_has_a_method_whatever_it_is_called(tmp_path):
    source = awkward_document()
    api = Api(source, tmp_path)
    client = api.client()
    own = {"close", "paginate", "with_options", "with_response"}

    def public(owner, besides=()):
        return [getattr(owner, it) for it in dir(owner) if it[0] != "_" and it not in besides]

    for each in public(client, own):
        for method in [each] if callable(each) else public(each):
            method()
    called = {request.url.path.removeprefix("/v1") for request in api.requests}
    assert called == set(source["paths"])


@pytest.mark.slow
def test_the_client_passes_mypy_and_ruff(tmp_path):
    (tmp_path / "odd.json").write_text(json.dumps(awkward_document()), encoding="utf-8")
    write_package([tmp_path / "odd.json"], tmp_path, package="odd")
    write_package([SHOP], tmp_path, package="shop")
    (tmp_path / "use.py").write_text(TYPED_USE, encoding="utf-8")
    execute(sys.executable, "-m", "mypy", "--strict", "odd", "shop", "use.py", cwd=tmp_path)
    rules = ["--isolated", "--select", "E4,E7,E9,F,I,B,UP", "--target-version", "py311"]
    execute(sys.executable, "-m", "ruff", "check", *rules, "odd", "shop", cwd=tmp_path)
