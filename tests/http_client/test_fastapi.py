"""A client that is generated from a FastAPI app's own description drives that app."""

import asyncio
import io
import socket
import threading
from collections.abc import AsyncIterable
from typing import Annotated

import httpx2
import pytest
import uvicorn
from fastapi import Cookie, Depends, FastAPI, Form, Header, HTTPException, Query, UploadFile
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel

from tests.http_client.support import Api

app = FastAPI(generate_unique_id_function=lambda route: route.name)
first_was_read = threading.Event()


class Note(BaseModel):
    text: str
    stars: int | None = None


def signed_in(given: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]):
    if given.credentials != "token":
        raise HTTPException(403, "Who are you?")


@app.put("/notes/{name}", tags=["notes"], dependencies=[Depends(signed_in)])
def save(
    name: str,
    note: Note,
    labels: Annotated[list[str], Query()],
    x_trace: Annotated[str | None, Header()] = None,
    stars: Annotated[int | None, Cookie(le=5)] = None,
) -> Note:
    return Note(text=f"{name}|{note.text}|{labels}|{x_trace}", stars=stars)


@app.post("/files", tags=["files"])
def upload(
    title: Annotated[str, Form()], file: UploadFile, more: list[UploadFile] | None = None
) -> list[str]:
    files = (f"{it.filename}:{it.file.read().hex()}" for it in [file, *(more or [])])
    return [title, *files]


@app.get("/lines")
async def lines() -> AsyncIterable[Note]:
    yield Note(text="first")
    yield Note(text=str(await asyncio.to_thread(first_was_read.wait, 20)))


@app.get("/events", response_class=EventSourceResponse)
async def events() -> AsyncIterable[Note]:
    for text in ("a\nb", "c"):
        yield Note(text=text)


@app.get("/undescribed")
def undescribed():
    return StreamingResponse(iter(["data: a\n\n"]), media_type="text/event-stream")


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def api(url, tmp_path_factory):
    described = httpx2.get(f"{url}/openapi.json", trust_env=False, timeout=30).text
    return Api(described, tmp_path_factory.mktemp("fastapi"))


@pytest.fixture
def client(api, url, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with api.http.Client(url, auth={"HTTPBearer": "token"}) as client:
        yield client


def test_auth_parameters_and_errors(api, client):
    note = api.models.Note(text="hi")
    saved = client.notes.save(name="a b?", labels=["x&y", "z"], x_trace="t", stars=3, body=note)
    assert saved == api.models.Note(text="a b?|hi|['x&y', 'z']|t", stars=3)
    with pytest.raises(api.http.ApiError) as caught:
        client.notes.save(name="a", labels=["x"], stars=6, body=note)
    assert (caught.value.status, caught.value.body.detail[0].loc) == (422, ["cookie", "stars"])
    with pytest.raises(api.http.ApiError) as caught:
        client.with_options(auth={"HTTPBearer": "x"}).notes.save(name="a", labels=[], body=note)
    assert (caught.value.status, caught.value.body) == (403, {"detail": "Who are you?"})


def test_an_upload(api, client):
    more = [("b.bin", io.BytesIO(b"\r\n")), b"\x01"]
    body = api.models.Body_upload(title="Zoë", file=("a.bin", b"\x00\xff"), more=more)
    assert client.files.upload(body=body) == ["Zoë", "a.bin:00ff", "b.bin:0d0a", "upload:01"]


def test_streams(api, client):
    with client.lines() as notes:
        assert next(notes) == api.models.Note(text="first", stars=None)
        first_was_read.set()
        assert [each.text for each in notes] == ["True"]
    assert [event.data.text for event in client.events()] == ["a\nb", "c"]
    assert [event.data for event in client.undescribed()] == ["a"]


def test_the_async_client_in_process(api):
    async def use():
        transport = httpx2.ASGITransport(app)
        async with httpx2.AsyncClient(transport=transport, base_url="http://app") as connections:
            client = api.http.AsyncClient(http_client=connections)
            body = api.models.Body_upload(title="t", file=io.BytesIO(b"\x01"))
            assert await client.files.upload(body=body) == ["t", "upload:01"]
            assert [event.data.text async for event in await client.events()] == ["a\nb", "c"]

    asyncio.run(use())
