"""Serving a folder to the host, and attaching files to a prompt."""

import base64
import errno
import os
import sys
from contextlib import asynccontextmanager

import pytest

import ahp_types as ahp
from ahp_client import (
    AlreadyExistsError,
    ConflictError,
    InvalidParamsError,
    NotFoundError,
    PermissionDeniedError,
    serve_folder,
)
from ahp_client._file_uris import windows_path
from tests.client.scripts import connected
from tests.client.sessions.support import echo, talking

PNG = b"\x89PNG\r\n\x1a\n rest"


@pytest.fixture
def root(tmp_path):
    if sys.platform == "win32":
        pytest.skip("needs POSIX links and modes")
    root = tmp_path / "served"
    for folder in (root / "sub", tmp_path / "served-not"):
        folder.mkdir(parents=True)
    (root / "a é.txt").write_bytes("é\r\n".encode())
    (root / "sub/b.bin").write_bytes(b"\xff\0")
    (tmp_path / "served-not/secret").write_text("secret")
    links = {
        "inside": "sub/b.bin",
        "out": "../served-not",
        "chain": "sub/../out/secret",
        "dangling": "../served-not/new",
        "loop": "loop",
        "past-loop": "loop/../out",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    return root


@asynccontextmanager
async def served(root, **options):
    async with connected(handlers=serve_folder(root, **options), validate=True) as (host, _):
        yield host.connections[0]


def changes(peer, uri, other):
    return [
        lambda: peer.resource_write(uri=uri, data="x", encoding="utf-8"),
        lambda: peer.resource_mkdir(uri=uri),
        lambda: peer.resource_request(uri=uri, write=True),
        lambda: peer.resource_delete(uri=uri, recursive=True),
        lambda: peer.resource_copy(source=other, destination=uri),
        lambda: peer.resource_move(source=other, destination=uri),
        lambda: peer.resource_move(source=uri, destination=other),
    ]


async def test_it_reads_and_by_default_changes_nothing(root):
    text, binary = (root / "a é.txt").as_uri(), (root / "inside").as_uri()
    async with served(root) as peer:
        read = await peer.resource_read(uri=text)
        assert (read.data, read.encoding, read.content_type) == ("é\r\n", "utf-8", "text/plain")
        assert (await peer.resource_read(uri=text, encoding="base64")).data == "w6kNCg=="
        assert (await peer.resource_read(uri=binary)).data == "/wA="
        found = await peer.resource_resolve(uri=binary)
        assert (found.uri, found.type, found.size) == ((root / "sub/b.bin").as_uri(), "file", 2)
        assert (await peer.resource_resolve(uri=binary, follow_symlinks=False)).type == "symlink"
        entries = (await peer.resource_list(uri=root.as_uri())).entries
        assert {e.name: e.type for e in entries} == {
            "a é.txt": "file",
            "inside": "file",
            "sub": "directory",
        }
        await peer.resource_request(uri=text)
        with pytest.raises(NotFoundError):
            await peer.resource_read(uri=f"{root.as_uri()}/no/such")
        os.mkfifo(root / "pipe")
        with pytest.raises(InvalidParamsError, match="not a file"):
            await peer.resource_read(uri=(root / "pipe").as_uri())
        for change in changes(peer, text, binary):
            with pytest.raises(PermissionDeniedError, match="read-only"):
                await change()


@pytest.mark.parametrize(
    "uri",
    [
        "{root}/../served-not/secret",
        "{root}/%2e%2e%2fserved-not/secret",
        "{root}/no/../../served-not/secret",
        "{root}-not/secret",
        "{root}-not/missing",
        "{root}/out/secret",
        "{root}/out/new",
        "{root}/past-loop/secret",
        "{root}/dangling/below",
        "{root}/a%00",
        "file://elsewhere{path}/inside",
        "other://{path}/inside",
        "file:inside",
    ],
)
async def test_no_path_leads_out(root, uri):
    uri, other = uri.format(root=root.as_uri(), path=root), (root / "a é.txt").as_uri()
    async with served(root, writable=True) as peer:
        for attempt in [
            lambda: peer.resource_read(uri=uri),
            lambda: peer.resource_list(uri=uri),
            lambda: peer.resource_resolve(uri=uri),
            lambda: peer.resource_resolve(uri=uri, follow_symlinks=False),
            lambda: peer.resource_copy(source=uri, destination=other),
            *changes(peer, uri, other),
        ]:
            with pytest.raises(PermissionDeniedError):
                await attempt()
    assert {p.name: p.read_text() for p in (root / "out").iterdir()} == {"secret": "secret"}


async def test_a_link_that_leads_out_is_never_followed(root):
    at = root.as_uri()
    (root / "sub/up").symlink_to(root / "out")
    async with served(root, writable=True) as peer:
        await peer.resource_copy(source=f"{at}/sub", destination=f"{at}/copy")
        for name in ("chain", "dangling", "copy/up/secret"):
            with pytest.raises(PermissionDeniedError):
                await peer.resource_read(uri=f"{at}/{name}")
            with pytest.raises(PermissionDeniedError):
                await peer.resource_write(uri=f"{at}/{name}", data="x", encoding="utf-8")
        await peer.resource_copy(source=f"{at}/inside", destination=f"{at}/chain")
        for name in ("out", "copy"):
            await peer.resource_delete(uri=f"{at}/{name}", recursive=True)
        with pytest.raises(PermissionDeniedError, match="itself"):
            await peer.resource_delete(uri=at, recursive=True)
    outside = root.with_name("served-not")
    assert {p.name: p.read_text() for p in outside.iterdir()} == {"secret": "secret"}


async def test_a_writable_folder(root):
    path = root / "new/deep/f"

    async def write(data, encoding="utf-8", **options):
        await peer.resource_write(uri=path.as_uri(), data=data, encoding=encoding, **options)
        return path.read_text()

    async with served(root, writable=True) as peer:
        with pytest.raises(NotFoundError):
            await write("x")
        await peer.resource_mkdir(uri=path.parent.as_uri())
        assert await write("YWJj", "base64", create_only=True) == "abc"
        path.chmod(0o750)
        etag = (await peer.resource_resolve(uri=path.as_uri())).etag
        assert await write("d", mode="append", if_match=etag) == "abcd"
        assert await write("-", mode="append", position=1) == "abc-d"
        assert await write("+", mode="insert", position=1) == "a+bc-d"
        assert await write("!", position=2) == "a+!"
        for error, options in [
            (AlreadyExistsError, {"create_only": True}),
            (ConflictError, {"if_match": etag}),
            (InvalidParamsError, {"position": 9}),
            (InvalidParamsError, {"encoding": "base64"}),
        ]:
            with pytest.raises(error):
                await write("?", **options)
        new, sub = (root / "new").as_uri(), (root / "sub").as_uri()
        with pytest.raises(AlreadyExistsError):
            await peer.resource_move(source=new, destination=sub, fail_if_exists=True)
        with pytest.raises(InvalidParamsError):
            await peer.resource_move(source=path.as_uri(), destination=new)
        with pytest.raises(InvalidParamsError, match="not empty"):
            await peer.resource_delete(uri=new)
        await peer.resource_delete(uri=f"{sub}/b.bin")
        await peer.resource_move(source=new, destination=sub)
    [moved] = (root / "sub/deep").iterdir()
    assert (moved.read_text(), moved.stat().st_mode & 0o777) == ("a+!", 0o750)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() if path.is_file() else None
        for path in folder.rglob("*")
    }


@pytest.fixture
def project(tmp_path):
    for name in ("note", "other", "docs/deep/page", "src/main"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "empty").mkdir()
    return tmp_path


@pytest.mark.parametrize("command", ["resource_move", "resource_copy"])
@pytest.mark.parametrize(
    ("source", "destination", "error"),
    [
        ("note", "docs", AlreadyExistsError),
        ("note", "empty", AlreadyExistsError),
        ("src", "docs", AlreadyExistsError),
        ("src", "note", AlreadyExistsError),
        ("docs", "docs", InvalidParamsError),
        ("note", "note", InvalidParamsError),
        ("docs", "docs/deep/again", InvalidParamsError),
        ("docs/deep", "docs", InvalidParamsError),
        ("missing", "docs", NotFoundError),
        ("docs", "missing/docs", NotFoundError),
    ],
)
async def test_no_move_or_copy_deletes_a_tree(project, command, source, destination, error):
    before, at = contents(project), project.as_uri()
    async with served(project, writable=True) as peer:
        with pytest.raises(error):
            await getattr(peer, command)(source=f"{at}/{source}", destination=f"{at}/{destination}")
    assert contents(project) == before


@pytest.mark.parametrize("command", ["resource_move", "resource_copy"])
@pytest.mark.parametrize(("source", "destination"), [("note", "other"), ("src", "empty")])
async def test_a_failure_leaves_both_sides(project, monkeypatch, command, source, destination):
    def refuse(*_):
        raise OSError(errno.EXDEV, "another disk")

    before, at = contents(project), project.as_uri()
    monkeypatch.setattr(os, "replace", refuse)
    async with served(project, writable=True) as peer:
        with pytest.raises(InvalidParamsError, match="another disk"):
            await getattr(peer, command)(source=f"{at}/{source}", destination=f"{at}/{destination}")
    assert contents(project) == before


@pytest.mark.parametrize("fail_if_exists", [None, True])
async def test_a_rename_may_change_only_the_case(project, monkeypatch, fail_if_exists):
    def ignoring_case(look):
        def patched(path, **options):
            return look(os.fspath(path).replace("/Docs", "/docs"), **options)

        return patched

    at = project.as_uri()
    async with served(project, writable=True) as peer:
        with monkeypatch.context() as disk:
            for name in ("stat", "lstat"):
                disk.setattr(os, name, ignoring_case(getattr(os, name)))
            for inside in ("Docs", "Docs/deep/again"):
                with pytest.raises(InvalidParamsError):
                    await peer.resource_copy(source=f"{at}/docs", destination=f"{at}/{inside}")
            await peer.resource_move(
                source=f"{at}/docs", destination=f"{at}/Docs", fail_if_exists=fail_if_exists
            )
    assert contents(project)["Docs/deep/page"] == "docs/deep/page"


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/Users/a%20%C3%A9/b.txt", "c:\\Users\\a é\\b.txt"),
        ("file:///c%3a/a/../b", "c:\\b"),
        ("file:///C:/100%2541", "C:\\100%41"),
        ("file://localhost/C:", "C:\\"),
        ("file://server/share/a", "\\\\server\\share\\a"),
        ("file:////server/share/a", None),
        ("file:///c:relative", None),
        ("file:///no/drive", None),
        ("other:///c:/a", None),
    ],
)
def test_windows_uris(uri, path):
    assert windows_path(uri) == path


@pytest.mark.parametrize(
    ("name", "content", "inline_as"),
    [
        ("a.jpg", PNG, "image/png"),
        ("a.txt", b"\xff\xd8\xff\xe0", "image/jpeg"),
        ("a", b"GIF89a..", "image/gif"),
        ("a.png", b"RIFF\n\0\0\0WEBPVP8 ", "image/webp"),
        ("a.webp", b"RIFF\0\0\0\0WAVEfmt ", None),
        ("a.png", b"<html>", None),
        ("a.png", b"", None),
        ("a.svg", b"<svg/>", None),
        ("a.bmp", b"BM......", None),
    ],
)
async def test_only_its_first_bytes_make_a_file_an_image(tmp_path, name, content, inline_as):
    (path := tmp_path / name).write_bytes(content)
    async with talking(echo, {"validate": True}) as (_, session):
        await session.prompt("", attachments=[path])
        [sent] = session.chat.turns[0].message.attachments
    assert sent.content_type == inline_as
    assert sent.label.startswith(name)
    assert not inline_as or sent.label == "a" or sent.label.endswith(inline_as.split("/")[1])
    assert base64.b64decode(sent.data) == content if inline_as else sent.uri == path.as_uri()


async def test_the_host_may_fetch_the_attached_files_and_no_others(root):
    note = ahp.SimpleMessageAttachment(label="note", model_representation="text")
    async with talking(echo) as (host, session):
        with pytest.raises(FileNotFoundError):
            session.prompt("", attachments="missing.txt")
        await session.prompt("", attachments=[str(root / "inside"), root / "sub", note])
        file, folder, same = session.chat.turns[0].message.attachments
        assert (file.label, folder.display_kind, same) == ("inside", "directory", note)
        assert (await host.connections[0].resource_read(uri=file.uri)).data == "/wA="
        with pytest.raises(PermissionDeniedError):
            await host.connections[0].resource_read(uri=(root / "a é.txt").as_uri())
        await session.aclose()
        assert session._client.handlers == {}
