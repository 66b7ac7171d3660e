"""Looking into types: unions' members, `keyof`, indexed access, tuples and template literals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, product
from math import prod

from ahpgen.diagnostics import Span
from ahpgen.draft import Exact
from ahpgen.frontends.typescript.lexical import number_spelled, to_text
from ahpgen.frontends.typescript.limits import (
    MAX_COMBINATIONS,
    Lazy,
    Meter,
    OverLimit,
    Problem,
    check_combinations,
    circular_problem,
)
from ahpgen.frontends.typescript.model import (
    FALSE,
    NULLISH,
    TOPS,
    TRUE,
    ArrayType,
    Basic,
    Broken,
    Foreign,
    Infer,
    Named,
    ObjectType,
    Pattern,
    Prop,
    TupleType,
    Type,
    UnionType,
    as_tuple,
    union,
)

MAX_EXPANSIONS = 1000
MAX_TEXT = 1 << 20


class Operators:
    def __init__(self, meter: Meter) -> None:
        self.meter = meter

    def lazy(self, compute: Callable[[], Type], name: str, span: Span) -> Lazy[Type]:
        return Lazy(self.meter, compute, name, span)

    def resolve(self, type_: Type) -> Type:
        """Follow names to the type that they stand for."""
        if not isinstance(type_, Named):
            return type_
        chain: dict[Named, None] = {}
        expansions = 0
        while isinstance(type_, Named):
            expansions += bool(type_.arguments)
            if type_.resolved:
                type_ = type_.resolved
            elif type_ in chain:
                type_ = Broken(circular_problem(type_.name, type_.span))
            elif expansions > MAX_EXPANSIONS:
                message = f"`{type_.name}` is still expanding after {MAX_EXPANSIONS:,} rounds"
                type_ = Broken(Problem(message, type_.span))
            else:
                chain[type_] = None
                type_ = type_.target()
        for named in chain:
            named.resolved = type_
        return type_

    def inspect(self, type_: Type) -> Type:
        """Resolve a type whose content is needed, and so must not be broken."""
        resolved = self.resolve(type_)
        for fault in resolved.faults if isinstance(resolved, ObjectType) else [resolved]:
            if isinstance(fault, Broken):
                raise fault.problem.with_traceback(None)
        return resolved

    def members(self, type_: Type) -> tuple[Type, ...]:
        """A union's members at any depth. One that is no union itself keeps its name."""
        resolved = self.resolve(type_)
        if isinstance(resolved, UnionType):
            if not isinstance(type_, Named):
                return self._flatten(resolved)
            if not type_.members:
                nested = resolved
                type_.members = Lazy(
                    self.meter, lambda: self._flatten(nested), type_.name, type_.span
                )
            return type_.members()
        if resolved is Basic.BOOLEAN:
            return (TRUE, FALSE)
        return () if resolved is Basic.NEVER else (type_,)

    def _flatten(self, type_: UnionType) -> tuple[Type, ...]:
        return tuple(dict.fromkeys(leaf for each in type_.members for leaf in self.members(each)))

    def leaves(self, type_: Type) -> list[Type]:
        """A union's members at any depth, inspected."""
        members = self.members(type_)
        self.meter.spend(len(members))
        return [self.inspect(member) for member in members]

    def distribute(self, type_: Type, change: Callable[[Type], Type]) -> Type:
        """Change each member of a union. A named part that comes out the same keeps its name."""
        members = self.members(type_)
        self.meter.spend(len(members))
        changed = {member: change(member) for member in members}

        def rebuild(part: Type) -> Type:
            inside = self.members(part)
            if all(changed[member] == member for member in inside):
                return part
            resolved = self.resolve(part)
            with self.meter:
                if isinstance(resolved, UnionType):
                    return union([rebuild(each) for each in resolved.members])
                return union([changed[member] for member in inside])

        return rebuild(type_)

    def without(self, type_: Type, *unwanted: Basic) -> Type:
        return self.distribute(
            type_, lambda each: Basic.NEVER if self.resolve(each) in unwanted else each
        )

    # Keys and properties

    def object_view(self, type_: Type) -> ObjectType:
        """An object type, or the properties that all the members of a union have."""
        objects = []
        for leaf in self.leaves(type_):
            if isinstance(leaf, Foreign):
                raise leaf.problem()
            if not isinstance(leaf, ObjectType):
                raise Problem("this needs an object type")
            objects.append(leaf)
        if len(objects) < 2:
            return objects[0] if objects else ObjectType({})
        shared = [name for name in objects[0].props if all(name in each.props for each in objects)]
        return ObjectType(
            {name: self._either(name, [each.props[name] for each in objects]) for name in shared}
        )

    def _either(self, name: str, props: list[Prop]) -> Prop:
        type_ = self.lazy(lambda: union([prop.type() for prop in props]), name, props[0].span)
        return props[0]._replace(type=type_, optional=any(prop.optional for prop in props))

    def keyof(self, type_: Type) -> Type:
        leaves = self.leaves(type_)
        if Basic.EXCLUDED in leaves:
            return Basic.EXCLUDED
        if not leaves or Basic.ANY in leaves:
            return union([Basic.STRING, Basic.NUMBER])
        if any(leaf in (*NULLISH, Basic.UNKNOWN, Basic.OBJECT, Basic.NON_NULL) for leaf in leaves):
            return Basic.NEVER
        if len(leaves) == 1 and isinstance(leaves[0], ArrayType | TupleType):
            positions = range(len(as_tuple(leaves[0]).items))
            return union([*(Exact(str(at)) for at in positions), Basic.NUMBER])
        view = self.object_view(type_)
        keys: list[Type] = [*(prop.key for prop in view.props.values()), *view.symbols]
        for index in view.indexes:
            keys += [index.key, Basic.NUMBER] if index.key is Basic.STRING else [index.key]
        return union(keys)

    def index(self, target: Type, key: Type) -> Type:
        """`target[key]`."""
        keys = self.leaves(key)
        leaves = self.leaves(target)
        self.meter.spend(len(keys) * len(leaves))
        return union([self._lookup(leaf, each) for leaf in leaves for each in keys])

    def _lookup(self, target: Type, key: Type) -> Type:
        if target in TOPS or key is Basic.EXCLUDED:
            return target if target in TOPS else key
        if isinstance(target, Foreign):
            raise target.problem()
        name = to_text(key.value) if isinstance(key, Exact) else None
        if isinstance(target, ObjectType):
            if prop := target.symbols.get(key) if name is None else target.props.get(name):
                return union([prop.type(), Basic.UNDEFINED]) if prop.optional else prop.type()
            if target.indexes:
                fitting = [index for index in target.indexes if index.key == key] or [
                    index for index in target.indexes if _has_affixes(name or "", index.key)
                ]
                wide = [index for index in target.indexes if index.key is Basic.STRING]
                return union([index.type() for index in fitting or wide or target.indexes])
        elif isinstance(target, ArrayType | TupleType):
            if found := _item(as_tuple(target), key, name):
                return found
        elif name == "length" and (target is Basic.STRING or isinstance(target, Exact)):
            return Basic.NUMBER
        what = "index signature" if name is None else f"property `{name}`"
        raise Problem(f"the type has no {what}")

    # Building

    def tuple_of(self, elements: Iterable[tuple[Type, bool, bool]]) -> Type:
        """A tuple from elements, each with whether it is optional and whether it is spread."""
        built: list[TupleType] = [TupleType((), 0)]
        for parts in self._runs(elements):
            check_combinations(len(built) * len(parts))
            built = [_concatenate(left, right) for left in built for right in parts]
            self.meter.spend(len(built))
        return union(
            each if each.items or each.tail or not each.rest else ArrayType(each.rest)
            for each in built
        )

    def _runs(self, elements: Iterable[tuple[Type, bool, bool]]) -> Iterator[list[TupleType]]:
        """The choices for each stretch. Adding plain items one at a time would be quadratic."""
        for (optional, spread), run in groupby(elements, lambda element: element[1:]):
            types = tuple(type_ for type_, _, _ in run)
            if spread:
                yield from ([self._spread(leaf) for leaf in self.leaves(each)] for each in types)
            else:
                yield [TupleType(types, 0 if optional else len(types))]

    def _spread(self, type_: Type) -> TupleType:
        if isinstance(type_, ArrayType | TupleType):
            return as_tuple(type_)
        if isinstance(type_, Infer):
            return TupleType((), 0, Infer(type_.name, type_.constraint, spread=True))
        if type_ in TOPS:
            return TupleType((), 0, type_)
        raise Problem("only an array or a tuple can be spread")

    def template(self, parts: Sequence[Type]) -> Type:
        choices = [self.leaves(part) for part in parts]
        count = prod(map(len, choices))
        check_combinations(count)
        self.meter.spend(count)
        return union([_joined(combination) for combination in product(*choices)])


def _has_affixes(name: str, key: Type) -> bool:
    if not isinstance(key, Pattern):
        return key is Basic.NUMBER and number_spelled(name) is not None
    return name.startswith(key.texts[0]) and name.endswith(key.texts[-1])


def _item(target: TupleType, key: Type, name: str | None) -> Type | None:
    count = len(target.items)
    if name == "length":
        sizes = range(target.required, count + 1)
        return Basic.NUMBER if target.rest else union(map(Exact, sizes))
    if key is Basic.NUMBER:
        return union([target.element, Basic.UNDEFINED if target.required < count else Basic.NEVER])
    position = number_spelled(name or "")
    if not isinstance(position, int) or position < 0:
        return None
    if position >= count:
        return union([target.rest, *target.tail]) if target.rest else None
    item = target.items[position]
    return item if position < target.required else union([item, Basic.UNDEFINED])


def _concatenate(left: TupleType, right: TupleType) -> TupleType:
    if len(left.items) + len(left.tail) + len(right.items) > MAX_COMBINATIONS:
        raise OverLimit(f"this tuple has more than {MAX_COMBINATIONS:,} items")
    if left.rest is None:
        required = len(left.items) + right.required if right.required else left.required
        return TupleType(left.items + right.items, required, right.rest, right.tail)
    if right.rest is None:
        return TupleType(left.items, left.required, left.rest, left.tail + right.items)
    rest = union([left.rest, *left.tail, *right.items, right.rest])
    return TupleType(left.items, left.required, rest, right.tail)


def _joined(parts: Iterable[Type]) -> Type:
    texts: list[str] = [""]
    holes: list[Type] = []
    for part in parts:
        if isinstance(part, Exact):
            texts[-1] += to_text(part.value)
        elif isinstance(part, Basic) and part in NULLISH:
            texts[-1] += part.value
        elif isinstance(part, Pattern):
            texts[-1:] = [texts[-1] + part.texts[0], *part.texts[1:]]
            holes += part.holes
        else:
            holes.append(part)
            texts.append("")
    check_text(len(holes) + sum(map(len, texts)))
    if holes == [Basic.STRING] and not any(texts):
        return Basic.STRING
    return Pattern(tuple(texts), tuple(holes)) if holes else Exact(texts[0])


def check_text(length: int) -> None:
    if length > MAX_TEXT:
        raise OverLimit(f"this string has more than {MAX_TEXT:,} characters")
