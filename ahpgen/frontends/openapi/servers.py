"""Where an operation is served."""

from ahpgen import ir
from ahpgen.frontends.api_parts import ApiParts, doc_of, texts
from ahpgen.frontends.json_schema.resolve.nodes import Node


def servers_of(owners: list[Node], parts: ApiParts) -> tuple[ir.Server, ...]:
    """Those of the first owner that has any. The last owner is the document."""
    if owners[-1].file.format == "swagger":
        return _swagger_servers(owners)
    for owner in owners:
        if found := tuple(_server(each, parts) for _, each in parts.items(owner, "servers")):
            return found
    return ()


def url_schemes_of(owners: list[Node]) -> tuple[str, ...]:
    """Swagger's `schemes`, of the first owner that has any."""
    if owners[-1].file.format != "swagger":
        return ()
    return next(filter(None, (texts(each, "schemes") for each in owners)), ())


def _server(node: Node, parts: ApiParts) -> ir.Server:
    variables = tuple(
        ir.ServerVariable(
            name=name, default=str(each.raw.get("default", "")), choices=texts(each, "enum")
        )
        for name, _, each in parts.table(node, "variables")
    )
    return ir.Server(url=node.text("url"), variables=variables, span=node.span(), doc=doc_of(node))


def _swagger_servers(owners: list[Node]) -> tuple[ir.Server, ...]:
    """With no host or no scheme, the URL is relative to wherever the document is served."""
    root = owners[-1]
    host = root.text("host")
    base = root.text("basePath")
    if not host:
        return (ir.Server(url=base, span=root.span("basePath")),) if base else ()
    schemes = url_schemes_of(owners)
    urls = [f"{scheme}://{host}{base}" for scheme in schemes] or [f"//{host}{base}"]
    return tuple(ir.Server(url=url, span=root.span("host")) for url in urls)
