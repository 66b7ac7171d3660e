"""A document's security schemes, and those that an operation asks for."""

from ahpgen import ir
from ahpgen.frontends.api_parts import ApiParts, doc_of, texts
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import SecurityKind

_SWAGGER_FLOWS = {"application": "clientCredentials", "accessCode": "authorizationCode"}


class Security:
    def __init__(self, root: Node, parts: ApiParts) -> None:
        self._root = root
        self._parts = parts
        if root.file.format == "swagger":
            declared = parts.table(root, "securityDefinitions")
        else:
            declared = parts.table(parts.part(root, "components"), "securitySchemes")
        self.schemes = {name: self._scheme(name, node) for name, _, node in declared}

    def of(self, operation: Node) -> tuple[tuple[ir.Credential, ...], ...]:
        """An operation's own list replaces the document's, even when it is empty."""
        owner = operation if operation.raw.get("security") is not None else self._root
        return tuple(
            tuple(self._credential(choice, name) for name in choice.raw)
            for _, choice in self._parts.items(owner, "security")
        )

    def _credential(self, choice: Node, name: str) -> ir.Credential:
        scheme = self.schemes.get(name)
        if scheme is None:
            span = choice.span(name, key=True)
            message = f"the security scheme `{name}` is not declared"
            hint = "Declare it beside the document's other schemes, or correct its name."
            self._parts.catalog.report.warning(message, span, hint, kind="undeclared scheme")
            scheme = ir.SecurityScheme(name=name, kind=SecurityKind.UNKNOWN, span=span)
        return ir.Credential(scheme, texts(choice, name))

    def _scheme(self, name: str, node: Node) -> ir.SecurityScheme:
        written = node.text("type")
        http_scheme = node.text("scheme").lower()
        if written == "basic":
            written = "http"
            http_scheme = "basic"
        kind = SecurityKind(written) if written in tuple(SecurityKind) else SecurityKind.UNKNOWN
        location = node.text("in") if kind is SecurityKind.API_KEY else ""
        return ir.SecurityScheme(
            name=name,
            kind=kind,
            location=ir.Location(location) if location in tuple(ir.Location) else None,
            parameter=node.text("name") if kind is SecurityKind.API_KEY else None,
            http_scheme=http_scheme if kind is SecurityKind.HTTP else None,
            flows=self._flows(node),
            discovery_url=node.text("openIdConnectUrl") or node.text("oauth2MetadataUrl") or None,
            span=node.span(),
            doc=doc_of(node),
        )

    def _flows(self, scheme: Node) -> tuple[ir.OAuthFlow, ...]:
        if kind := scheme.text("flow"):
            return (_flow(_SWAGGER_FLOWS.get(kind, kind), scheme),)
        return tuple(_flow(kind, each) for kind, _, each in self._parts.table(scheme, "flows"))


def _flow(kind: str, node: Node) -> ir.OAuthFlow:
    return ir.OAuthFlow(
        kind=kind,
        authorization_url=node.text("authorizationUrl")
        or node.text("deviceAuthorizationUrl")
        or None,
        token_url=node.text("tokenUrl") or None,
        refresh_url=node.text("refreshUrl") or None,
        scopes=texts(node, "scopes"),
    )
