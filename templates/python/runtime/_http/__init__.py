"""The HTTP client's runtime. The modules under `http` describe operations with it."""

from importlib.util import find_spec

if find_spec("httpx2") is None:
    raise ModuleNotFoundError(
        "the HTTP client needs httpx2: install this package with its `http` extra",
        name="httpx2",
    )

from .bodies import RawBody
from .clients import AsyncClient, AsyncOperations, Client, Operations
from .credentials import Secret
from .description import (
    Anything,
    ApiKey,
    Binary,
    Cookie,
    Events,
    Form,
    Header,
    HeaderModel,
    HttpAuth,
    Json,
    JsonLines,
    Multipart,
    Operation,
    Part,
    Path,
    Query,
    QueryString,
    Service,
    Text,
)
from .headers import read_headers
from .results import ApiError, Event, InvalidResponseError, Response
from .streams import AsyncStream, Stream

__all__ = [
    "Anything",
    "ApiError",
    "ApiKey",
    "AsyncClient",
    "AsyncOperations",
    "AsyncStream",
    "Binary",
    "Client",
    "Cookie",
    "Event",
    "Events",
    "Form",
    "Header",
    "HeaderModel",
    "HttpAuth",
    "InvalidResponseError",
    "Json",
    "JsonLines",
    "Multipart",
    "Operation",
    "Operations",
    "Part",
    "Path",
    "Query",
    "QueryString",
    "RawBody",
    "Response",
    "Secret",
    "Service",
    "Stream",
    "Text",
    "read_headers",
]
