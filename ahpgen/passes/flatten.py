"""Turn definitions into declarations, giving each inline object, enum and union one of its own.

Until the namer has run, a declaration's `name` is only an id: its path in the source, made unique.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from ahpgen import draft, ir
from ahpgen.constraints.typed import both, from_rules
from ahpgen.diagnostics import Report, Span
from ahpgen.draft import Definition, Exact, Link, Property, Shape
from ahpgen.ir import Doc, Kind, Presence, Primitive, Ref, Type
from ahpgen.naming import Scope, pascal_case
from ahpgen.passes.alternatives import Choices, alternatives
from ahpgen.passes.links import Shapes, is_struct
from ahpgen.passes.member_labels import case_labels, member_labels
from ahpgen.passes.origins import Origin
from ahpgen.passes.places import Places
from ahpgen.passes.tag_rules import Rules, member_identity, splice_variants, stated_rules
from ahpgen.passes.tags import is_bitset, stated_openness
from ahpgen.passes.variants import awaits_variants


class Site(NamedTuple):
    """Where a shape stands: the id of a declaration made for it, and the tags that apply."""

    name: str
    home: Definition
    span: Span
    doc: Doc
    declared: bool = False
    """The shape is all of `home`, so `name` is already its own."""
    parent: str = ""
    """The declaration that it is written in, if `name` is that one's with more behind it."""
    label: str = ""
    usage: ir.Usage = ir.ANY_USAGE

    def inner(self, suffix: str, label: str = "") -> "Site":
        """`label` is a plainer word for the suffix."""
        return Site(
            self.name + suffix,
            self.home,
            self.span,
            self.doc,
            parent=self.parent or self.name,
            label=self.label + (label or suffix),
            usage=self.usage,
        )


class Flattener:
    def __init__(self, shapes: Shapes, places: Places, report: Report) -> None:
        self.shapes = shapes
        self.places = places
        self.openness: dict[str, bool | None] = {}
        """For each union, whether its tags say that it is open."""
        self.origins: dict[str, Origin] = {}
        self.tag_rules: dict[str, dict[Type, Rules]] = {}
        """For each union, the tags that the source states for its members."""
        self.lone_values: dict[str, ir.Literal] = {}
        """The value of each enum that a schema lists with just one."""
        self._with_variants: set[str] = set()
        self._report = report
        self._scope = Scope()
        self._names: dict[str, str] = {}
        self._refs: dict[str, Ref] = {}
        self._declared: dict[str, list[ir.Declaration]] = {key: [] for key in shapes.definitions}
        self._owners: dict[tuple[Span, str], tuple[Definition, Property]] = {}
        self._field_types: dict[object, Type] = {}
        self._made: dict[tuple[Span, Shape | Choices], Type] = {}

    def declare(self, definitions: Sequence[Definition]) -> None:
        self._names = {each.key: self._new_id(each.full_name) for each in definitions}
        self._refs = {key: Ref(name) for key, name in self._names.items()}
        self._find_owners(definitions)
        for definition in definitions:
            name = self._names[definition.key]
            site = Site(
                name,
                definition,
                definition.span,
                definition.doc,
                declared=True,
                usage=definition.usage,
            )
            type_ = self.type_of(definition.shape, site)
            if type_ != Ref(name):
                self._add(ir.Alias(**self._header(site), type=type_), site)

    def declarations(self) -> dict[str, ir.Declaration]:
        """Everything declared, in source order, with each inline type before its user."""
        types = {each.name: each for group in self._declared.values() for each in group}
        return splice_variants(types, self._with_variants, self.tag_rules)

    def _new_id(self, path: str) -> str:
        return self._scope.claim(path, separator="#")

    def type_of(self, shape: Shape | Choices, site: Site) -> Type:
        match shape:
            case Link():
                return self._refs[shape.key]
            case Primitive():
                return shape
            case Exact(is_listed=True):
                return self._lone_value(shape, site)
            case Exact(value, enum):
                return ir.Literal(value, self._names.get(enum) if enum else None)
            case draft.Array(item):
                return ir.ArrayOf(self.type_of(item, site.inner("Item")))
            case draft.Tuple():
                return self._tuple(shape, site)
            case draft.Object():
                return self._object(shape, site)
            case draft.Enumeration(members):
                return self._declared_enum(members, site)
            case Choices():
                return self._choices(shape, site)
            case draft.AnyOf():
                return self._union(shape, site)

    def _tuple(self, shape: draft.Tuple, site: Site) -> ir.TupleOf:
        label = "Item" if len({*shape.items, shape.rest} - {None}) == 1 else ""
        rest = self._whole(shape.rest, site.inner("Item")) if shape.rest else None
        items = (self.type_of(x, site.inner(f"At{i}", label)) for i, x in enumerate(shape.items))
        return ir.TupleOf(
            tuple(items),
            shape.required,
            rest,
            self._part(shape.middle, site.inner("Middle")) if shape.middle else None,
            tuple(self._part(each, site.inner("Last")) for each in shape.last),
            shape.labels,
        )

    def _whole(self, shape: Shape, site: Site) -> Type:
        """A type whose members may be met again as parts."""
        self._made[site.span, shape] = made = self.type_of(shape, site)
        return made

    def _part(self, shape: Shape, site: Site) -> Type:
        """Such a member, which keeps the declaration that it was given."""
        return self._made.get((site.span, shape)) or self.type_of(shape, site)

    def _header(
        self, site: Site, title: str = "", member_titles: Mapping[object, str] | None = None
    ) -> dict[str, Any]:
        name = site.name if site.declared else self._new_id(site.name)
        origin = self._origin(site)
        if title or member_titles:
            origin = origin._replace(title=title, member_titles=member_titles)
        self.origins[name] = origin
        return {
            "name": name,
            "file": self.places.file(site.home.path),
            "module": self.places.module(site.home.path),
            "span": site.span,
            "doc": site.doc,
            "usage": site.usage,
            "deprecated": site.doc.get("deprecated"),
            "synthetic": site.home.synthetic or not site.declared,
            "form_of": self._names.get(site.home.variant_of or "")
            if site.declared and site.home.is_form
            else None,
        }

    def _origin(self, site: Site) -> Origin:
        if not site.declared:
            return Origin(site.home, True, site.parent, site.label if site.parent else site.name)
        if (union := self.shapes.definitions.get(site.home.variant_of or "")) is None:
            return Origin(site.home, False)
        label = site.home.name.removeprefix(union.name)
        return Origin(union, True, self._names[union.key], label)

    def _add(self, declaration: ir.Declaration, site: Site) -> Ref:
        if site.declared and site.home.constraints:
            constraints = both(declaration.constraints, from_rules(site.home.constraints))
            declaration = replace(declaration, constraints=constraints)
        self._declared[site.home.key].append(declaration)
        return Ref(declaration.name)

    # Objects

    def _find_owners(self, definitions: Sequence[Definition]) -> None:
        """Note which type wrote each property, so that those that inherit it share its name."""

        def closeness(definition: Definition, span: Span) -> tuple[bool, bool, tuple[int, ...]]:
            start = definition.span
            encloses = start.source == span.source and start.order <= span.order
            return not definition.synthetic, encloses, start.order

        for definition in definitions:
            if isinstance(definition.shape, draft.Object):
                for each in definition.shape.properties:
                    rival, _ = self._owners.setdefault((each.span, each.name), (definition, each))
                    if rival is not definition and (
                        closeness(definition, each.span) > closeness(rival, each.span)
                    ):
                        self._owners[each.span, each.name] = definition, each

    def _owner(self, source: Property) -> Definition | None:
        """The named type that wrote this property, unless it was changed on the way here."""
        owner, written = self._owners.get((source.span, source.name), (None, None))
        return owner if written is source or written == source else None

    def _object(self, shape: draft.Object, site: Site) -> Type:
        # `Record<string, never>` is a capability flag, which a newer peer may give options.
        is_flag = shape.extra is not None and not self.shapes.kinds(shape.extra)
        if shape.extra is not None and not shape.properties and not (is_flag and site.declared):
            if is_flag:
                return Primitive.OBJECT
            if not shape.keyed:
                return ir.MapOf(self.type_of(shape.extra, site.inner("Value")))
            if shape.any_value:
                self._whole(shape.any_value, site.inner("Value"))
            return ir.MapOf(self._part(shape.extra, site.inner("Value")), self._keyed(shape, site))
        header = self._header(site, title=shape.title)
        site = site._replace(name=header["name"], parent="", label="")
        own = tuple(self._field(each, site) for each in shape.properties)
        extra: Type = Primitive.ANY
        if shape.extra is not None and not is_flag:
            extra = self.type_of(shape.extra, site.inner("Value"))
        struct = ir.Struct(
            **header,
            fields=own,
            extra=extra,
            keyed=self._keyed(shape, site),
            allows_extra=shape.allows_extra or (shape.extra is not None and not is_flag),
            strict_nulls=site.home.from_schema,
            constraints=from_rules(shape.constraints),
        )
        return self._add(self._variants(struct, shape, site) if shape.variants else struct, site)

    def _keyed(self, shape: draft.Object, site: Site) -> tuple[ir.Keyed, ...]:
        def type_of(rule: draft.Keyed) -> Type:
            words = pascal_case(re.sub(r"\$\{\w+\}", " ", rule.written))
            return self._part(rule.shape, site.inner(f"{words}Value"))

        return tuple(ir.Keyed(each.pattern, type_of(each), each.written) for each in shape.keyed)

    def _variants(self, base: ir.Struct, shape: draft.Object, site: Site) -> ir.Union:
        """`base` has named the types of the shared fields, just as it would with no variants."""
        rules: dict[Type, Rules] = {}
        suffixes = case_labels(shape.variants, self.shapes)
        for variant, suffix in zip(shape.variants, suffixes, strict=True):
            name = self._new_id(base.name + suffix)
            self.origins[name] = Origin(site.home, True, base.name, suffix)
            inner = Site(name, site.home, site.span, ir.NO_DOC)
            own = (self._field(each, inner) for each in variant.properties)
            struct = replace(
                base,
                name=name,
                synthetic=True,
                fields=tuple({each.name: each for each in (*base.fields, *own)}.values()),
                constraints=both(base.constraints, from_rules(variant.constraints)),
            )
            rules[self._add(struct, inner)] = variant.tags
        self._with_variants.add(base.name)
        self.tag_rules[base.name] = rules
        self.openness[base.name] = stated_openness(site.doc)
        header = {each.name: getattr(base, each.name) for each in fields(ir.NamedType)}
        del header["constraints"]  # Each variant has them.
        return ir.Union(
            **header, members=tuple(rules), routes=(), open=False, extensible=_is_extensible(site)
        )

    def _field(self, source: Property, parent: Site) -> ir.Field:
        owner = self._owner(source)
        type_ = self._field_type(source, owner, parent)
        presence = Presence.REQUIRED
        if source.optional:
            kinds = self.shapes.kinds(source.shape)
            declares_null = Kind.NULL in kinds and not self._takes_anything(source.shape)
            refuses_null = type_ is Primitive.NEVER and source.doc.has("forbidden")
            presence = Presence.THREE_STATE if declares_null or refuses_null else Presence.OPTIONAL
        return ir.Field(
            name=source.name,
            type=type_,
            presence=presence,
            span=source.span,
            doc=source.doc,
            constraints=from_rules(source.constraints) if source.constraints else ir.UNCONSTRAINED,
            usage=source.usage,
            deprecated=source.doc.get("deprecated"),
            declared_in=self._names[owner.key] if owner else parent.name,
        )

    def _takes_anything(self, shape: Shape) -> bool:
        return self.shapes.resolve(shape) is Primitive.ANY

    def _field_type(self, source: Property, owner: Definition | None, parent: Site) -> Type:
        shape = source.shape
        if type(shape) is Primitive:
            return shape
        if isinstance(resolved := self.shapes.resolve(shape), Exact) and not resolved.is_listed:
            shape = resolved  # A tag stays a tag behind an alias.
        if isinstance(shape, Link):
            return self._refs[shape.key]
        if isinstance(shape, Exact) and not shape.is_listed:
            return self.type_of(shape, Site("", parent.home, source.span, source.doc))
        key = (source.span, source.name, shape, source.doc.tags, source.usage)
        if (found := self._field_types.get(key)) is None:
            name = self._names[owner.key] if owner else parent.name
            site = Site(name, owner or parent.home, source.span, source.doc, usage=source.usage)
            site = site.inner(pascal_case(source.name))
            found = self._field_types[key] = self.type_of(shape, site)
        return found

    # Enums

    def _lone_value(self, only: Exact, site: Site) -> Type:
        is_open = stated_openness(site.doc) is not False
        enum = self._enum((only,), site, is_open=is_open, extensible=_is_extensible(site))
        self.lone_values[enum.name] = ir.Literal(only.value)
        return enum

    def _declared_enum(self, members: tuple[Exact, ...], site: Site) -> Type:
        value_types = {type(member.value) for member in members}
        if value_types <= {str} or value_types == {int}:
            is_open = stated_openness(site.doc) is not False
            return self._enum(members, site, is_open=is_open, extensible=_is_extensible(site))
        return self._union(draft.AnyOf(tuple(replace(m, enum=None) for m in members)), site)

    def _enum(
        self, exacts: tuple[Exact, ...], site: Site, *, is_open: bool, extensible: bool
    ) -> Ref:
        members = tuple(
            ir.Member(_member_name(each), each.value, each.doc, each.doc.get("deprecated"))
            for each in exacts
            if isinstance(each.value, str | int)
        )
        titles: dict[object, str] = {each.value: each.title for each in exacts if not each.name}
        header = self._header(site, member_titles=titles)
        openness: dict[str, Any] = {"open": is_open, "extensible": extensible}
        if not members or isinstance(members[0].value, str):
            return self._add(ir.StringEnum(**header, members=members, **openness), site)
        if not is_bitset(site.doc):
            return self._add(ir.IntegerEnum(**header, members=members, **openness), site)
        if any(int(member.value) < 0 for member in members):
            # JavaScript's `1 << 31` and `~0` are negative, which only an open enum can take.
            return self._add(ir.IntegerEnum(**header, members=members, open=True), site)
        return self._add(ir.Bitset(**header, members=members), site)

    def _choices(self, choices: Choices, site: Site) -> Type:
        stated = stated_openness(site.doc)
        if choices.open or stated is None:
            stated = choices.open
        parents = [self.shapes.definitions.get(each.enum or "") for each in choices.members]
        inherited = any(not parent or not parent.doc.has("exhaustive") for parent in parents)
        is_open = inherited if stated is None else stated
        parent = parents[0]
        if (
            parent
            and all(each is parent for each in parents)
            and is_open == inherited
            and isinstance(parent.shape, draft.Enumeration)
            and len({type(each.value) for each in parent.shape.members}) == 1
            and not is_bitset(parent.doc)
        ):
            values = tuple(m.value for m in choices.members if isinstance(m.value, str | int))
            if set(values) == {each.value for each in parent.shape.members}:
                return Ref(self._names[parent.key])
            return ir.EnumSubset(self._names[parent.key], values)
        extensible = bool(choices.open) or _is_extensible(site)
        return self._enum(choices.members, site, is_open=is_open, extensible=extensible)

    # Unions

    def _union(self, shape: draft.AnyOf, site: Site) -> Type:
        if shape.written and site.doc.has("notArray"):
            only = self.type_of(shape.written, site)
            return ir.Nullable(only) if Primitive.NULL in shape.members else only
        found = alternatives(shape, self.shapes)
        if not found.members:
            return Primitive.NULL if found.nullable else Primitive.NEVER
        is_growing = site.declared and awaits_variants(site.home, self.shapes)
        if len(found.members) == 1 and not is_growing:
            if not found.nullable:
                return self.type_of(found.members[0], site)
            inner = site.inner("Value") if site.declared else site
            return ir.Nullable(self.type_of(found.members[0], inner))

        # An object that the source wrote keeps the name, and the wider union takes another.
        kept = shape.written if is_struct(shape.written) else None
        header = self._header(site.inner("OrOther") if kept else site)
        # The members take the union's tags, but its description would be wrong for them.
        base = Site(header["name"], site.home, site.span, Doc(tags=site.doc.tags))
        objects = [m for m in found.members if is_struct(m)]
        suffixes = dict(zip(objects, member_labels(objects, self.shapes), strict=True))
        members = [
            self.type_of(
                member, site if member == kept else base.inner(_member_suffix(member, suffixes))
            )
            for member in found.members
        ]
        if rules := stated_rules(shape, self.shapes):
            identities = (member_identity(each, self.shapes) for each in found.members)
            self.tag_rules[header["name"]] = {
                member: rules.get(identity, ())
                for member, identity in zip(members, identities, strict=True)
            }
        self._made.update(
            {(site.span, it): to for it, to in zip(found.members, members, strict=True)}
        )
        if found.nullable and site.declared:
            members.append(Primitive.NULL)
        stated = is_growing or stated_openness(site.doc)
        self.openness[header["name"]] = False if stated is None and found.exhaustive else stated
        header["extensible"] = _is_extensible(site)
        union = ir.Union(**header, members=tuple(dict.fromkeys(members)), routes=(), open=False)
        ref = self._add(union, site)
        return ir.Nullable(ref) if found.nullable and not site.declared else ref


def _is_extensible(site: Site) -> bool:
    is_listed_whole = site.home.from_schema and not site.home.takes_unknown
    return not is_listed_whole or stated_openness(site.doc) is True


def _member_suffix(member: Shape | Choices, suffixes: dict[draft.Object, str]) -> str:
    if isinstance(member, Choices):
        return "Choice"
    return suffixes.get(member, "") if isinstance(member, draft.Object) else ""


def _member_name(member: Exact) -> str:
    if member.name is not None:
        return member.name
    if isinstance(member.value, str):
        return member.value
    return f"Minus{-member.value}" if member.value < 0 else f"Value{member.value}"
