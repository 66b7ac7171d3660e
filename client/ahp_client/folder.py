"""Answering a host's resource requests from one folder."""

import asyncio
import base64
import mimetypes
import os
import shutil
import stat
import sys
import threading
import unicodedata
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ahp_types as ahp
from ahp_client._clock import timestamp
from ahp_client._file_uris import path_in
from ahp_client._inbox import Handler
from ahp_client.errors import (
    AlreadyExistsError,
    ConflictError,
    InvalidParamsError,
    NotFoundError,
    PermissionDeniedError,
    RpcError,
)

# In base64, a larger file would not fit in a frame.
_MOST_BYTES = 32 * 2**20
_ERRORS: dict[type[OSError], type[RpcError]] = {
    FileNotFoundError: NotFoundError,
    NotADirectoryError: NotFoundError,
    FileExistsError: AlreadyExistsError,
    PermissionError: PermissionDeniedError,
}


def serve_folder(path: str | os.PathLike[str], *, writable: bool = False) -> dict[str, Handler]:
    """Handlers for the `file:` URIs in a folder: `AhpClient(url, handlers=serve_folder("."))`.

    A path counts as inside only if its real path is, with every symbolic link followed.
    """
    folder = _Folder(Path(path).expanduser(), writable)
    methods: dict[str, Callable[[Any], object]] = {
        "resourceRead": folder.read,
        "resourceList": folder.list,
        "resourceResolve": folder.resolve,
        "resourceRequest": folder.grant,
        "resourceWrite": folder.write,
        "resourceMkdir": folder.make_directory,
        "resourceDelete": folder.delete,
        "resourceCopy": folder.copy,
        "resourceMove": folder.move,
    }
    return {name: partial(folder.run, each) for name, each in methods.items()}


class _Folder:
    def __init__(self, root: Path, writable: bool) -> None:
        self._root = root.resolve(strict=True)
        if not self._root.is_dir():
            raise NotADirectoryError(f"{root} is not a folder")
        self._is_writable = writable
        # One request at a time, or a move could put a link where another has just looked.
        self._lock = threading.Lock()

    async def run(self, method: Callable[[Any], object], params: Any) -> object:
        def alone() -> object:
            with self._lock:
                return method(params)

        try:
            return await asyncio.to_thread(alone)
        except OSError as error:
            kind = _ERRORS.get(type(error), InvalidParamsError)
            raise kind(error.strerror or type(error).__name__) from None

    def read(self, params: ahp.ResourceReadParams) -> ahp.ResourceReadResult:
        path = self._real(params.uri)
        content = _content(path)
        result = partial(ahp.ResourceReadResult, content_type=mimetypes.guess_type(path)[0])
        if params.encoding != ahp.ContentEncoding.BASE64:
            with suppress(UnicodeDecodeError):
                return result(data=content.decode(), encoding=ahp.ContentEncoding.UTF8)
        return result(data=base64.b64encode(content).decode(), encoding=ahp.ContentEncoding.BASE64)

    def list(self, params: ahp.ResourceListParams) -> ahp.ResourceListResult:
        entries = []
        for child in sorted(self._real(params.uri).iterdir()):
            with suppress(PermissionDeniedError):
                is_folder = self._inside(child).is_dir()
                entries.append(
                    ahp.DirectoryEntry(name=child.name, type="directory" if is_folder else "file")
                )
        return ahp.ResourceListResult(entries=entries)

    def resolve(self, params: ahp.ResourceResolveParams) -> ahp.ResourceResolveResult:
        path = self._real(params.uri, follow=params.follow_symlinks is not False)
        status = path.lstat()
        kinds = {stat.S_IFDIR: ahp.ResourceType.DIRECTORY, stat.S_IFLNK: ahp.ResourceType.SYMLINK}
        kind = kinds.get(stat.S_IFMT(status.st_mode), ahp.ResourceType.FILE)
        return ahp.ResourceResolveResult(
            uri=path.as_uri(),
            type=kind,
            size=status.st_size if kind == ahp.ResourceType.FILE else None,
            mtime=timestamp(status.st_mtime),
            etag=_etag(status),
        )

    def grant(self, params: ahp.ResourceRequestParams) -> ahp.ResourceRequestResult:
        (self._to_change if params.write else self._real)(params.uri)
        return ahp.ResourceRequestResult()

    def write(self, params: ahp.ResourceWriteParams) -> ahp.ResourceWriteResult:
        path = self._to_change(params.uri)
        status = path.stat() if path.exists() else None
        if status and params.create_only:
            raise AlreadyExistsError("the file exists")
        if params.if_match is not None and params.if_match != (status and _etag(status)):
            raise ConflictError("the file has changed")
        if status and not stat.S_ISREG(status.st_mode):
            raise InvalidParamsError("it is not a file")
        if status and not os.access(path, os.W_OK):
            raise PermissionDeniedError("the file is read-only")
        keeps_some = params.position or params.mode not in (None, ahp.ResourceWriteMode.TRUNCATE)
        content = _spliced(_content(path) if status and keeps_some else b"", params)

        def fill(draft: Path) -> None:
            draft.touch(stat.S_IMODE(status.st_mode) if status else 0o666)
            draft.write_bytes(content)
            if status:
                shutil.copymode(path, draft)

        _replace(path, fill)
        return ahp.ResourceWriteResult()

    def make_directory(self, params: ahp.ResourceMkdirParams) -> ahp.ResourceMkdirResult:
        self._to_change(params.uri).mkdir(parents=True, exist_ok=True)
        return ahp.ResourceMkdirResult()

    def delete(self, params: ahp.ResourceDeleteParams) -> ahp.ResourceDeleteResult:
        path = self._to_change(params.uri, follow=False)
        if _is_folder(path) and not params.recursive:
            path.rmdir()
        else:
            _remove(path)
        return ahp.ResourceDeleteResult()

    def copy(self, params: ahp.ResourceCopyParams) -> ahp.ResourceCopyResult:
        source = self._real(params.source)
        destination = self._to_change(params.destination, follow=False)
        _check_destination(source, destination, params.fail_if_exists)
        copy = _copy_tree if source.is_dir() else shutil.copy2
        _replace(destination, lambda draft: copy(source, draft))
        return ahp.ResourceCopyResult()

    def move(self, params: ahp.ResourceMoveParams) -> ahp.ResourceMoveResult:
        source = self._to_change(params.source, follow=False)
        destination = self._to_change(params.destination, follow=False)
        if not _is_respelling(source, destination):
            _check_destination(source, destination, params.fail_if_exists)
        source.replace(destination)
        return ahp.ResourceMoveResult()

    def _to_change(self, uri: str, *, follow: bool = True) -> Path:
        if not self._is_writable:
            raise PermissionDeniedError("the folder is served read-only")
        path = self._real(uri, follow=follow)
        if not follow and path == self._root:
            raise PermissionDeniedError("the served folder itself cannot be removed or replaced")
        return path

    def _real(self, uri: str, *, follow: bool = True) -> Path:
        """Without `follow`, a link at the end of the path is itself what is meant."""
        if (path := path_in(uri)) is None:
            raise _outside()
        if path.drive.startswith("\\") and path.drive.lower() != self._root.drive.lower():
            raise _outside()  # Windows would sign in to that server just to look.
        if not follow:
            with suppress(PermissionDeniedError):  # The root's own parent is outside.
                return self._inside(path.parent) / path.name
        return self._inside(path)

    def _inside(self, path: Path) -> Path:
        """The real path, of which the end need not exist yet."""
        for existing in (path, *path.parents):
            try:
                # If not strict, it gives up at a loop or an overlong path and returns links as is.
                real = Path(os.path.realpath(existing, strict=True))
            except (FileNotFoundError, NotADirectoryError):
                if os.path.islink(existing):
                    break
            except (OSError, RecursionError):
                break
            else:
                if real.is_relative_to(self._root):
                    return real / path.relative_to(existing)
                break
        raise _outside()


def _outside() -> PermissionDeniedError:
    """The same whether or not anything is there."""
    return PermissionDeniedError("the path does not lead to a place in the served folder")


def _content(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InvalidParamsError("it is not a file")
    if status.st_size > _MOST_BYTES:
        raise InvalidParamsError(f"the file is larger than {_MOST_BYTES >> 20} MiB")
    return path.read_bytes()


def _spliced(old: bytes, params: ahp.ResourceWriteParams) -> bytes:
    try:
        is_encoded = params.encoding == ahp.ContentEncoding.BASE64
        new = base64.b64decode(params.data, validate=True) if is_encoded else params.data.encode()
    except ValueError:
        raise InvalidParamsError(f"the data is not valid {params.encoding}") from None
    position = params.position or 0
    if not (isinstance(position, int) and 0 <= position <= len(old)):
        raise InvalidParamsError("the position is outside the file")
    if params.mode == ahp.ResourceWriteMode.APPEND:
        position = len(old) - position
    is_cut = params.mode in (None, ahp.ResourceWriteMode.TRUNCATE)
    return old[:position] + new + (b"" if is_cut else old[position:])


def _replace(path: Path, fill: Callable[[Path], object]) -> None:
    """Through a draft beside it, so that a failure leaves what was there."""
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        fill(draft)
        draft.replace(path)
    finally:
        if os.path.lexists(draft):
            _remove(draft)


def _check_destination(source: Path, destination: Path, fail_if_exists: bool | None) -> None:
    """Allow only what one rename can do, so that no tree is deleted and no failure is partial."""
    is_folder = _is_folder(source)
    destination.parent.lstat()
    # By identity, since a disk that ignores case has many paths to one folder.
    if is_folder and any(source.samefile(each) for each in destination.parents):
        raise InvalidParamsError("the destination is inside the source")
    if not os.path.lexists(destination):
        return
    if fail_if_exists:
        raise AlreadyExistsError("the destination exists")
    if source == destination or _is_respelling(source, destination):
        raise InvalidParamsError("the source and the destination are the same")
    if not _is_folder(destination):
        if is_folder:
            raise AlreadyExistsError("the destination is a file, which a folder cannot replace")
    elif any(destination.samefile(each) for each in source.parents):
        raise InvalidParamsError("the source is inside the destination")
    elif not is_folder:
        raise AlreadyExistsError("the destination is a folder, which a file cannot replace")
    elif any(destination.iterdir()):
        raise AlreadyExistsError("the destination is a folder that is not empty; delete it first")


def _copy_tree(source: Path, destination: Path) -> None:
    """Links are copied as links, since following one could bring in what lies outside."""

    def refuse_junctions(folder: str, names: list[str]) -> tuple[()]:
        """`copytree` follows those all the same."""
        if sys.platform == "win32":
            tags = (Path(folder, name).lstat().st_reparse_tag for name in names)
            if stat.IO_REPARSE_TAG_MOUNT_POINT in tags:
                raise PermissionDeniedError("a folder that holds a junction is not copied")
        return ()

    shutil.copytree(source, destination, symlinks=True, ignore=refuse_junctions)


def _is_respelling(source: Path, destination: Path) -> bool:
    """Whether they are two spellings of one name, as `docs` and `Docs` are on some disks."""
    return (
        _folded(source.name) == _folded(destination.name)
        and os.path.lexists(destination)
        and source.parent.samefile(destination.parent)
        and not {source.name, destination.name} <= set(os.listdir(source.parent))
    )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _remove(path: Path) -> None:
    if _is_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink()


def _is_folder(path: Path) -> bool:
    return stat.S_ISDIR(path.lstat().st_mode)


def _etag(status: os.stat_result) -> str:
    return f"{status.st_ino:x}-{status.st_mtime_ns:x}-{status.st_size:x}"
