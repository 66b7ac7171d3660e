"""The items of the crate's modules: a plain definition, then the rules for a runtime macro."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, assert_never

from ahpgen import ir
from ahpgen.backend.unions import UNKNOWN_VARIANT, tags_by_member
from ahpgen.backend.views import tuple_parts, view_of
from ahpgen.ir import Primitive
from ahpgen.targets.rust.names import UNRECOGNIZED, Names, type_name
from ahpgen.targets.rust.routes import Routes
from ahpgen.targets.rust.syntax import doc_comment, literal, with_note

_INDENT = "    "
_LONGEST_NATIVE_TUPLE = 6
_Unnamed: TypeAlias = ir.Literal | ir.EnumSubset | ir.TupleOf
_DERIVES = "Clone, PartialEq"
_FIELD_RULES = ("tag", "required", "optional", "three_state", "secret")
_COPY_DERIVES = "Clone, Copy, Debug, Default, PartialEq, Eq, Hash"
_FLAG_DERIVES = "Clone, Copy, Default, PartialEq, Eq, Hash"
_PRIMITIVES = {
    Primitive.STRING: "String",
    Primitive.BOOLEAN: "bool",
    Primitive.NULL: "()",
    Primitive.NUMBER: "json::Number",
    Primitive.INTEGER: "i64",
    Primitive.NOMINAL_INTEGER: "i64",
    Primitive.OBJECT: "json::Object",
    Primitive.ANY: "json::Value",
}


@dataclass(slots=True)
class Item:
    name: str
    head: str
    derives: str = ""
    parts: list[str] | None = None
    """The fields or variants, each with its comment. `None` if the head is all there is."""
    macro: str = ""
    rules: Sequence[str] = ()
    doc: str = ""
    conversions: Sequence[tuple[str, str]] = ()
    """For `From`: a type, and the expression that makes this item of `it`."""
    flags: Sequence[str] | None = None
    default_is_new: bool = False
    """Its `Default` cannot be derived, since that would leave out an implied tag."""


class Place(NamedTuple):
    """Where a type expression stands."""

    owner: ir.Named
    hint: tuple[str, ...] = ()
    """With the owner's name, this names a type that has to be declared for the place."""
    by_value: bool = True
    path: str = ""
    """The prefix that reaches the protocol's types from here."""

    def inside(self, word: str, by_value: bool) -> "Place":
        return Place(self.owner, (*self.hint, word), self.by_value and by_value, self.path)


class Items:
    def __init__(self, names: Names) -> None:
        self.by_module: dict[str, list[Item]] = defaultdict(list)
        self._names = names
        self._protocol = names.protocol
        self._recursion = names.recursion

    def add(self, owner: ir.Named, item: Item) -> None:
        self.by_module[self._names.file(owner)].append(item)

    def declare(self, declaration: ir.Declaration) -> None:
        name = self._names.types[declaration.name]
        item = view_of(declaration, name, self._struct, self._union, self._alias, self._enum)
        item.doc = self._names.doc(declaration)
        if isinstance(declaration, ir.Struct):
            tags = [(it.name, it.fixed.value) for it in declaration.fields if it.fixed]
            item.doc = with_note(item.doc, "Tag", [f"{literal(k)}: {literal(v)}" for k, v in tags])
        self.add(declaration, item)

    def spell(self, type_: ir.Type, place: Place) -> str:
        """A type expression. What Rust's own types cannot enforce gets a declaration."""
        match type_:
            case Primitive():
                return _PRIMITIVES.get(type_) or place.path + "Never"
            case ir.Ref(name):
                spelled = place.path + self._names.types[name]
                return f"Box<{spelled}>" if self._is_boxed(type_, place) else spelled
            case ir.Nullable(inner):
                return f"Option<{self.spell(inner, place)}>"
            case ir.ArrayOf(inner):
                return f"Vec<{self.spell(inner, place.inside('Item', False))}>"
            case ir.MapOf(inner):
                return f"BTreeMap<String, {self.spell(inner, place.inside('Value', False))}>"
            case ir.TupleOf() if _is_native(type_):
                spelled = ", ".join(self._positions(type_, place))
                return f"({spelled},)" if len(type_.items) == 1 else f"({spelled})"
            case ir.Literal() | ir.EnumSubset() | ir.TupleOf():
                name = type_name(" ".join((place.owner.name, *place.hint)))
                name = self._names.claim(place.owner, ".".join(place.hint), name, name + "Value")
                self.add(place.owner, self._named(name, type_, place._replace(path="")))
                return place.path + name
            case _:
                assert_never(type_)

    def _is_boxed(self, type_: ir.Type, place: Place) -> bool:
        if not isinstance(type_, ir.Ref) or not place.by_value:
            return False
        return self._recursion.needs_indirection(place.owner.name, type_)

    def _named(self, name: str, type_: _Unnamed, place: Place) -> Item:
        if isinstance(type_, ir.EnumSubset):
            return self._enum_part(name, type_.enum, type_.values, may_be_open=True)
        if isinstance(type_, ir.Literal) and type_.enum:
            return self._enum_part(name, type_.enum, [type_.value], may_be_open=False)
        if isinstance(type_, ir.Literal):
            rules = [f"is {literal(type_.value)}"]
            doc = f"Always `{literal(type_.value)}`."
            head = f"pub struct {name};"
            return Item(name, head, _COPY_DERIVES, None, "exact", rules, doc_comment(doc))
        types = self._positions(type_, place)
        types[type_.required :] = (f"Option<{each}>" for each in types[type_.required :])
        types += [self.spell(ir.ArrayOf(type_.rest), place)] if type_.rest else []
        rules = [f"{role} {index}" for index, (role, _) in enumerate(tuple_parts(type_))]
        head = f"pub struct {name}({', '.join('pub ' + each for each in types)});"
        return Item(name, head, _DERIVES, None, "tuple", rules, "/// An array typed by position.\n")

    def _positions(self, type_: ir.TupleOf, place: Place) -> list[str]:
        return [self.spell(x, place.inside(f"Item{n}", True)) for n, x in enumerate(type_.items)]

    def _alias(self, alias: ir.Alias, name: str) -> Item:
        if isinstance(alias.type, _Unnamed) and not _is_native(alias.type):
            return self._named(name, alias.type, Place(alias))
        if alias.name in self._recursion.aliases:
            head = f"pub struct {name}(pub {self.spell(alias.type, Place(alias))});"
            return Item(name, head, _DERIVES, macro="newtype")
        # A cycle through this alias also passes a struct or a union, which has the box.
        spelled = self.spell(alias.type, Place(alias, by_value=False))
        return Item(name, f"pub type {name} = {spelled};")

    def _struct(self, struct: ir.Struct, name: str) -> Item:
        rules: dict[str, list[str]] = {kind: [] for kind in _FIELD_RULES}
        parts = []
        # A pinned field has first call on the name of its own type too.
        stored = sorted(struct.stored, key=lambda it: not it.rename)
        types = {it.name: self.spell(it.type, Place(struct, (it.name,))) for it in stored}
        for field in struct.fields:
            if field.fixed:
                rules["tag"].append(f"{literal(field.name)} = {literal(field.fixed.value)}")
                continue
            member = self._names.fields(struct.name)[field.name]
            spelled = types[field.name]
            rule = f"{literal(field.name)} => {member}"
            if field.implied_tag:
                tag = f"wire::implied({literal(field.implied_tag.value)})"
                rule += f" = {tag}" if field.required else f" = Some({tag})"
            elif field.required:
                is_text = self._protocol.resolve(field.type) is Primitive.STRING
                rule += ": impl Into<String>" if is_text else f": {spelled}"
            if not field.required:
                spelled = f"Option<{spelled}>"
            rules[field.presence.replace("-", "_")].append(rule)
            if field.sensitive:
                rules["secret"].append(member)
            key = [literal(field.name)] if member != field.name else []
            doc = with_note(self._names.doc(field, _INDENT), "Wire key", key, _INDENT)
            parts.append(f"{doc}    pub {member}: {spelled}")

        extra = "Extra"
        if struct.extra is not Primitive.ANY:
            extra += f"<{self.spell(struct.extra, Place(struct, ('Extra',), by_value=False))}>"
        parts.append(f"    pub extra: {extra}")
        in_order = [f"{kind} {rule}" for kind, each in rules.items() for rule in each]
        item = Item(name, f"pub struct {name}", _DERIVES, parts, "object", in_order)
        if all(each.implied_tag or not each.required for each in stored):
            if any(each.implied_tag for each in stored):
                item.default_is_new = True
            else:
                item.derives = "Clone, Default, PartialEq"
        return item

    def _union(self, union: ir.Union, name: str) -> Item:
        parts = []
        rules = []
        literals = []
        conversions = []
        picks: dict[ir.Type, str] = {}
        key = literal(union.tag or "")
        tags = tags_by_member(union)
        uses = Counter([(union.name,), *map(self._identity, union.members)])
        for member, variant in zip(union.members, self._names.variants(union), strict=True):
            if isinstance(member, ir.Literal) and not member.enum:
                parts.append(_INDENT + variant)
                literals.append(f"literal {variant} = {literal(member.value)}")
                picks[member] = f"({variant} = {literal(member.value)})"
            else:
                place = Place(union, (variant,))
                held = self.spell(member, place)
                notes = [f"{key}: {literal(tag)}" for tag in tags[member]]
                parts.append(f"{with_note('', 'Tag', notes, _INDENT)}    {variant}({held})")
                if uses[identity := self._identity(member)] == 1:
                    if self._is_boxed(member, place):
                        bare = self.spell(member, place._replace(by_value=False))
                        conversions.append((bare, f"Self::{variant}(it.into())"))
                    else:
                        conversions.append((held, f"Self::{variant}(it)"))
                    if identity is Primitive.STRING:
                        conversions.append(("&str", f"Self::{variant}(it.into())"))
                rules.append(f"variant {variant}")
                picks[member] = variant
        rules += literals
        if union.open:
            doc = "    /// An object of a kind that this version does not know.\n"
            parts.append(f"{doc}    {UNKNOWN_VARIANT}(json::Object)")
            rules.append(f"unknown {UNKNOWN_VARIANT}")
        rules += Routes(union, picks).rules
        return Item(name, f"pub enum {name}", _DERIVES, parts, "choice", rules, "", conversions)

    def _identity(self, type_: ir.Type) -> object:
        """Equal for any two types that may be the same type in Rust."""
        if isinstance(type_, ir.Ref):
            found = self._protocol.types[type_.name]
            is_plain = isinstance(found, ir.Alias) and found.name not in self._recursion.aliases
            return self._identity(*ir.types_in(found)) if is_plain else (found.name,)
        if type_ is Primitive.OBJECT:
            return self._identity(ir.MapOf(Primitive.ANY))
        if isinstance(type_, Primitive):
            return Primitive.INTEGER if type_ is Primitive.NOMINAL_INTEGER else type_
        return type(type_), *map(self._identity, ir.inner_types(type_)[:1])

    def _enum(self, enum: ir.Enum, name: str) -> Item:
        if not isinstance(enum, ir.Bitset):
            return self._variants(name, enum, enum.members, enum.open)
        flags = [*self._names.member_rows(enum)]
        head = f"pub struct {name}(pub u64);"
        rules = [f"{each.doc}    flag {each.name} = {each.value}".lstrip() for each in flags]
        return Item(name, head, _FLAG_DERIVES, None, "bitset", rules, flags=[f.name for f in flags])

    def _variants(self, name: str, enum: ir.Enum, kept: Sequence[ir.Member], is_open: bool) -> Item:
        is_text = isinstance(enum, ir.StringEnum)
        main: dict[str | int, str] = {}
        parts = []
        rules = []
        synonyms = []
        for member, variant in zip(kept, self._names.enum_variants(kept), strict=True):
            if main.setdefault(member.value, variant) == variant:
                doc = self._names.doc(member, _INDENT)
                value = literal(member.value)
                parts.append(with_note(doc, "Wire value", [value], _INDENT) + _INDENT + variant)
                rules.append(f"member {variant} = {value}")
            else:
                synonyms.append(f"synonym {variant} = {main[member.value]}")
        rules += synonyms
        if is_open:
            doc = "    /// A value that this version does not know.\n"
            parts.append(f"{doc}    {UNRECOGNIZED}({'String' if is_text else 'i64'})")
            rules += [f"refuse {literal(it.value)}" for it in enum.members if it.value not in main]
            rules.append(f"open {UNRECOGNIZED}")
        derives = f"Clone,{'' if is_open and is_text else ' Copy,'} Debug, PartialEq, Eq, Hash"
        macro = "string_enum" if is_text else "integer_enum"
        return Item(name, f"pub enum {name}", derives, parts, macro, rules)

    def _enum_part(self, name: str, of: str, values: Sequence[object], may_be_open: bool) -> Item:
        enum = self._protocol.types[of]
        whole = self._names.types[of]
        assert isinstance(enum, ir.Enum)
        is_open = may_be_open and (isinstance(enum, ir.Bitset) or enum.open)
        kept = [each for each in enum.members if each.value in values]
        item = self._variants(name, enum, kept, is_open)
        if not isinstance(enum, ir.Bitset):
            item.rules = [*item.rules, f"part_of {whole}"]
        item.doc = f"/// The part of [`{whole}`] that is valid in one place.\n"
        return item


def _is_native(type_: ir.Type) -> bool:
    is_fixed = isinstance(type_, ir.TupleOf) and len(ir.inner_types(type_)) == type_.required
    return is_fixed and 0 < len(ir.inner_types(type_)) <= _LONGEST_NATIVE_TUPLE
