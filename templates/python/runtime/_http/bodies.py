"""Writing a request's body."""

import base64
import copy
import dataclasses
import email.message
import io
import secrets
from collections.abc import Iterator, Mapping
from typing import IO, Any, NamedTuple, TypeAlias, assert_never
from urllib.parse import quote_plus

from .._api import encode
from .._errors import DecodeError, EncodeError
from .._runtime import WireModel
from .._wire import decode_as, encode_as, write_json
from .description import (
    Anything,
    Binary,
    Content,
    Events,
    Form,
    Json,
    JsonLines,
    Multipart,
    Operation,
    Part,
    Text,
)
from .media_types import best_match, essence, is_json, is_range, record_separator
from .styles import Pairs, header_value, pairs, query_escape, query_of, text_of

RawBody: TypeAlias = str | bytes | IO[bytes]

_BYTES = (bytes, bytearray, memoryview)


class Body(NamedTuple):
    media_type: str
    content: Any = None
    """Bytes, or a file to read them from."""
    parts: list[tuple[str, Any]] | None = None
    """Those of a multipart body, as httpx2 takes its `files`."""


def data_of(type_: str, value: object) -> Any:
    """A value as JSON data. A plain `dict` may stand for a model, if it fits."""
    try:
        return encode_as(type_, value)
    except EncodeError:
        if not isinstance(value, dict | list):
            raise
    data = encode(value)
    try:
        decode_as(type_, data)
    except DecodeError as error:
        raise EncodeError(error) from None
    return data


def write_body(operation: Operation, value: object, media_type: str | None) -> Body:
    """Without a media type, it takes the operation's first that can hold the value."""
    if media_type is not None:
        content = best_match(operation.body, media_type)
        if content is None:
            known = ", ".join(each.media_type for each in operation.body)
            raise ValueError(f"{operation} takes {known}, and not {media_type!r}")
        return _write(content, value, header_value("`content_type`", media_type))
    refusals = []
    for content in operation.body:
        try:
            return _write(content, value, _default_media_type(content))
        except TypeError as error:
            refusals.append(error)
    raise refusals[0]


def _default_media_type(content: Content) -> str:
    if not is_range(content.media_type):
        return content.media_type
    usual = {Json: "application/json", Text: "text/plain"}
    media_type = usual.get(type(content), "application/octet-stream")
    if best_match([content], media_type) or isinstance(content, Json):
        return media_type
    raise TypeError(
        f"pass `content_type` to say which {content.media_type} the body is"
    )


def _write(content: Content, value: Any, media_type: str) -> Body:
    match content:
        case Json():
            return Body(media_type, write_json(data_of(content.type, value)).encode())
        case JsonLines():
            return Body(media_type, b"".join(_records(content, value)))
        case Form():
            data = _fields(data_of(content.type, value))
            return Body(media_type, form_of(data, content.parts).encode())
        case Multipart():
            return Body(media_type, parts=list(_multipart(content, value)))
        case Text() | Binary() | Anything() | Events():
            return _raw(value, media_type)
        case _:
            assert_never(content)


def _raw(value: object, media_type: str) -> Body:
    if isinstance(value, str):
        header = email.message.Message()
        header["Content-Type"] = media_type
        charset = header.get_content_charset()
        if not (charset or value.isascii()) and essence(media_type).startswith("text/"):
            media_type += "; charset=utf-8"
        return Body(media_type, value.encode(charset or "utf-8"))
    if isinstance(value, _BYTES):
        return Body(media_type, bytes(value))
    if hasattr(value, "read") and not isinstance(value, io.TextIOBase):
        return Body(media_type, value)
    raise TypeError(
        f"a body of {media_type} is text, bytes or a file opened in binary mode,"
        f" and not a {type(value).__name__}"
    )


def _records(content: JsonLines, values: Any) -> Iterator[bytes]:
    if isinstance(values, (str, Mapping, *_BYTES)):
        raise TypeError(f"a body of {content.media_type} is an iterable of items")
    lead = record_separator(content.media_type).strip(b"\n")
    for value in values:
        yield lead + write_json(data_of(content.type, value)).encode() + b"\n"


def _fields(data: Any) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise TypeError(f"a form is a model or a dict, not a {type(data).__name__}")
    return data


def form_of(data: dict[str, Any], parts: Mapping[str, Part]) -> str:
    found: Pairs = []
    for name, value in data.items():
        part = parts.get(name, Part())
        if part.style:
            escape = query_escape(part.allow_reserved)
            found += pairs(name, value, part.style, part.explode, escape)
        else:
            texts = (_field_text(each, part) for each in _repeated(value))
            found += ((quote_plus(name), quote_plus(text)) for text in texts)
    return query_of(found)


def _repeated(value: Any) -> list[Any]:
    """Each item of a list is a field of its own, under the list's name."""
    return value if isinstance(value, list) else [value]


def _field_text(data: Any, part: Part) -> str:
    return write_json(data) if is_json(part.media_type or "") else text_of(data)


def _multipart(content: Multipart, value: object) -> Iterator[tuple[str, Any]]:
    files: dict[str, Any] = {}
    data = _fields(data_of(content.type, _without_files(value, files)))
    for name, field in data.items():
        part = content.parts.get(name, Part())
        items = [each for each in _repeated(field) if each is not None]
        found = [files.get(each) if type(each) is str else None for each in items]
        if part.style and items and all(each is None for each in found):
            for key, text in pairs(name, field, part.style, part.explode, str):
                yield key, (None, text.encode())
            continue
        for item, file in zip(items, found, strict=True):
            if file is None and part.is_file and isinstance(item, str):
                file = item.encode()
            if part.is_base64 and isinstance(file, _BYTES):
                yield name, _text_part(base64.b64encode(file).decode(), part)
                continue
            yield name, _text_part(item, part) if file is None else _file(file, part)


def _without_files(body: Any, files: dict[str, Any]) -> Any:
    """A copy that the codecs can write: each file is replaced by its key in `files`."""

    def replaced(value: Any) -> Any:
        if isinstance(value, list):
            return [key_of(each) for each in value]
        return key_of(value)

    def key_of(value: Any) -> Any:
        if not _is_file(value):
            return value
        key = secrets.token_hex()
        files[key] = value
        return key

    if isinstance(body, dict):
        return {name: replaced(value) for name, value in body.items()}
    if isinstance(body, WireModel):
        body = copy.copy(body)
        for name in (each.name for each in dataclasses.fields(body) if each.init):
            setattr(body, name, replaced(getattr(body, name)))
    return body


def _is_file(value: object) -> bool:
    if isinstance(value, tuple):
        return len(value) in (2, 3) and _is_file(value[1])
    return isinstance(value, _BYTES) or callable(getattr(value, "read", None))


def _file(file: Any, part: Part) -> tuple[Any, ...]:
    """The name, the content and the media type. httpx2 guesses a missing one from the name."""
    if not isinstance(file, tuple):
        path = getattr(file, "name", None)
        name = path.replace("\\", "/").rpartition("/")[2] if type(path) is str else ""
        file = (name or "upload", file)
    name, content, *stated = file
    if isinstance(content, _BYTES):
        content = bytes(content)
    return name, content, stated[0] if stated else _only_media_type(part)


def _text_part(data: Any, part: Part) -> tuple[Any, ...]:
    media_type = _only_media_type(part)
    if media_type is None and isinstance(data, list | dict):
        media_type = "application/json"
    return None, _field_text(data, part).encode(), media_type


def _only_media_type(part: Part) -> str | None:
    stated = part.media_type
    return stated if stated and "," not in stated and not is_range(stated) else None
