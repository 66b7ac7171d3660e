"""The types that a document gets beside its schemas: for operations, methods and subtypes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ahpgen.draft import AnyOf, Definition, Link, Object, Shape, TagRule
from ahpgen.frontends.json_schema.api_parts import ApiParts
from ahpgen.frontends.json_schema.catalog import Catalog, is_declared
from ahpgen.frontends.json_schema.nodes import Node, SchemaFile
from ahpgen.frontends.json_schema.openapi import read_openapi
from ahpgen.frontends.json_schema.repeats import relink
from ahpgen.frontends.json_schema.rpc import read_marked_methods, read_openrpc
from ahpgen.ir import Doc, Primitive
from ahpgen.naming import Scope, pascal_case

_UNREAD = (("channels",), ("operations",), ("components", "messages"), ("components", "channels"))


def read_api_parts(files: Sequence[SchemaFile], catalog: Catalog) -> None:
    parts = ApiParts(catalog)
    marked = [node for node in catalog.entries if "x-method" in node.raw]
    with catalog.adding():
        for file in files:
            if file.format in ("openapi", "swagger"):
                read_openapi(file.root, parts)
            elif file.format == "openrpc":
                read_openrpc(file.root, parts)
            elif file.format:
                _warn_of_unread_parts(file.root, catalog)
        read_marked_methods(marked, parts)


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
            "Only `components.schemas` become types, and `diff` compares only those.",
        )


def add_families(
    defined: dict[Node, Definition], families: dict[Node, dict[Node, TagRule]]
) -> tuple[dict[str, str], list[Definition]]:
    """A union of each base and its subtypes, and by the key of each base that of its union."""
    unions = {}
    for base, rules in families.items():
        own = defined[base]
        if not isinstance(own.shape, Object):
            continue
        [key] = {rule.key for rule in rules.values()}
        taken = tuple(value for rule in rules.values() for value in rule.values)
        members = [Link(defined[subtype].key, (rule,)) for subtype, rule in rules.items()]
        unions[own.key] = replace(
            own,
            key=f"{own.key} or a subtype",
            name=f"Any{pascal_case(own.name)}",
            shape=AnyOf((*members, Link(own.key, (TagRule(key, taken, excludes=True),)))),
            doc=Doc(f"The subtype of `{own.name}` that `{key}` names, or else the base itself."),
            constraints=(),
        )
    return {key: union.key for key, union in unions.items()}, list(unions.values())


def widen_uses(node: Node | None, definition: Definition, unions: dict[str, str]) -> Definition:
    """Where a base is used, a subtype may stand. One that adds nothing still extends the base."""
    if (
        node
        and is_declared(node)
        and "allOf" in node.keywords
        and isinstance(definition.shape, Link)
    ):
        return definition
    shape = relink(definition.shape, lambda it: it if it.tags else Link(unions.get(it.key, it.key)))
    return replace(definition, shape=shape)


def yield_names(definitions: list[Definition], added: set[str]) -> list[Definition]:
    """Rename each added type whose name a schema has, or will give to one of its inline parts."""
    if not added:
        return definitions
    written = [each for each in definitions if each.key not in added]
    scope = Scope(name for it in written for name in _names(pascal_case(it.name), it.shape))

    def renamed(each: Definition) -> Definition:
        name = pascal_case(each.name)
        free = scope.claim(name, f"{name}Type")
        return each if free == name else replace(each, name=free)

    return [renamed(it) if it.key in added and not it.endpoint else it for it in definitions]


def _names(name: str, shape: Shape) -> Iterator[str]:
    yield name
    for each in shape.properties if isinstance(shape, Object) else ():
        if not isinstance(each.shape, Primitive | Link):
            yield from _names(name + pascal_case(each.name), each.shape)
