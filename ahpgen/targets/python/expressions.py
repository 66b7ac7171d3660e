"""The expressions that decode and encode one value, as a codec module writes them."""

from collections import defaultdict
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.python.syntax import BUILTINS, literal, tuple_of
from ahpgen.backend.unions import required_keys
from ahpgen.graphs import closure
from ahpgen.ir import Primitive, Type
from ahpgen.targets.python.names import Names

_CONTAINERS = (ir.ArrayOf, ir.MapOf, ir.TupleOf, ir.Nullable)
# Any other primitive's check has the primitive's own name.
_CHECKS = {
    Primitive.NOMINAL_INTEGER: "number",
    Primitive.OBJECT: "json_object",
    Primitive.ANY: "anything",
    Primitive.NEVER: "nothing",
}
# The usual Python type of each primitive. A value of that type needs no call to check it.
_FAST_TYPES = {**BUILTINS, Primitive.NUMBER: "int", Primitive.OBJECT: "dict"}
DISPATCH = "dispatch"


def codec_module_name(module: str) -> str:
    return f"for_{module}"


class Expressions:
    """Writes the expressions of one codec module, and notes what they import."""

    def __init__(self, names: Names, module: str) -> None:
        self.names = names
        self._protocol = names.protocol
        self._module = module
        self.imports: dict[str, set[str]] = defaultdict(set)

    def helper(self, path: str) -> str:
        """The runtime's `module.function`, by the name that it is imported under."""
        module, name = path.split(".")
        self.imports[f".{module}"].add(name)
        return name

    def call(self, path: str, *arguments: str) -> str:
        return f"{self.helper(path)}({', '.join(arguments)})"

    def model(self, name: str, home: ir.Declaration) -> str:
        """A name from the model module that holds a declaration."""
        self.imports[f"..{self.names.file(home)}"].add(name)
        return name

    def function(self, verb: str, declaration: ir.Declaration) -> str:
        """A declaration's decoder or encoder, as this module calls it."""
        name = f"{verb}_{self.names.functions[declaration.name]}"
        home = codec_module_name(self.names.file(declaration))
        if isinstance(declaration, ir.Union):
            home = DISPATCH
        if home == self._module:
            return name
        self.imports["."].add(home)
        return f"{home}.{name}"

    def simplify(self, type_: Type) -> Type:
        """See through aliases, except those of containers, which may contain themselves."""
        resolved = self._protocol.resolve(type_)
        if not isinstance(resolved, _CONTAINERS):
            return resolved
        return Primitive.OBJECT if resolved == ir.MapOf(Primitive.ANY) else type_

    # Decoding

    def decoder(self, type_: Type) -> str:
        """A callable that decodes the type."""
        simple = self.simplify(type_)
        if isinstance(simple, Primitive):
            return self.helper(f"values.{_CHECKS.get(simple, simple.value)}")
        if isinstance(simple, ir.Ref):
            return self.function("decode", self._protocol.types[simple.name])
        return f"lambda item: {self.decode(type_, 'item')}"

    def decode(self, type_: Type, value: str) -> str:
        """An expression that decodes `value`, and evaluates it once."""
        match simple := self.simplify(type_):
            case ir.Literal(exact):
                return self.call("values.exactly", value, literal(exact))
            case ir.EnumSubset(enum, values):
                whole = self.decoder(ir.Ref(enum))
                return self.call("values.some_of", value, whole, literal(values))
            case ir.Nullable(inner):
                return self.call("values.nullable", value, self.decoder(inner))
            case ir.ArrayOf(item):
                is_tagged = [*map(type, self._routes(item).values())] == [ir.Switch]
                helper = "unions.tagged_array" if is_tagged else "values.array"
                return self.call(helper, value, self.decoder(item))
            case ir.MapOf(item, keyed) if keyed:
                rules = self.rules(keyed)
                return self.call("patterns.keyed_mapping", value, self.decoder(item), rules)
            case ir.MapOf(item):
                return self.call("values.mapping", value, self.decoder(item))
            case ir.TupleOf(items, middle=middle, last=last) if middle:
                first, end = (tuple_of([*map(self.decoder, row)]) for row in (items, last))
                return self.call("patterns.with_ending", value, first, self.decoder(middle), end)
            case ir.TupleOf(items, required, rest):
                decoders = tuple_of([*map(self.decoder, items)])
                tail = [self.decoder(rest)] if rest else []
                return self.call("values.positional", value, decoders, str(required), *tail)
            case Primitive() | ir.Ref():
                return f"{self.decoder(type_)}({value})"
            case _:
                assert_never(simple)

    def rules(self, keyed: tuple[ir.Keyed, ...]) -> str:
        return tuple_of([f"({literal(it.pattern)}, {self.decoder(it.type)})" for it in keyed])

    def usual_type(self, type_: Type) -> str | None:
        """A Python type whose values are fit to store as they are."""
        picks = [to.member for to in self._routes(type_).values() if isinstance(to, ir.Pick)]
        found = map(self.simplify, picks or [type_])
        return next((_FAST_TYPES[each] for each in found if each in _FAST_TYPES), None)

    def object_member(self, type_: Type) -> Type | None:
        """The member of a union that takes every object, where that is a model."""
        to = self._routes(type_).get(ir.Kind.OBJECT)
        if not isinstance(to, ir.Pick):
            return None
        is_model = isinstance(self._protocol.declaration(self.simplify(to.member)), ir.Struct)
        return to.member if is_model else None

    def _routes(self, type_: Type) -> dict[ir.Kind, ir.Dispatch]:
        """The routes that can be followed without the union's own decoder."""
        found = self._protocol.declaration(self.simplify(type_))
        return dict(found.routes) if isinstance(found, ir.Union) and not found.outlines else {}

    # Encoding

    def encode(self, type_: Type, value: str) -> str:
        """An expression for the JSON form of `value`, which is `value` where nothing changes."""
        simple = self.simplify(type_)
        found = self._protocol.declaration(simple)
        if isinstance(simple, ir.EnumSubset):
            found = self._protocol.types[simple.enum]
        if simple is Primitive.ANY:
            return self.call("registry.plain", value)
        if self._is_json_already(simple):
            return value
        if isinstance(found, ir.Struct):
            return f"{self.function('encode', found)}({value})"
        if isinstance(found, ir.Enum):
            return self.call("values.raw_value", value)
        inner = self.simplify(simple.inner) if isinstance(simple, ir.Nullable) else simple
        if union := self._tagged_by_class(inner):
            return self.call("writing.member", value, union)
        if isinstance(simple, ir.ArrayOf):
            item = self.simplify(simple.item)
            if self._is_json_already(item):
                return self.call("writing.listed", value)
            if isinstance(struct := self._protocol.declaration(item), ir.Struct):
                return self.call("writing.each", value, self.function("encode", struct))
            if union := self._tagged_by_class(item):
                return self.call("writing.members", value, union)
        if self._needs_a_tag(type_):
            return self.call("writing.verified", value, self.decoder(type_))
        return self.call("registry.to_json", value)

    def _is_json_already(self, type_: Type) -> bool:
        inner = self.simplify(type_.inner) if isinstance(type_, ir.Nullable) else type_
        return isinstance(inner, Primitive | ir.Literal) and inner is not Primitive.ANY

    def _tagged_by_class(self, type_: Type) -> str | None:
        """The alias of a tagged union in which each class writes its tag."""
        union = self._protocol.declaration(type_)
        if not isinstance(union, ir.Union) or not union.tag or not (switch := union.switch):
            return None
        untagged = ir.members_of(switch.absent)
        tagged = (each for each in ir.members_of(switch) if each not in untagged)
        if all(union.tag in required_keys(self._protocol, each) for each in tagged):
            return self.model(self.names.types[union.name], union)
        return None

    def _needs_a_tag(self, type_: Type) -> bool:
        """Whether a tagged union can be reached without passing through a model."""
        types = self._protocol.types

        def inside(name: str) -> list[str]:
            return [] if isinstance(types[name], ir.Struct) else ir.names_used_by(types[name])

        reached = closure(ir.names_in(type_), inside)
        return any(isinstance(found := types[name], ir.Union) and found.tag for name in reached)
