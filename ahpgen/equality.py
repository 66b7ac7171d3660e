"""When two types are the same. Merging, naming and `diff` all ask here.

A type is described by its `Structure`: a label, and the types that it is made of. Partition
refinement then finds the classes of equal types, so recursive types need no special care.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, assert_never

from ahpgen import ir
from ahpgen.graphs import closure, partition
from ahpgen.ir import Primitive, Type


class Structure(NamedTuple):
    label: Hashable
    """What the type is by itself."""
    parts: Sequence[tuple[Hashable, Type]] = ()
    """The types in it, each with its role there."""


class WireView:
    """Sees what a tolerant reader does. Names, aliases, constraints and order do not count."""

    def __init__(self, protocol: ir.Protocol, roots: Iterable[Type]) -> None:
        """`roots` are the types to compare. Those that they are made of can be compared too."""
        self.protocol = protocol
        self.roots = list(roots)

    def plain(self, type_: Type) -> Type:
        """One spelling for those of a type that do not differ."""
        match self.protocol.resolve(type_):
            case Primitive.OBJECT:
                return ir.MapOf(Primitive.ANY)
            case ir.Literal(value):
                return ir.Literal(value)
            case resolved:
                return resolved

    def structure(self, type_: Type) -> Structure:
        match type_:
            case Primitive():
                return Structure(type_)
            case ir.Literal(value, enum):
                return Structure(ir.Literal(value), [("enum", ir.Ref(enum))] if enum else ())
            case ir.Ref(name):
                return self.declaration(self.protocol.types[name])
            case ir.EnumSubset():
                return self._subset(type_)
            case ir.Nullable():
                return self._choice(type_)
            case ir.ArrayOf(item):
                return Structure("array", [("item", item)])
            case ir.MapOf(value, keyed):
                return Structure("map", [(None, value), *((it.pattern, it.type) for it in keyed)])
            case ir.TupleOf(items, required, rest, middle, last):
                repeated = ("rest", middle or rest or Primitive.NEVER)
                parts = [*enumerate(items), repeated, *enumerate(last, -len(last))]
                return Structure(("tuple", required), parts)
            case _:
                assert_never(type_)

    def declaration(self, found: ir.Declaration) -> Structure:
        match found:
            case ir.Struct():
                fields = ((self._role(each), each.type) for each in found.fields)
                keyed = ((("keyed", each.pattern), each.type) for each in found.keyed)
                return Structure("object", [*fields, ("extra", found.extra), *keyed])
            case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
                return Structure(_enum_label(found, (each.value for each in found.members)))
            case ir.Alias():
                return Structure("alias", [("type", found.type)])
            case ir.Union():
                return self._choice(ir.Ref(found.name))
            case _:
                assert_never(found)

    def _role(self, field: ir.Field) -> Hashable:
        return field.name, field.presence

    def _subset(self, subset: ir.EnumSubset) -> Structure:
        enum = self.protocol.types[subset.enum]
        assert isinstance(enum, ir.Enum)
        return Structure(_enum_label(enum, subset.values))

    def _choice(self, type_: Type) -> Structure:
        """Choices inside a choice are the same as one flat choice."""
        reached = closure([type_], self._alternatives)
        unions = (self.protocol.declaration(each) for each in reached)
        openness = frozenset(
            each.switch.unknown_kinds if each.switch else ()
            for each in unions
            if isinstance(each, ir.Union) and each.open
        )
        atoms = (each for each in reached if not self._alternatives(each))
        parts = [("member", each) for each in atoms if self.plain(each) is not Primitive.NEVER]
        return Structure(("choice", openness), parts)

    def _alternatives(self, type_: Type) -> tuple[Type, ...]:
        if isinstance(resolved := self.protocol.resolve(type_), ir.Nullable):
            return resolved.inner, Primitive.NULL
        found = self.protocol.declaration(resolved)
        return found.members if isinstance(found, ir.Union) else ()


class ModelView(WireView):
    """Sees all that decides how a model behaves. Only names and descriptions do not count.

    No two parts of a structure have one role, so those of equal types can be paired.
    """

    def __init__(self, protocol: ir.Protocol, roots: Iterable[Type]) -> None:
        super().__init__(protocol, roots)
        self._structures: dict[str, Structure] = {}

    def plain(self, type_: Type) -> Type:
        while isinstance(type_, ir.Ref):
            alias = self.protocol.types[type_.name]
            if not isinstance(alias, ir.Alias) or alias.constraints:
                break
            type_ = alias.type
        return type_

    def declaration(self, found: ir.Declaration) -> Structure:
        if found.name not in self._structures:
            label, parts = super().declaration(found)
            is_extensible = isinstance(found, ir.Extensible) and found.extensible
            facts = (label, found.constraints or None, found.deprecated, is_extensible)
            self._structures[found.name] = Structure(facts, parts)
        return self._structures[found.name]

    def _role(self, field: ir.Field) -> Hashable:
        # Most fields have neither, and `None` is much quicker to hash.
        usage = None if field.usage is ir.ANY_USAGE or field.usage == ir.ANY_USAGE else field.usage
        constraints = field.constraints or None
        return field.name, field.presence, constraints, usage, field.sensitive, field.deprecated

    def _subset(self, subset: ir.EnumSubset) -> Structure:
        return Structure(frozenset(subset.values), [("enum", ir.Ref(subset.enum))])

    def _choice(self, type_: Type) -> Structure:
        union = self.protocol.declaration(type_)
        parts = list(enumerate(self._alternatives(type_)))
        if not isinstance(union, ir.Union):
            return Structure("nullable", parts)
        places = {member: index for index, member in parts}
        routes = tuple((kind, _route_label(route, places)) for kind, route in union.routes)
        return Structure((routes, union.open), parts)


def _enum_label(enum: ir.Enum, values: Iterable[str | int]) -> Hashable:
    is_open = isinstance(enum, ir.Bitset) or enum.open
    return type(enum).__name__, is_open, frozenset(values)


def _route_label(route: ir.Dispatch | None, places: Mapping[Type, int]) -> Hashable:
    """A route with each member's place in the union for the member."""
    if not isinstance(route, ir.Switch):
        return tuple(places[member] for member in ir.members_of(route))
    cases = frozenset((ir.Literal(tag.value), _route_label(to, places)) for tag, to in route.cases)
    others = (_route_label(route.absent, places), _route_label(route.otherwise, places))
    return route.key, cases, others, route.unknown_kinds


class Equality:
    """Compares the types of one protocol or of several, each as its view sees them."""

    def __init__(self, *views: WireView) -> None:
        self._views = views

    def class_of(self, view: WireView, type_: Type) -> Hashable:
        """Equal for two types exactly when they are."""
        return self._classes[view].get(view.plain(type_), type_)

    @cached_property
    def _classes(self) -> dict[WireView, dict[Type, int]]:
        numbers: dict[WireView, dict[Type, int]] = {view: {} for view in self._views}
        nodes: list[tuple[WireView, Type]] = []

        def number(view: WireView, plain: Type) -> int:
            found = numbers[view].setdefault(plain, len(nodes))
            if found == len(nodes):
                nodes.append((view, plain))
            return found

        for view in self._views:
            for root in view.roots:
                number(view, view.plain(root))
        labels: list[Hashable] = []
        edges = []
        roles: dict[Hashable, int] = {}
        for view, type_ in nodes:  # It grows as parts are numbered.
            label, parts = view.structure(type_)
            # A primitive equals only itself, so it can be part of the label and needs no edge.
            primitives = set()
            children = []
            for role, part in parts:
                key = roles.setdefault(role, len(roles))
                if type(plain := view.plain(part)) is Primitive:
                    primitives.add((key, plain))
                else:
                    children.append((key, number(view, plain)))
            labels.append((label, frozenset(primitives)))
            edges.append(children)
        classes = partition(labels, edges)
        return {
            view: {type_: classes[node] for type_, node in found.items()}
            for view, found in numbers.items()
        }
