"""HTTP operations, the same for Swagger 2.0 and for OpenAPI 3.0, 3.1 and 3.2."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ahpgen.diagnostics import Span
from ahpgen.ir.declarations import Named
from ahpgen.ir.docs import NO_DOC, Doc
from ahpgen.ir.rpc import Peer
from ahpgen.ir.types import Type


class Location(StrEnum):
    PATH = "path"
    QUERY = "query"
    QUERYSTRING = "querystring"
    """One value is the whole query."""
    HEADER = "header"
    COOKIE = "cookie"


class Style(StrEnum):
    """How a list or an object is spelled. Swagger's `collectionFormat` is read as one of these."""

    SIMPLE = "simple"
    MATRIX = "matrix"
    LABEL = "label"
    FORM = "form"
    SPACE_DELIMITED = "spaceDelimited"
    PIPE_DELIMITED = "pipeDelimited"
    TAB_DELIMITED = "tabDelimited"
    """Only Swagger has it."""
    DEEP_OBJECT = "deepObject"
    COOKIE = "cookie"


@dataclass(frozen=True, slots=True, kw_only=True)
class Serialization:
    """The specification's defaults are filled in."""

    style: Style
    explode: bool
    allow_reserved: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameter:
    """A parameter of a request, or a header of a response."""

    name: str
    location: Location
    required: bool
    serialization: Serialization
    media_type: str | None = None
    """If it has one, the value is written as that, and `serialization` does not apply."""
    ignored: bool = False
    """The specification gives it no effect, as with a header called `Accept`."""
    span: Span = field(compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameters:
    """All those in one location."""

    location: Location
    each: tuple[Parameter, ...]
    type: Type
    """An object with a field for each, which has its type, description and constraints.

    For `querystring`, it is the one value's own type.
    """
    span: Span = field(compare=False)

    @property
    def required(self) -> bool:
        return any(parameter.required for parameter in self.each)


@dataclass(frozen=True, slots=True, kw_only=True)
class Encoding:
    """How one field of a form or of a multipart body is written, where the source says."""

    name: str
    media_type: str | None = None
    serialization: Serialization | None = None


@dataclass(frozen=True, slots=True)
class EventData:
    """What the `data` of some server-sent events holds."""

    name: str | None
    """Their `event`. `None` stands for any other."""
    type: Type | None
    """That of the JSON in it, or `None` if it is plain text."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    """A body in one media type."""

    media_type: str
    """As the source wrote it. It may have parameters, or be a range such as `image/*`."""
    type: Type
    item_type: Type | None = None
    """That of each item of a stream, such as server-sent events."""
    event_data: tuple[EventData, ...] = ()
    """Empty unless some of its events hold JSON."""
    encodings: tuple[Encoding, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class RequestBody:
    contents: tuple[Content, ...]
    """JSON comes first."""
    required: bool
    span: Span = field(compare=False)
    doc: Doc = NO_DOC


@dataclass(frozen=True, slots=True, kw_only=True)
class Response:
    status: str
    """A code such as `200`, a range such as `2XX`, or `default`."""
    contents: tuple[Content, ...]
    headers: Parameters | None = None
    span: Span = field(compare=False)
    doc: Doc = NO_DOC


@dataclass(frozen=True, slots=True, kw_only=True)
class ServerVariable:
    name: str
    default: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Server:
    url: str
    """It may be relative, and has each of `variables` in braces."""
    variables: tuple[ServerVariable, ...] = ()
    span: Span = field(compare=False)
    doc: Doc = NO_DOC


class SecurityKind(StrEnum):
    API_KEY = "apiKey"
    HTTP = "http"
    OAUTH2 = "oauth2"
    OPEN_ID_CONNECT = "openIdConnect"
    MUTUAL_TLS = "mutualTLS"
    UNKNOWN = "unknown"
    """The document does not declare the scheme, or gives it another type."""


@dataclass(frozen=True, slots=True, kw_only=True)
class OAuthFlow:
    kind: str
    """As OpenAPI 3 calls it, such as `authorizationCode`."""
    authorization_url: str | None = None
    token_url: str | None = None
    refresh_url: str | None = None
    scopes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SecurityScheme:
    name: str
    kind: SecurityKind
    location: Location | None = None
    parameter: str | None = None
    """The name that an API key has in its `location`."""
    http_scheme: str | None = None
    """In lower case, such as `basic` or `bearer`."""
    flows: tuple[OAuthFlow, ...] = ()
    discovery_url: str | None = None
    span: Span = field(compare=False)
    doc: Doc = NO_DOC


@dataclass(frozen=True, slots=True)
class Credential:
    scheme: SecurityScheme
    scopes: tuple[str, ...] = ()


class Trigger(StrEnum):
    """Where a document declares an operation."""

    PATH = "path"
    WEBHOOK = "webhook"
    CALLBACK = "callback"


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation(Named):
    """Its `name` is the `operationId`, or else made from its method and path. It is no type's."""

    method: str
    """Such as `GET`."""
    path: str
    """A template such as `/pets/{id}`, a webhook's name, or the expression of a callback's URL."""
    sender: Peer
    trigger: Trigger = Trigger.PATH
    callback: tuple[str, str] | None = None
    """A callback's name, and the `title` of the operation that declares it."""
    tags: tuple[str, ...] = ()
    servers: tuple[Server, ...] = ()
    """Its own, or else those of its path or of the document."""
    url_schemes: tuple[str, ...] = ()
    """Swagger's `schemes`. Without a `host`, no server's URL can hold them."""
    security: tuple[tuple[Credential, ...], ...] = ()
    """A request must have all of one of these. An empty one makes the others optional."""
    parameters: tuple[Parameters, ...] = ()
    body: RequestBody | None = None
    responses: tuple[Response, ...] = ()

    @property
    def title(self) -> str:
        """How messages name it, such as `GET /pets/{id}` or `POST webhook newPet`."""
        if self.callback:
            name, owner = self.callback
            return f"{self.method} {self.path} (callback {name} of {owner})"
        if self.trigger is Trigger.WEBHOOK:
            return f"{self.method} webhook {self.path}"
        return f"{self.method} {self.path}"

    @property
    def types(self) -> list[Type]:
        """All that it carries, in either direction."""
        found: list[Type | None] = [group.type for group in self.parameters]
        found += _carried(self.body.contents if self.body else ())
        for response in self.responses:
            found += _carried(response.contents)
            found.append(response.headers.type if response.headers else None)
        return [each for each in found if each]

    def map_types(self, change: Callable[[Type], Type]) -> Operation:
        """The same operation, with another type in the place of each that it carries."""

        def group(each: Parameters) -> Parameters:
            return replace(each, type=change(each.type))

        def content(each: Content) -> Content:
            return replace(
                each,
                type=change(each.type),
                item_type=each.item_type and change(each.item_type),
                event_data=tuple(
                    EventData(it.name, it.type and change(it.type)) for it in each.event_data
                ),
            )

        def response(each: Response) -> Response:
            contents = tuple(map(content, each.contents))
            return replace(each, contents=contents, headers=each.headers and group(each.headers))

        parameters = tuple(map(group, self.parameters))
        body = self.body and replace(self.body, contents=tuple(map(content, self.body.contents)))
        responses = tuple(map(response, self.responses))
        return replace(self, parameters=parameters, body=body, responses=responses)


def _carried(contents: Iterable[Content]) -> Iterator[Type | None]:
    for each in contents:
        yield from (each.type, each.item_type, *(data.type for data in each.event_data))


@dataclass(frozen=True, slots=True, kw_only=True)
class Tag:
    name: str
    doc: Doc = NO_DOC


@dataclass(frozen=True, slots=True, kw_only=True)
class Api:
    """What an OpenAPI, OpenRPC or AsyncAPI document says of itself."""

    title: str
    version: str | None
    servers: tuple[Server, ...] = ()
    security_schemes: tuple[SecurityScheme, ...] = ()
    tags: tuple[Tag, ...] = ()
    span: Span = field(compare=False)
    """The place of its version."""
    doc: Doc = NO_DOC
