"""The items of the crate's modules: a plain definition, then the rules for a runtime macro."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.backend.recursion import Recursion
from ahpgen.backend.unions import UNKNOWN_VARIANT
from ahpgen.ir import Primitive
from ahpgen.targets.rust.names import UNRECOGNIZED, Names, type_name
from ahpgen.targets.rust.routes import route_rules, tags_of
from ahpgen.targets.rust.rustdoc import doc_comment, with_note
from ahpgen.targets.rust.syntax import literal

_INDENT = "    "
_LONGEST_NATIVE_TUPLE = 6
_DERIVES = "Clone, Debug, PartialEq"
_COPY_DERIVES = "Clone, Copy, Debug, Default, PartialEq, Eq, Hash"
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
        self._recursion = Recursion(names.protocol)

    def add(self, owner: ir.Named, item: Item) -> None:
        self.by_module[self._names.file(owner)].append(item)

    def declare(self, declaration: ir.Declaration) -> None:
        name = self._names.types[declaration.name]
        match declaration:
            case ir.Struct():
                item = self._struct(name, declaration)
            case ir.Union():
                item = self._union(name, declaration)
            case ir.Alias():
                item = self._alias(name, declaration)
            case ir.Bitset():
                item = self._bitset(name, declaration)
            case ir.StringEnum() | ir.IntegerEnum():
                item = self._enum(name, declaration, declaration.members, declaration.open)
            case _:
                assert_never(declaration)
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
                owner = place.owner.name
                is_boxed = place.by_value and self._recursion.needs_indirection(owner, type_)
                return f"Box<{spelled}>" if is_boxed else spelled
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
                wanted = type_name(" ".join((place.owner.name, *place.hint)))
                name = self._names.claim(
                    place.owner, ".".join(place.hint), wanted, wanted + "Value"
                )
                self.add(place.owner, self._named(name, type_, place._replace(path="")))
                return place.path + name
            case _:
                assert_never(type_)

    def _named(
        self, name: str, type_: ir.Literal | ir.EnumSubset | ir.TupleOf, place: Place
    ) -> Item:
        """The declaration of a literal, of a part of an enum or of a tuple."""
        if isinstance(type_, ir.EnumSubset):
            return self._enum_part(name, type_.enum, type_.values, may_be_open=True)
        if isinstance(type_, ir.Literal):
            if type_.enum:
                return self._enum_part(name, type_.enum, [type_.value], may_be_open=False)
            value = literal(type_.value)
            doc = doc_comment(f"Always `{value}`.")
            return Item(
                name, f"pub struct {name};", _COPY_DERIVES, None, "exact", [f"is {value}"], doc
            )
        types, rules = [], []
        for index, spelled in enumerate(self._positions(type_, place)):
            is_required = index < type_.required
            types.append(spelled if is_required else f"Option<{spelled}>")
            rules.append(f"{'required' if is_required else 'optional'} {index}")
        if type_.rest is not None:
            rules.append(f"rest {len(types)}")
            types.append(self.spell(ir.ArrayOf(type_.rest), place))
        head = f"pub struct {name}({', '.join('pub ' + each for each in types)});"
        return Item(name, head, _DERIVES, None, "tuple", rules, "/// An array typed by position.\n")

    def _positions(self, type_: ir.TupleOf, place: Place) -> list[str]:
        numbered = enumerate(type_.items)
        return [self.spell(each, place.inside(f"Item{n}", True)) for n, each in numbered]

    def _alias(self, name: str, alias: ir.Alias) -> Item:
        if isinstance(alias.type, ir.Literal | ir.EnumSubset | ir.TupleOf) and not _is_native(
            alias.type
        ):
            return self._named(name, alias.type, Place(alias))
        if alias.name in self._recursion.aliases:
            head = f"pub struct {name}(pub {self.spell(alias.type, Place(alias))});"
            return Item(name, head, _DERIVES, macro="newtype")
        # A cycle through this alias also passes a struct or a union, which has the box.
        spelled = self.spell(alias.type, Place(alias, by_value=False))
        return Item(name, f"pub type {name} = {spelled};")

    def _struct(self, name: str, struct: ir.Struct) -> Item:
        rules: dict[str, list[str]] = {
            kind: [] for kind in ("tag", "required", "optional", "three_state", "secret")
        }
        parts = []
        # A pinned field has first call on the name of its own type too.
        stored = sorted((it for it in struct.fields if not it.fixed), key=lambda it: not it.rename)
        types = {it.name: self.spell(it.type, Place(struct, (it.name,))) for it in stored}
        for field in struct.fields:
            if field.fixed:
                rules["tag"].append(f"{literal(field.name)} = {literal(field.fixed.value)}")
                continue
            member = self._names.fields(struct.name)[field.name]
            spelled = types[field.name]
            rule = f"{literal(field.name)} => {member}"
            if field.required:
                is_text = self._protocol.resolve(field.type) is Primitive.STRING
                rule += ": impl Into<String>" if is_text else f": {spelled}"
            else:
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
        derives = "Clone, PartialEq" if rules["required"] else "Clone, Default, PartialEq"
        in_order = [f"{kind} {rule}" for kind, each in rules.items() for rule in each]
        return Item(name, f"pub struct {name}", derives, parts, "object", in_order)

    def _union(self, name: str, union: ir.Union) -> Item:
        parts, rules, literals = [], [], []
        picks: dict[ir.Type, str] = {}
        conversions, tags = [], tags_of(union)
        uses = Counter([(union.name,), *map(self._identity, union.members)])
        for member, variant in zip(union.members, self._names.variants(union), strict=True):
            if isinstance(member, ir.Literal) and not member.enum:
                parts.append(_INDENT + variant)
                literals.append(f"literal {variant} = {literal(member.value)}")
                picks[member] = f"({variant} = {literal(member.value)})"
            else:
                held = self.spell(member, Place(union, (variant,)))
                parts.append(f"{with_note('', 'Tag', tags[member], _INDENT)}    {variant}({held})")
                if uses[identity := self._identity(member)] == 1:
                    bare = held[4:-1] if held.startswith("Box<") else held
                    conversions.append((bare, f"Self::{variant}(it{'.into()' * (bare != held)})"))
                    if identity is Primitive.STRING:
                        conversions.append(("&str", f"Self::{variant}(it.into())"))
                rules.append(f"variant {variant}")
                picks[member] = variant
        rules += literals
        if union.open:
            doc = "    /// An object of a kind that this version does not know.\n"
            parts.append(f"{doc}    {UNKNOWN_VARIANT}(json::Object)")
            rules.append(f"unknown {UNKNOWN_VARIANT}")
        rules += route_rules(union, picks)
        return Item(name, f"pub enum {name}", _DERIVES, parts, "choice", rules, "", conversions)

    def _identity(self, type_: ir.Type) -> object:
        """Equal for any two types that may be the same type in Rust."""
        if isinstance(type_, ir.Ref):
            found = self._protocol.types[type_.name]
            is_plain = isinstance(found, ir.Alias) and found.name not in self._recursion.aliases
            return self._identity(*ir.types_in(found)) if is_plain else (found.name,)
        if isinstance(type_, Primitive):
            return Primitive.INTEGER if type_ is Primitive.NOMINAL_INTEGER else type_
        return type(type_), *map(self._identity, ir.inner_types(type_)[:1])

    def _enum(
        self,
        name: str,
        enum: ir.Enum,
        members: Sequence[ir.Member],
        is_open: bool,
        refused: Sequence[str | int] = (),
    ) -> Item:
        is_text = isinstance(enum, ir.StringEnum)
        variants = self._names.enum_variants(members)
        main: dict[str | int, str] = {}
        parts, rules, synonyms = [], [], []
        for member, variant in zip(members, variants, strict=True):
            if main.setdefault(member.value, variant) == variant:
                doc, value = self._names.doc(member, _INDENT), literal(member.value)
                parts.append(with_note(doc, "Wire value", [value], _INDENT) + _INDENT + variant)
                rules.append(f"member {variant} = {value}")
            else:
                synonyms.append(f"synonym {variant} = {main[member.value]}")
        rules += synonyms
        if is_open:
            doc = "    /// A value that this version does not know.\n"
            parts.append(f"{doc}    {UNRECOGNIZED}({'String' if is_text else 'i64'})")
            rules += [f"refuse {literal(each)}" for each in refused]
            rules.append(f"open {UNRECOGNIZED}")
        copy = "" if is_open and is_text else " Copy,"
        derives = f"Clone,{copy} Debug, PartialEq, Eq, Hash"
        macro = "string_enum" if is_text else "integer_enum"
        return Item(name, f"pub enum {name}", derives, parts, macro, rules)

    def _enum_part(
        self, name: str, whole: str, values: Sequence[ir.Scalar], may_be_open: bool
    ) -> Item:
        enum = self._protocol.types[whole]
        assert isinstance(enum, ir.Enum)
        is_open = may_be_open and (isinstance(enum, ir.Bitset) or enum.open)
        members = [each for each in enum.members if each.value in values]
        refused = [each.value for each in enum.members if each.value not in values]
        item = self._enum(name, enum, members, is_open, refused)
        if not isinstance(enum, ir.Bitset):
            item.rules = [*item.rules, f"part_of {self._names.types[whole]}"]
        item.doc = f"/// The part of [`{self._names.types[whole]}`] that is valid in one place.\n"
        return item

    def _bitset(self, name: str, bitset: ir.Bitset) -> Item:
        flags = list(self._names.member_rows(bitset, _INDENT))
        rules = [f"{each.doc}    flag {each.name} = {each.value}".lstrip() for each in flags]
        head, names = f"pub struct {name}(pub u64);", [each.name for each in flags]
        return Item(name, head, _COPY_DERIVES, None, "bitset", rules, flags=names)


def _is_native(type_: ir.Type) -> bool:
    return (
        isinstance(type_, ir.TupleOf)
        and type_.rest is None
        and 0 < len(type_.items) == type_.required <= _LONGEST_NATIVE_TUPLE
    )
