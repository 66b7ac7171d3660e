"""Files that go with a prompt."""

import base64
import os
import re
from collections.abc import Iterable
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Any, TypeAlias

import ahp_types as ahp
from ahp_client._file_uris import path_in
from ahp_client._inbox import Handler
from ahp_client.errors import PermissionDeniedError
from ahp_client.folder import serve_folder

Attachment: TypeAlias = str | os.PathLike[str] | ahp.MessageAttachment

# The formats that models take. A file's name proves nothing, and a wrong type fails the turn.
_IMAGE_SIGNATURES = {
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
# An inline image is in every snapshot of its chat, and a snapshot has to fit in one frame.
_MOST_INLINE_BYTES = 16 * 2**20


class Attachments:
    """Makes attachments, and lets a host on another machine fetch those files and no others."""

    def __init__(self, handlers: dict[str, Handler]) -> None:
        self._handlers = handlers
        self._files: set[Path] = set()
        self._installed: list[_Reader] = []

    def read(self, given: Iterable[Attachment] | Attachment) -> list[ahp.MessageAttachment]:
        several = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        attachments = []
        files = set()
        for each in several:
            if not isinstance(each, ahp.WireModel | ahp.UnknownVariant):
                path = Path(each).expanduser()
                real = path.resolve()
                each = _attachment(path.name or real.name, real)
                if isinstance(each, ahp.MessageResourceAttachment) and real.is_file():
                    files.add(real)
            attachments.append(each)
        self._files |= files
        if self._files and not self._installed:
            for method in ("resourceRead", "resourceResolve"):
                reader = _Reader(method, self._files, self._handlers.get(method))
                self._handlers[method] = reader
                self._installed.append(reader)
        return attachments

    def close(self) -> None:
        self._files.clear()
        for reader in self._installed:
            # One that another session has wrapped stays until that session closes too.
            while isinstance(top := self._handlers.get(reader.method), _Reader) and not top.files:
                del self._handlers[reader.method]
                if top.otherwise:
                    self._handlers[reader.method] = top.otherwise


class _Reader:
    """The handler of one method for some files, in front of the application's own."""

    def __init__(self, method: str, files: set[Path], otherwise: Handler | None) -> None:
        self.method = method
        self.files = files
        self.otherwise = otherwise

    async def __call__(self, params: Any) -> Any:
        if (path := path_in(params.uri)) in self.files and not path.is_symlink():
            return await serve_folder(path.parent)[self.method](params)
        if self.otherwise:
            return await self.otherwise(params)
        raise PermissionDeniedError("this client serves only the files that it attached")


def _attachment(label: str, path: Path) -> ahp.MessageAttachment:
    status = path.stat()
    if S_ISDIR(status.st_mode):
        return ahp.MessageResourceAttachment(
            label=label, uri=path.as_uri(), display_kind="directory"
        )
    if not S_ISREG(status.st_mode):
        raise ValueError(f"cannot attach {path}: it is neither a file nor a folder")
    with path.open("rb") as file:
        start = file.read(12)
        for content_type, signature in _IMAGE_SIGNATURES.items():
            if signature.match(start) and status.st_size <= _MOST_INLINE_BYTES:
                data = base64.b64encode(start + file.read()).decode()
                # VS Code's host saves it under its label, and then goes by the extension.
                suffix = Path(label).suffix.lower()
                kind = content_type.removeprefix("image/")
                if suffix and suffix.replace("jpg", "jpeg") != f".{kind}":
                    label = f"{label}.{kind}"
                return ahp.MessageEmbeddedResourceAttachment(
                    label=label, data=data, content_type=content_type, display_kind="image"
                )
    return ahp.MessageResourceAttachment(
        label=label, uri=path.as_uri(), size_hint=status.st_size, display_kind="document"
    )
