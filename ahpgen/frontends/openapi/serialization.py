"""How a parameter or a form's field is spelled, with the specification's defaults filled in."""

from collections.abc import Iterator

from ahpgen import ir
from ahpgen.frontends.api_parts import ApiParts
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.ir import Location, Style

_SIMPLE_BY_DEFAULT = (Location.PATH, Location.HEADER)
_STYLES = tuple(Style)
_COLLECTION_FORMATS = {
    "ssv": Style.SPACE_DELIMITED,
    "tsv": Style.TAB_DELIMITED,
    "pipes": Style.PIPE_DELIMITED,
}


def serialization(node: Node, location: Location, parts: ApiParts) -> ir.Serialization:
    style = Style.SIMPLE if location in _SIMPLE_BY_DEFAULT else Style.FORM
    if node.file.format == "swagger":
        written = node.text("collectionFormat") or "csv"
        if written not in (*_COLLECTION_FORMATS, "csv", "multi"):
            parts.skip(node.child("collectionFormat"), "has a value that Swagger does not define")
        style = _COLLECTION_FORMATS.get(written, style)
        return ir.Serialization(style=style, explode=written == "multi")
    if node.raw.get("style") in _STYLES:
        style = Style(node.text("style"))
    elif "style" in node.raw:
        parts.skip(node.child("style"), "has a value that OpenAPI does not define")
    explode = node.raw.get("explode")
    return ir.Serialization(
        style=style,
        explode=explode if isinstance(explode, bool) else style in (Style.FORM, Style.COOKIE),
        allow_reserved=node.raw.get("allowReserved") is True,
    )


def parameter(name: str, node: Node, location: Location, parts: ApiParts) -> ir.Parameter:
    return ir.Parameter(
        name=name,
        location=location,
        required=is_required(node),
        serialization=serialization(node, location, parts),
        media_type=next((media for media, _, _ in parts.table(node, "content")), None),
        ignored=location is Location.HEADER and _is_reserved_header(name, node),
        span=node.span(),
    )


def _is_reserved_header(name: str, node: Node) -> bool:
    """Swagger has no scheme for a bearer token, so its documents list that as a parameter."""
    if name.lower() == "authorization":
        return node.file.format != "swagger"
    return name.lower() in ("accept", "content-type")


def is_required(node: Node) -> bool:
    return node.raw.get("required") is True or node.raw.get("in") == "path"


def encodings(media: Node, parts: ApiParts) -> Iterator[ir.Encoding]:
    for name, _, node in parts.table(media, "encoding"):
        has_style = not {"style", "explode", "allowReserved"}.isdisjoint(node.raw)
        yield ir.Encoding(
            name=name,
            media_type=node.text("contentType") or None,
            serialization=serialization(node, Location.QUERY, parts) if has_style else None,
        )
