"""Parameters, headers and the fields of forms: which there are, and how each is spelled."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from ahpgen import ir
from ahpgen.backend.markdown import code
from ahpgen.comparison import rules
from ahpgen.comparison.findings import Site
from ahpgen.comparison.flows import Pair
from ahpgen.comparison.graph import Graph
from ahpgen.comparison.match.operations import MediaType, by_wire_name
from ahpgen.comparison.side import Side
from ahpgen.comparison.walk.fields import Structs
from ahpgen.comparison.walk.types import Values
from ahpgen.ir import Kind, Primitive, Style

_FORM_DEFAULT = ir.Serialization(style=Style.FORM, explode=True)
_NAME_AND_VALUE = (
    *(Style.FORM, Style.DEEP_OBJECT),
    *(Style.SPACE_DELIMITED, Style.PIPE_DELIMITED, Style.TAB_DELIMITED),
)
"""All of these write a lone value as `name=value`."""


@dataclass
class ParameterGroups:
    """The parameters in one location, or a response's headers. Their fields do most of the work."""

    graph: Graph
    parent: Pair
    old: ir.Parameters | None
    new: ir.Parameters | None

    def compare(
        self, site: Site, old_positions: Sequence[str] = (), new_positions: Sequence[str] = ()
    ) -> None:
        graph = self.graph
        before = graph.old.struct(self.old.type) if self.old else None
        after = graph.new.struct(self.new.type) if self.new else None
        if (self.old and not before) or (self.new and not after):
            # The config has excluded the group's type, so that any value passes.
            old, new = (each.type if each else Primitive.ANY for each in (self.old, self.new))
            Values(graph, self.parent).compare(old, new, site)
            return
        olds = by_wire_name(self.old, old_positions)
        news = by_wire_name(self.new, new_positions)
        if before and after:
            pair = graph.adopt(self.parent, before, after, graph.new.sites[after.name])
        elif after:
            before = replace(after, fields=())
            pair = graph.adopt(self.parent, None, after, graph.new.sites[after.name])
        elif before:
            after = replace(before, fields=())
            home = replace(graph.old.sites[before.name], old=True)
            pair = graph.adopt(self.parent, before, None, home)
            graph.dropped.append(ir.Ref(before.name))
        else:
            return
        old_fields, new_fields = _fields(before, olds), _fields(after, news)
        Structs(graph, pair, before, after).compare_fields(old_fields, new_fields)
        for key in (each for each in new_fields if each in old_fields):
            kinds = _kinds(graph.old, old_fields[key]) & _kinds(graph.new, new_fields[key])
            at = pair.site.at(news[key].name, news[key].span)
            _spelling_changed(graph, pair, olds[key], news[key], kinds, at)
            _matrix_renamed(graph, pair, olds[key], news[key], at)


def _matrix_renamed(
    graph: Graph, pair: Pair, old: ir.Parameter, new: ir.Parameter, site: Site
) -> None:
    """Of a path's styles, this one alone puts the placeholder's name in the URL."""
    styles = {each.serialization and each.serialization.style for each in (old, new)}
    if styles == {Style.MATRIX} and old.name != new.name:
        before, after = (code(f";{each.name}=") for each in (old, new))
        message = f"{site} is written as {after}, and was {before}."
        graph.report(pair, rules.SERIALIZATION_CHANGED, site, message)


def _fields(struct: ir.Struct, parameters: Mapping[str, ir.Parameter]) -> dict[str, ir.Field]:
    by_name = {each.name: each for each in struct.fields}
    return {key: by_name[each.name] for key, each in parameters.items() if each.name in by_name}


def _kinds(side: Side, field: ir.Field | None) -> frozenset[Kind]:
    return side.protocol.kinds(field.type) if field else frozenset(Kind)


def encodings_changed(
    graph: Graph, pair: Pair, old: ir.Content, new: ir.Content, site: Site
) -> None:
    olds = {each.name: each for each in old.encodings}
    news = {each.name: each for each in new.encodings}
    structs = graph.old.struct(old.type), graph.new.struct(new.type)
    for name in olds | news:
        fields = graph.old.field(structs[0], name), graph.new.field(structs[1], name)
        if all(structs) and any(fields) and not all(fields):
            continue  # The field itself came or went.
        kinds = _kinds(graph.old, fields[0]) & _kinds(graph.new, fields[1])
        before = _with_defaults(olds.get(name) or ir.Encoding(name=name), graph.old, fields[0])
        after = _with_defaults(news.get(name) or ir.Encoding(name=name), graph.new, fields[1])
        if Kind.OBJECT in kinds and new.media_type.lower().startswith("multipart/"):
            before, after = _as_part(before), _as_part(after)
        _spelling_changed(graph, pair, before, after, kinds, site.at(name))


def _as_part(encoding: ir.Encoding) -> ir.Encoding:
    """An object is a part in JSON, unless it has a style."""
    if encoding.serialization or encoding.media_type:
        return encoding
    return replace(encoding, media_type="application/json")


def _with_defaults(encoding: ir.Encoding, side: Side, field: ir.Field | None) -> ir.Encoding:
    """A media type that only spells out the specification's default counts as none."""
    if field is None or encoding.media_type is None:
        return encoding
    value = side.protocol.resolve(field.type)
    constraints = field.constraints
    if isinstance(value, ir.ArrayOf):
        value = value.item
        constraints = constraints.items or ir.UNCONSTRAINED
    formats = {constraints.format, *(each.constraints.format for each in side.chain(value))}
    if "binary" in formats or value is Primitive.ANY:
        default = "application/octet-stream"
    else:
        default = "application/json" if Kind.OBJECT in side.protocol.kinds(value) else "text/plain"
    is_default = MediaType.parse(encoding.media_type) == MediaType.parse(default)
    return replace(encoding, media_type=None) if is_default else encoding


def _spelling_changed(
    graph: Graph,
    pair: Pair,
    old: ir.Parameter | ir.Encoding,
    new: ir.Parameter | ir.Encoding,
    kinds: frozenset[Kind],
    site: Site,
) -> None:
    """`kinds` are the types of JSON value that both sides have for it."""
    before, after = old.serialization or _FORM_DEFAULT, new.serialization or _FORM_DEFAULT
    if old.media_type or new.media_type:
        if not _covers(new.media_type, old.media_type):
            change = f"as {_spell(new.media_type, after)}, and was {_spell(old.media_type, before)}"
            graph.report(pair, rules.SERIALIZATION_CHANGED, site, f"{site} is written {change}.")
            return
        if not _covers(old.media_type, new.media_type):
            message = f"{site} may now be {_spell(new.media_type, after)}."
            graph.report(pair, rules.MEDIA_TYPE_ADDED, site, message)
        if isinstance(new, ir.Parameter):
            return
    if any(_spelling(before, kind) != _spelling(after, kind) for kind in kinds):
        change = f"as {_spell(None, after)}, and was {_spell(None, before)}"
        graph.report(pair, rules.SERIALIZATION_CHANGED, site, f"{site} is written {change}.")
    elif before.allow_reserved and not after.allow_reserved:
        message = f"In {site}, reserved characters must now be percent-encoded."
        graph.report(pair, rules.CONSTRAINT_TIGHTENED, site, message)
    elif after.allow_reserved and not before.allow_reserved:
        message = f"In {site}, reserved characters are no longer percent-encoded."
        graph.report(pair, rules.CONSTRAINT_LOOSENED, site, message)


def _covers(wide: str | None, narrow: str | None) -> bool:
    """An encoding may list several media types."""
    if wide is None or narrow is None:
        return wide == narrow
    ranges = [MediaType.parse(each) for each in wide.split(",")]
    wanted = (MediaType.parse(each) for each in narrow.split(","))
    return all(any(each.covers(one) for each in ranges) for one in wanted)


def _spelling(serialization: ir.Serialization, kind: Kind) -> Hashable:
    """Equal for two serializations exactly when they write this type of value alike."""
    style = serialization.style
    explode = serialization.explode
    if kind is Kind.OBJECT:
        return style if style is Style.DEEP_OBJECT else (style, explode)
    if kind is not Kind.ARRAY:
        return Style.FORM if style in _NAME_AND_VALUE else style
    if style is Style.SIMPLE:
        return style
    is_repeated = explode and style in _NAME_AND_VALUE and style is not Style.DEEP_OBJECT
    return (Style.FORM if is_repeated else style), explode


def _spell(media_type: str | None, serialization: ir.Serialization) -> str:
    explode = "true" if serialization.explode else "false"
    return code(media_type or f"style: {serialization.style}, explode: {explode}")
