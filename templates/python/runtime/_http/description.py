"""An API as data: its operations, their parameters and bodies, and its security schemes.

Each `type` is an expression for the codecs, which load a model only when a value needs it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias

Style: TypeAlias = Literal[
    "simple",
    "matrix",
    "label",
    "form",
    "spaceDelimited",
    "pipeDelimited",
    "tabDelimited",
    "deepObject",
    "cookie",
]


@dataclass(frozen=True)
class Part:
    """How one field of a form is written: in a style, or else as a media type."""

    style: Style | None = None
    explode: bool = False
    allow_reserved: bool = False
    media_type: str | None = None
    is_file: bool = False
    is_base64: bool = False


@dataclass(frozen=True)
class Json:
    type: str
    media_type: str = "application/json"


@dataclass(frozen=True)
class Text:
    media_type: str = "text/plain"


@dataclass(frozen=True)
class Binary:
    media_type: str = "application/octet-stream"


@dataclass(frozen=True)
class Anything:
    """A response that is read as whatever its own `Content-Type` says."""

    media_type: str = "*/*"


@dataclass(frozen=True)
class Form:
    type: str
    media_type: str = "application/x-www-form-urlencoded"
    parts: Mapping[str, Part] = field(default_factory=dict)


@dataclass(frozen=True)
class Multipart:
    type: str
    media_type: str = "multipart/form-data"
    parts: Mapping[str, Part] = field(default_factory=dict)


@dataclass(frozen=True)
class JsonLines:
    """A sequence of values of `type`, as JSON Lines or as RFC 7464 frames them."""

    type: Any
    media_type: str = "application/jsonl"


@dataclass(frozen=True)
class Events:
    """Server-sent events. With neither `event` nor `data`, each is read as an `Event`."""

    media_type: str = "text/event-stream"
    event: str | None = None
    """The type of a whole event, as an object of its fields."""
    data: str | None = None
    """The type of the JSON in each event, where only that is described."""
    by_name: Mapping[str | None, str | None] = field(default_factory=dict)
    """The type of an `Event`'s data by its name, or `None` for text. The key `None` is any name."""


Content: TypeAlias = (
    Json | Text | Binary | Anything | Form | Multipart | JsonLines | Events
)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str = "string"
    _: KW_ONLY
    required: bool = False
    style: Style = "simple"
    explode: bool = False
    allow_reserved: bool = False
    as_json: bool = False


@dataclass(frozen=True, kw_only=True)
class Path(Parameter):
    required: bool = True


@dataclass(frozen=True, kw_only=True)
class Query(Parameter):
    style: Style = "form"
    explode: bool = True


class QueryString(Query):
    """One value that is the whole query: JSON, a form or text."""


class Header(Parameter):
    pass


@dataclass(frozen=True, kw_only=True)
class Cookie(Parameter):
    style: Style = "form"
    explode: bool = True


@dataclass(frozen=True)
class HeaderModel:
    """The model of a response's headers."""

    type: str
    headers: Sequence[Header]


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    parameters: Sequence[Parameter] = ()
    _: KW_ONLY
    body: Sequence[Content] = ()
    body_required: bool = False
    responses: Mapping[str, Sequence[Content]] = field(default_factory=dict)
    """By status. The first content of each is the one that is asked for."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The name of the model of each status's headers."""
    security: Sequence[Collection[str]] | None = None
    """Sets of schemes, any of which will do. `None` is the service's."""
    server: str | None = None
    """`None` is the service's."""

    def __str__(self) -> str:
        return f"{self.method} {self.path}"


@dataclass(frozen=True)
class ApiKey:
    location: Literal["header", "query", "cookie"]
    name: str


@dataclass(frozen=True)
class HttpAuth:
    """The `Authorization` header. OAuth 2 and OpenID Connect use it with `bearer`."""

    scheme: str


@dataclass(frozen=True, kw_only=True)
class Service:
    server: str = ""
    """It is empty or relative if the document does not say where it is served."""
    schemes: Mapping[str, ApiKey | HttpAuth] = field(default_factory=dict)
    security: Sequence[Collection[str]] = ()
    header_models: Mapping[str, HeaderModel] = field(default_factory=dict)
