"""Turn definitions into declarations, giving each inline object, enum and union one of its own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from ahpgen import draft, ir
from ahpgen.constraints.typed import both, from_rules
from ahpgen.diagnostics import Report, Span
from ahpgen.draft import Definition, Exact, Link, Property, Shape
from ahpgen.ir import Doc, Kind, Presence, Primitive, Ref, Type
from ahpgen.naming import Scope, pascal_case
from ahpgen.passes import names
from ahpgen.passes.alternatives import Choices, alternatives
from ahpgen.passes.links import Shapes, is_struct
from ahpgen.passes.tag_rules import Rules, member_identity, splice_variants, stated_rules
from ahpgen.passes.tags import is_bitset, stated_openness
from ahpgen.passes.variants import awaits_variants


class Site(NamedTuple):
    """Where a shape stands: what a declaration made for it is called, and the tags that apply."""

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
        parent, label = self.parent or self.name, self.label + (label or suffix)
        return self._replace(name=self.name + suffix, declared=False, parent=parent, label=label)


class Flattener:
    def __init__(self, shapes: Shapes, root: Path, report: Report) -> None:
        self.shapes = shapes
        self.root = root
        self.openness: dict[str, bool | None] = {}
        """For each union, whether its tags say that it is open."""
        self.origins: dict[str, names.Origin] = {}
        self.tag_rules: dict[str, dict[Type, Rules]] = {}
        """For each union, the tags that the source states for its members."""
        self._with_variants: set[str] = set()
        self._report = report
        self._scope = Scope()
        self._names: dict[str, str] = {}
        self._refs: dict[str, Ref] = {}
        self._by_name: dict[str, Definition] = {}
        self._spellings: dict[str, tuple[str, ...]] = {}
        self._declared: dict[str, list[ir.Declaration]] = {key: [] for key in shapes.definitions}
        self._owners: dict[tuple[Span, str], tuple[Definition, Property]] = {}
        self._field_types: dict[object, Type] = {}
        self._made: dict[tuple[Span, Shape | Choices], Type] = {}
        self._files: dict[Path, str] = {}

    def declare(self, definitions: Sequence[Definition]) -> None:
        keys = [definition.key for definition in definitions]
        assigned = names.assign_names(definitions, self.root, self._scope)
        self._names = dict(zip(keys, assigned, strict=True))
        self._refs = {key: Ref(name) for key, name in self._names.items()}
        self._by_name = dict(zip(assigned, definitions, strict=True))
        self._spellings = dict(zip(keys, names.source_spellings(definitions), strict=True))
        self._find_owners(definitions)
        for definition, name in zip(definitions, assigned, strict=True):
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

    def file(self, path: Path) -> str:
        if path not in self._files:
            self._files[path] = names.relative_file(path, self.root)
        return self._files[path]

    def module(self, path: Path) -> str:
        folder = self.file(path).rpartition("/")[0]
        return folder.encode(errors="replace")[-100:].decode(errors="ignore")

    def type_of(self, shape: Shape | Choices, site: Site) -> Type:
        match shape:
            case Link():
                return self._refs[shape.key]
            case Primitive():
                return shape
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

    def _header(self, site: Site, titles: Mapping[object, str] | None = None) -> dict[str, Any]:
        name = site.name if site.declared else self._scope.claim(site.name, site.name + "Inline")
        self.origins[name] = self._origin(site, titles or {})
        spellings = self._spellings[site.home.key] if site.declared else ()
        return {
            "name": name,
            "file": self.file(site.home.path),
            "span": site.span,
            "doc": site.doc,
            "usage": site.usage,
            "module": self.module(site.home.path),
            "deprecated": site.doc.get("deprecated"),
            "source_names": tuple(spelling for spelling in spellings if spelling != name),
            "synthetic": site.home.synthetic or not site.declared,
        }

    def _origin(self, site: Site, titles: Mapping[object, str]) -> names.Origin:
        if not site.declared:
            return names.Origin(None, site.parent, site.label if site.parent else site.name, titles)
        if (union := self.shapes.definitions.get(site.home.variant_of or "")) is None:
            return names.Origin(site.home, "", "", titles)
        label = site.home.name.removeprefix(union.name)
        return names.Origin(None, self._names[union.key], label, titles)

    def _add(self, declaration: ir.Declaration, site: Site) -> Ref:
        if site.declared and site.home.constraints:
            constraints = both(declaration.constraints, from_rules(site.home.constraints))
            declaration = replace(declaration, constraints=constraints)
        self._declared[site.home.key].append(declaration)
        return Ref(declaration.name)

    # Objects

    def _find_owners(self, definitions: Sequence[Definition]) -> None:
        """Note which type wrote each property, so that those that inherit it share its name."""

        def closeness(definition: Definition, span: Span) -> tuple[bool, bool, int, int]:
            start = definition.span
            before = (start.line, start.column) <= (span.line, span.column)
            encloses = before and start.source == span.source
            return not definition.synthetic, encloses, start.line, start.column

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
        header = self._header(site, {None: shape.title})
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
        suffixes = names.case_suffixes(shape.variants, self.shapes)
        for variant, suffix in zip(shape.variants, suffixes, strict=True):
            name = self._scope.claim(base.name + suffix, f"{base.name}{suffix}Variant")
            self.origins[name] = names.Origin(None, base.name, suffix, {})
            inner = Site(name, site.home, site.span, ir.NO_DOC)
            own = (self._field(each, inner) for each in variant.properties)
            struct = replace(
                base,
                name=name,
                source_names=(),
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
        return ir.Union(**header, members=tuple(rules), routes=(), open=False)

    def _field(self, source: Property, parent: Site) -> ir.Field:
        type_ = self._field_type(source, parent)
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
            constraints=from_rules(source.constraints),
            usage=source.usage,
            deprecated=source.doc.get("deprecated"),
            declared_in=self._names[owner.key] if (owner := self._owner(source)) else parent.name,
        )

    def _takes_anything(self, shape: Shape) -> bool:
        return self.shapes.resolve(shape) is Primitive.ANY

    def _field_type(self, source: Property, parent: Site) -> Type:
        shape = source.shape
        if isinstance(shape, Primitive):
            return shape
        if isinstance(resolved := self.shapes.resolve(shape), Exact):
            shape = resolved  # A tag stays a tag behind an alias.
        if isinstance(shape, Link):
            return self._refs[shape.key]
        if isinstance(shape, Exact):
            return self.type_of(shape, Site("", parent.home, source.span, source.doc))
        key = (source.span, source.name, shape, source.doc.tags, source.usage)
        if (found := self._field_types.get(key)) is None:
            home, prefix = parent.home, parent.name
            if owner := self._owner(source):
                home, prefix = owner, self._names[owner.key]
            site = Site(prefix, home, source.span, source.doc, usage=source.usage).inner(
                pascal_case(source.name)
            )
            found = self._field_types[key] = self.type_of(shape, site)
        return found

    # Enums

    def _declared_enum(self, members: tuple[Exact, ...], site: Site) -> Type:
        value_types = {type(member.value) for member in members}
        if value_types <= {str} or value_types == {int}:
            return self._enum(members, stated_openness(site.doc) is not False, site)
        return self._union(draft.AnyOf(tuple(replace(m, enum=None) for m in members)), site)

    def _enum(self, exacts: tuple[Exact, ...], is_open: bool, site: Site) -> Ref:
        members = tuple(
            ir.Member(_member_name(each), each.value, each.doc, each.doc.get("deprecated"))
            for each in exacts
            if isinstance(each.value, str | int)
        )
        header = self._header(site, {each.value: each.title for each in exacts if not each.name})
        if not members or isinstance(members[0].value, str):
            return self._add(ir.StringEnum(**header, members=members, open=is_open), site)
        if not is_bitset(site.doc):
            return self._add(ir.IntegerEnum(**header, members=members, open=is_open), site)
        if not draft.fits_unsigned(member.value for member in members):
            # Peers send signed numbers, which only an open enum can take.
            return self._add(ir.IntegerEnum(**header, members=members, open=True), site)
        # JavaScript's bit operators are signed, so `1 << 31` arrives as a negative number.
        flags = (replace(m, value=int(m.value) % 2**32) if int(m.value) < 0 else m for m in members)
        return self._add(ir.Bitset(**header, members=tuple(flags)), site)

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
        if not site.declared and self._is_declared_as(site.name, choices.members, is_open):
            return Ref(site.name)
        return self._enum(choices.members, is_open, site)

    def _is_declared_as(self, name: str, members: tuple[Exact, ...], is_open: bool) -> bool:
        """Whether the source has this very enum, under the name that we would give it."""
        twin = self._by_name.get(name)
        return (
            twin is not None
            and isinstance(twin.shape, draft.Enumeration)
            and {each.value for each in twin.shape.members} == {each.value for each in members}
            and twin.doc.has("exhaustive") != is_open
            and not is_bitset(twin.doc)
        )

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
        suffixes = dict(zip(objects, names.variant_suffixes(objects, self.shapes), strict=True))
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
        union = ir.Union(**header, members=tuple(dict.fromkeys(members)), routes=(), open=False)
        ref = self._add(union, site)
        return ir.Nullable(ref) if found.nullable and not site.declared else ref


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
