"""Hands each API document to the reader of its format."""

from collections.abc import Sequence

from ahpgen.frontends.api_parts import ApiParts, read_info
from ahpgen.frontends.json_schema.resolve.catalog import Catalog
from ahpgen.frontends.json_schema.resolve.nodes import Node, SchemaFile
from ahpgen.frontends.openapi.operations import read_openapi
from ahpgen.frontends.openrpc import read_openrpc
from ahpgen.frontends.x_method import read_marked_methods
from ahpgen.ir import Api

_UNREAD = (("channels",), ("operations",), ("components", "messages"), ("components", "channels"))


def read_api_parts(files: Sequence[SchemaFile], catalog: Catalog) -> list[Api]:
    """Add the operations and methods of the sources, and the types that they carry."""
    apis = []
    parts = ApiParts(catalog)
    marked = [node for node in catalog.entries if "x-method" in node.raw]
    with catalog.adding():
        for file in files:
            if file.format in ("openapi", "swagger"):
                apis.append(read_openapi(file.root, parts))
            elif file.format == "openrpc":
                read_openrpc(file.root, parts)
                apis.append(read_info(file.root))
            elif file.format:
                _warn_of_unread_parts(file.root, catalog)
                apis.append(read_info(file.root))
        read_marked_methods(marked, parts)
    return apis


def _warn_of_unread_parts(root: Node, catalog: Catalog) -> None:
    unread = [
        path
        for path in _UNREAD
        if (root.child(path[0]) if path[1:] and path[0] in root.raw else root).raw.get(path[-1])
    ]
    if unread:
        catalog.report.warning(
            f"AsyncAPI's {', '.join('`' + '.'.join(path) + '`' for path in unread)} are not read",
            root.span(*unread[0], key=True),
            "Only `components.schemas` become types. `diff` says when the rest changes.",
        )
