"""The view of what all operations share: the server, the security schemes, and header models."""

from collections import Counter
from collections.abc import Sequence

from ahpgen import ir
from ahpgen.backend.python.syntax import literal
from ahpgen.ir import SecurityKind
from ahpgen.targets.python.http.parameters import parameter_source, typed_parameters
from ahpgen.targets.python.http.source import construct, list_of
from ahpgen.targets.python.names import Names

_Choices = tuple[tuple[str, ...], ...]
_ASSUMED_SCHEMES = {"bearerAuth": "bearer", "basicAuth": "basic"}
"""For a document that says nothing of security, as GitHub's does. Every operation takes them."""


class Service:
    def __init__(self, operations: Sequence[ir.Operation], names: Names) -> None:
        apis = names.protocol.apis
        servers = [*(each.servers for each in apis), *(each.servers for each in operations)]
        self.server = next(filter(None, map(server_url, servers)), "")
        declared = [each for api in apis for each in api.security_schemes]
        self._is_assumed = not declared
        sources = {each.name: _scheme(each) for each in declared}
        if self._is_assumed:
            sources = {n: construct("HttpAuth", literal(it)) for n, it in _ASSUMED_SCHEMES.items()}
        self.schemes = {name: source for name, source in sources.items() if source}
        [(self._security, _)] = Counter(map(self._choices, operations)).most_common(1)
        self.security = _choices_source(self._security)
        self.header_models = {
            name: _header_model(response.headers, names)
            for each in operations
            for response in each.responses
            if response.headers and (name := header_model_name(response.headers, names))
        }

    def server_of(self, operation: ir.Operation) -> str | None:
        """As source text, if it is not the service's."""
        own = server_url(operation.servers)
        return literal(own) if own and own != self.server else None

    def security_of(self, operation: ir.Operation) -> str | None:
        """As source text, if it is not the service's."""
        own = self._choices(operation)
        return None if own == self._security else _choices_source(own)

    def _choices(self, operation: ir.Operation) -> _Choices:
        if self._is_assumed:
            return tuple((name,) for name in _ASSUMED_SCHEMES)
        # A client certificate belongs to the connection, which the user sets up.
        choices = (
            tuple(it.scheme.name for it in each if it.scheme.kind is not SecurityKind.MUTUAL_TLS)
            for each in operation.security
        )
        return tuple(dict.fromkeys(filter(None, choices)))


def server_url(servers: Sequence[ir.Server]) -> str:
    """The first, with its variables' defaults. Where it is offered with TLS too, it has that."""
    urls = []
    for server in servers:
        url = server.url
        for variable in server.variables:
            url = url.replace(f"{{{variable.name}}}", variable.default)
        urls.append(f"https:{url}" if url.startswith("//") else url)
    if not urls or "{" in urls[0]:
        return ""
    secure = urls[0].replace("http://", "https://", 1)
    return secure if secure in urls else urls[0]


def header_model_name(headers: ir.Parameters, names: Names) -> str | None:
    struct = names.protocol.declaration(headers.type)
    return names.types[struct.name] if isinstance(struct, ir.Struct) else None


def _header_model(headers: ir.Parameters, names: Names) -> str:
    each = (parameter_source(it, names) for it in typed_parameters(headers, names.protocol))
    return construct("HeaderModel", literal(names.expression(headers.type)), list_of(each))


def _choices_source(choices: _Choices) -> str:
    return list_of(list_of(map(literal, each)) for each in choices) or "[]"


def _scheme(scheme: ir.SecurityScheme) -> str | None:
    """`None` for one that has no value to send."""
    places = (ir.Location.HEADER, ir.Location.QUERY, ir.Location.COOKIE)
    if scheme.kind is SecurityKind.API_KEY and scheme.parameter and scheme.location in places:
        return construct("ApiKey", literal(str(scheme.location)), literal(scheme.parameter))
    if scheme.kind is SecurityKind.HTTP:
        return construct("HttpAuth", literal(scheme.http_scheme or "bearer"))
    if scheme.kind in (SecurityKind.OAUTH2, SecurityKind.OPEN_ID_CONNECT):
        return construct("HttpAuth", literal("bearer"))
    return None
