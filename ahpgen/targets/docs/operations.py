"""What the reference says of an HTTP operation, and of the API as a whole."""

from collections.abc import Iterator, Sequence

from ahpgen import ir
from ahpgen.backend.markdown import code, table, text
from ahpgen.ir import Location, SecurityKind, Style, Trigger
from ahpgen.targets.docs.descriptions import annotated, describe, field_notes, with_notes
from ahpgen.targets.docs.links import Links
from ahpgen.targets.docs.outline import INDEX, Entry

_USUAL_SERIALIZATIONS = (
    ir.Serialization(style=Style.SIMPLE, explode=False),
    ir.Serialization(style=Style.FORM, explode=True),
)
_SCHEME_KINDS = {
    SecurityKind.OAUTH2: "OAuth 2",
    SecurityKind.OPEN_ID_CONNECT: "OpenID Connect",
    SecurityKind.MUTUAL_TLS: "A client certificate",
    SecurityKind.UNKNOWN: "Unknown",
}


def route(operation: ir.Operation) -> str:
    if operation.trigger is Trigger.WEBHOOK:
        return f"{code(operation.method)} webhook {code(operation.path)}"
    return code(f"{operation.method} {operation.path}")


class OperationWriter:
    def __init__(self, operation: ir.Operation, entry: Entry, links: Links) -> None:
        self._operation = operation
        self._shown = entry.shows
        self._links = links
        self._protocol = links.protocol

    def facts(self) -> Iterator[str]:
        operation = self._operation
        yield route(operation)
        if operation.callback:
            name, owner = operation.callback
            yield f"The callback {code(name)} of {code(owner)}"
        if operation.trigger is not Trigger.PATH:
            yield f"Sent by: {operation.sender}"
        elif all(operation.servers != each.servers for each in self._protocol.apis):
            yield from (f"Server: {code(each.url)}" for each in operation.servers)
        if len(operation.tags) > 1:
            yield f"Tags: {', '.join(map(text, operation.tags))}"

    def blocks(self) -> Iterator[str]:
        operation = self._operation
        yield self._links.prose.blocks(with_notes(operation.doc))
        if operation.security or any(each.security_schemes for each in self._protocol.apis):
            choices = map(self._credentials, operation.security or [()])
            yield f"**Security:** {', or '.join(choices)}"
        if operation.parameters:
            models = (self._name(each.type) for each in operation.parameters)
            yield f"**Parameters:** {', '.join(models)}"
            rows = (row for each in operation.parameters for row in self._parameters(each))
            yield table(("Name", "In", "Type", "Description"), rows)
        if operation.body:
            yield from self._body(operation.body)
        if operation.responses:
            yield "**Responses:**"
            yield table(("Status", "Body", "Headers", "Description"), self._responses())

    def _credentials(self, needed: Sequence[ir.Credential]) -> str:
        shown = []
        for each in needed:
            name = code(each.scheme.name)
            if any(each.scheme in api.security_schemes for api in self._protocol.apis):
                name = f"[{name}]({INDEX}#security)"
            shown.append(f"{name} ({', '.join(map(code, each.scopes))})" if each.scopes else name)
        return " and ".join(shown) or "none"

    def _parameters(self, group: ir.Parameters) -> Iterator[tuple[str, str, str, str]]:
        for each in group.each:
            field = None
            type_ = group.type
            if group.location is not Location.QUERYSTRING:
                field = self._protocol.find_field(group.type, each.name)
                type_ = field.type if field else ir.Primitive.ANY
            notes = [field_notes(field, self._links) if field else "", self._spelling(each, type_)]
            name = code(each.name) if each.required else f"{code(each.name)}?"
            yield name, group.location, self._plainest(type_), " ".join(filter(None, notes))

    def _spelling(self, parameter: ir.Parameter, type_: ir.Type) -> str:
        how = parameter.serialization
        if parameter.media_type:
            return f"Written as {code(parameter.media_type)}."
        is_scalar = self._protocol.kinds(type_).isdisjoint({ir.Kind.ARRAY, ir.Kind.OBJECT})
        if how in _USUAL_SERIALIZATIONS or (is_scalar and how.style in (Style.SIMPLE, Style.FORM)):
            return ""
        return f"Style: {code(how.style)}, {'exploded' if how.explode else 'not exploded'}."

    def _body(self, body: ir.RequestBody) -> Iterator[str]:
        title = "Body" if body.required else "Body (optional)"
        yield f"**{title}:** {'; '.join(self._contents(body.contents))}"
        about = self._links.prose.blocks(body.doc.text)
        yield about
        for type_ in dict.fromkeys(each.type for each in body.contents):
            if isinstance(type_, ir.Ref) and type_.name in self._shown:
                declared = self._protocol.types[type_.name]
                if not isinstance(declared, ir.Alias):
                    own = self._links.prose.blocks(with_notes(annotated(declared)))
                    yield own if own != about else ""
                    yield from describe(declared, self._links)

    def _responses(self) -> Iterator[tuple[str, str, str, str]]:
        for each in self._operation.responses:
            headers = ""
            if each.headers:
                names = ", ".join(code(header.name) for header in each.headers.each)
                headers = f"{self._links.spell(each.headers.type)}: {names}"
            bodies = "<br>".join(self._contents(each.contents))
            yield code(each.status), bodies, headers, self._links.prose.cell(each.doc.text)

    def _contents(self, contents: Sequence[ir.Content]) -> Iterator[str]:
        """Media types that carry the same thing share a line."""
        by_type: dict[str, list[str]] = {}
        for each in contents:
            by_type.setdefault(self._carried(each), []).append(code(each.media_type))
        for carried, media_types in by_type.items():
            yield f"{carried} as {', '.join(media_types)}"

    def _carried(self, content: ir.Content) -> str:
        if content.item_type is None:
            return self._name(content.type)
        notes = [
            f"{code(each.name) if each.name else 'the'} data is {self._links.spell(each.type)}"
            for each in content.event_data
            if each.type
        ]
        if isinstance(content.type, ir.Ref) and content.type.name in self._shown:
            notes.append(f"a whole one is {code(content.type.name)}")
        items = f"a stream of {self._name(content.item_type)}"
        return f"{items} ({'; '.join(notes)})" if notes else items

    def _name(self, type_: ir.Type) -> str:
        """A type that is described right here needs no link, and an alias only its meaning."""
        if not (isinstance(type_, ir.Ref) and type_.name in self._shown):
            return self._links.spell(type_)
        declared = self._protocol.types[type_.name]
        if isinstance(declared, ir.Alias):
            return f"{self._links.spell(declared.type)} ({code(type_.name)})"
        return code(type_.name)

    def _plainest(self, type_: ir.Type) -> str:
        """`string` says more than the name of a shared parameter."""
        resolved = self._protocol.resolve(type_)
        if isinstance(type_, ir.Ref) and isinstance(resolved, ir.Primitive):
            return self._links.to_type(type_.name, self._links.spell(resolved))
        return self._name(type_)


def servers_table(links: Links) -> str:
    rows = []
    for server in dict.fromkeys(each for api in links.protocol.apis for each in api.servers):
        variables = "<br>".join(map(_variable, server.variables))
        rows.append((code(server.url), variables, links.prose.cell(server.doc.text)))
    return table(("URL", "Variables", "Description"), rows)


def _variable(variable: ir.ServerVariable) -> str:
    others = [code(each) for each in variable.choices if each != variable.default]
    return f"{code(variable.name)}: {' or '.join([code(variable.default), *others])}"


def security_table(links: Links) -> str:
    schemes = dict.fromkeys(each for api in links.protocol.apis for each in api.security_schemes)
    rows = ((code(each.name), _scheme(each), links.prose.cell(each.doc.text)) for each in schemes)
    return table(("Scheme", "Kind", "Description"), rows)


def _scheme(scheme: ir.SecurityScheme) -> str:
    if scheme.kind is SecurityKind.API_KEY:
        return f"A key in the {scheme.location or 'request'}, as {code(scheme.parameter or '')}"
    if scheme.kind is SecurityKind.HTTP:
        return f"HTTP {code(scheme.http_scheme or '')}"
    lines = [_SCHEME_KINDS[scheme.kind]]
    if scheme.discovery_url:
        lines.append(code(scheme.discovery_url))
    for flow in scheme.flows:
        urls = filter(None, (flow.authorization_url, flow.token_url))
        lines.append(f"{text(flow.kind)}: {', '.join(map(code, urls))}")
    return "<br>".join(lines)
