"""From evaluated types to the draft's shapes, one definition at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ahpgen import draft
from ahpgen.diagnostics import Diagnostic, Span
from ahpgen.draft import Exact, Shape
from ahpgen.frontends.typescript.constraints import StringPatterns
from ahpgen.frontends.typescript.emptiness import emptied
from ahpgen.frontends.typescript.evaluate import Evaluator
from ahpgen.frontends.typescript.limits import OverLimit, Problem
from ahpgen.frontends.typescript.model import (
    NULLISH,
    ArrayType,
    Basic,
    Broken,
    EmptyLiteral,
    EnumType,
    Foreign,
    Index,
    Named,
    ObjectType,
    Operands,
    Pattern,
    Prop,
    TupleType,
    Type,
    UnionType,
    UniqueSymbol,
    declared_key,
    union,
)
from ahpgen.frontends.typescript.naming import describe, spell_key
from ahpgen.frontends.typescript.relevance import code_in, is_behaviour, json_method, stays_behind
from ahpgen.frontends.typescript.signatures import from_signature
from ahpgen.frontends.typescript.standard_names import WRITTEN_AS_TEXT
from ahpgen.frontends.typescript.symbols import Symbol
from ahpgen.ir import Primitive, SchemaRule, SchemaRules

MAX_INLINE_DEPTH = 64
MAX_GENERATIONS = 50
MAX_INSTANCES = 2000
MAX_PARTS = 20_000

_ANY_ARRAY = draft.Array(Primitive.ANY)
_NOT_OBJECTS = (_ANY_ARRAY, Primitive.STRING, Primitive.NUMBER, Primitive.BOOLEAN)
_PRIMITIVES: dict[Basic, Shape] = {
    Basic.STRING: Primitive.STRING,
    Basic.NUMBER: Primitive.NUMBER,
    Basic.BOOLEAN: Primitive.BOOLEAN,
    Basic.NULL: Primitive.NULL,
    Basic.OBJECT: draft.AnyOf((Primitive.OBJECT, _ANY_ARRAY), written=Primitive.OBJECT),
    Basic.NON_NULL: draft.AnyOf((Primitive.OBJECT, *_NOT_OBJECTS), written=Primitive.OBJECT),
    Basic.NEVER: Primitive.NEVER,
    Basic.UNDEFINED: Primitive.NEVER,
    Basic.UNKNOWN: Primitive.ANY,
    Basic.ANY: Primitive.ANY,
    Basic.EXCLUDED: Primitive.ANY,
}


@dataclass(eq=False)
class Entry:
    """A definition in the making."""

    key: str
    name: str
    type: Type
    owner: Symbol
    """Its declaration, or that of the first type to need it if it has none."""
    span: Span
    generation: int = 0
    """How many made-up definitions lead to it, itself included."""
    shape: Shape = Primitive.NEVER
    constraints: SchemaRules = ()
    links: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    dropped: dict[str, Problem] = field(default_factory=dict)
    """The optional fields that were left out, each by its dotted path."""


class Shapes:
    def __init__(self, evaluator: Evaluator, drops_code: bool) -> None:
        """With `drops_code`, an optional field that holds only code is left out."""
        self._drops_code = drops_code
        self._path: list[str] = []
        self._evaluator = evaluator
        self._operators = evaluator.operators
        self.entries: dict[Type, Entry] = {}
        self._patterns = StringPatterns(self._operators, self._is_linked)
        self._declared: list[Entry] = []
        self._made_up: list[Entry] = []
        self._runaways: dict[Symbol, Problem] = {}
        self._behaviours: dict[Named, bool] = {}
        self._selves: list[Type] = []
        self._inlining: list[Type] = []
        self._instances = self._parts = 0
        self._entry: Entry
        self._span: Span

    def declare(self, named: Named) -> Entry:
        """The entry for a type under its own name. `build` gives it a shape."""
        if named not in self.entries:
            assert named.symbol
            key = declared_key(named.symbol)
            self.entries[named] = Entry(key, named.name, named, named.symbol, named.span)
            self._declared.append(self.entries[named])
        return self.entries[named]

    def build(self) -> None:
        """Shape every entry so far, and all that they reach."""
        for entry in self._declared:
            self._instances = 0
            self._build(entry)
            # Depth first, so that a generic that branches for ever meets the limit early.
            while self._made_up:
                self._build(self._made_up.pop())
        self._declared.clear()

    def _build(self, entry: Entry) -> None:
        self._entry = entry
        self._span = entry.span
        self._parts = 0
        self._operators.meter.restart()
        try:
            if entry.owner in self._runaways:
                raise self._runaways[entry.owner]
            if entry.generation > MAX_GENERATIONS:
                name = entry.type.name if isinstance(entry.type, Named) else entry.owner.name
                message = (
                    f"`{name}` keeps making new types, more than {MAX_GENERATIONS} levels deep"
                )
                raise OverLimit(message, entry.span)
            entry.shape = self._own_shape(entry.type)
            entry.constraints = self._patterns.of(entry.type, entry.span, defining=True)
            if entry.shape is Primitive.NEVER and not entry.generation:
                self._warn_if_emptied(entry.name, entry.type, self._evaluator.operands(entry.owner))
        except Problem as problem:
            entry.problems.append(problem.at(self._span))
            if isinstance(problem, OverLimit):
                self._runaways[entry.owner] = problem

    def _warn_if_emptied(self, name: str, type_: Type, operands: Operands) -> None:
        if warning := emptied(name, type_, operands, self._span, self._operators):
            self._entry.warnings.append(warning)

    def _own_shape(self, type_: Type) -> Shape:
        self._operators.members(type_)  # Refuses a union that contains itself.
        if isinstance(resolved := self._operators.resolve(type_), Broken):
            raise resolved.problem
        # An alias of an instance takes the instance's shape, and its place in any recursion.
        self._selves = []
        while isinstance(type_, Named) and not (self._selves and self._is_declared(type_)):
            self._selves.append(type_)
            type_ = type_.target()
        if isinstance(type_, EnumType):
            return draft.Enumeration(type_.members)
        if isinstance(type_, Named):
            return self._shape(type_)
        if isinstance(type_, ObjectType):
            self._selves.append(type_)
        return self._structure(type_)

    def _is_declared(self, named: Named) -> bool:
        """Whether it is a declared type, with the default for any parameter."""
        symbol = named.symbol
        if symbol is None or not named.arguments:
            return symbol is not None
        if any(parameter.default is None for parameter in symbol.parameters):
            return False
        defaults = self._evaluator.instance(symbol).arguments
        return all(map(self._is_same_argument, named.arguments, defaults))

    def _is_same_argument(self, given: Type, default: Type) -> bool:
        """A default is often an alias of what is given, such as `any`."""
        if given == default:
            return True
        return isinstance(given, Basic) and self._operators.resolve(default) is given

    def _is_linked(self, type_: Type) -> bool:
        return type_ in self.entries or (isinstance(type_, Named) and self._is_declared(type_))

    def _link(self, entry: Entry) -> Shape:
        self._entry.links.append(entry)
        return draft.Link(entry.key)

    def _make_up(self, type_: Type, name: str) -> Shape:
        if type_ not in self.entries:
            user = self._entry
            self._instances += 1
            if self._instances > MAX_INSTANCES:
                message = f"`{user.owner.name}` needs more than {MAX_INSTANCES:,} generic instances"
                raise OverLimit(message, user.owner.type_sites[0].declaration.span)
            span = type_.span if isinstance(type_, Named) and type_.symbol else self._span
            key = f"ts:{len(self.entries)}"
            self.entries[type_] = Entry(key, name, type_, user.owner, span, user.generation + 1)
            self._made_up.append(self.entries[type_])
        return self._link(self.entries[type_])

    def _shape(self, type_: Type) -> Shape:
        self._parts += 1
        if self._parts > MAX_PARTS:
            message = f"`{self._entry.name}` expands to more than {MAX_PARTS:,} parts"
            raise OverLimit(message, self._entry.span)
        if isinstance(type_, Basic):
            return _PRIMITIVES[type_]
        if isinstance(type_, Named):
            return self._named(type_)
        if isinstance(type_, ArrayType | TupleType):
            return self._nested(type_, type_, self._structure)
        if not isinstance(type_, ObjectType):
            return self._structure(type_)
        if type_ in self._selves:
            return self._link(self._entry)
        return self._inline(type_, type_, self._structure)

    def _named(self, named: Named) -> Shape:
        if named not in self._behaviours:
            self._behaviours[named] = is_behaviour(
                named, self._operators, optional_methods=not self._drops_code
            )
        if self._behaviours[named]:
            message = f"`{named.name}` describes code, which cannot be sent as JSON"
            return self._refuse(Problem(message, self._span, named.name if named.symbol else None))
        if named.symbol and self._is_declared(named):
            return self._link(self.declare(self._evaluator.instance(named.symbol)))
        if named in self._selves:
            return self._link(self._entry)
        target = named.target()
        while isinstance(target, ObjectType) and target.unmarked:
            target = target.unmarked
        members = [each for each in self._operators.members(named) if each not in NULLISH]
        resolved = self._operators.resolve(named)
        if isinstance(resolved, Broken):
            return self._refuse(resolved.problem)
        if isinstance(target, Named) and self._is_declared(target):
            return self._shape(target)
        is_struct = isinstance(resolved, ObjectType) and bool(resolved.props)
        if is_struct or (isinstance(resolved, UnionType) and len(members) > 1):
            return self._make_up(named, describe(named))
        return self._inline(named, resolved, self._shape)

    def _inline(self, identity: Type, type_: Type, convert: Callable[[Type], Shape]) -> Shape:
        """Write a type in place, unless it turns out to contain itself and so needs a name."""
        if identity not in self._inlining and identity not in self.entries:
            shape = self._nested(identity, type_, convert)
            if identity not in self.entries:
                return shape
        name = describe(identity) if isinstance(identity, Named) else f"{self._entry.name}Node"
        return self._make_up(identity, name)

    def _nested(self, identity: Type, type_: Type, convert: Callable[[Type], Shape]) -> Shape:
        if len(self._inlining) >= MAX_INLINE_DEPTH:
            message = f"this type is nested more than {MAX_INLINE_DEPTH} levels deep"
            raise OverLimit(message, self._span)
        self._inlining.append(identity)
        try:
            return convert(type_)
        finally:
            self._inlining.pop()

    def _structure(self, type_: Type) -> Shape:
        match type_:
            case Basic():
                return _PRIMITIVES[type_]
            case Exact():
                if type_.enum and (symbol := self._evaluator.constants.enums.get(type_.enum)):
                    overridden = self._evaluator.overrides.key_of(symbol.name, symbol.namespace)
                    if overridden or self._evaluator.excludes(symbol):
                        return Exact(type_.value, name=type_.name, doc=type_.doc)
                    self._link(self.declare(self._evaluator.instance(symbol)))
                return type_
            case ObjectType(unmarked=unmarked) if unmarked:
                return self._shape(unmarked)
            case ObjectType():
                method = json_method(type_)
                return self._written_by(method) if method else self._object(type_)
            case UnionType(members=members):
                shapes = [self._shape(each) for each in members if _is_sent(each)]
                return shapes[0] if len(shapes) == 1 else draft.AnyOf(tuple(shapes))
            case ArrayType(item=item):
                return draft.Array(self._item(item))
            case TupleType(items=items, required=required, rest=rest, tail=tail):
                more = self._item(union([rest, *tail])) if rest else None
                first = tuple([self._item(item) for item in items])
                shape = draft.Tuple(first, required, more, labels=type_.labels)
                if not (rest and tail):
                    return shape
                last = tuple([self._item(item) for item in tail])
                return replace(shape, required=len(items), middle=self._item(rest), last=last)
            case Pattern():
                return Primitive.STRING
            case Foreign():
                is_text = type_.name in WRITTEN_AS_TEXT
                return Primitive.STRING if is_text else self._refuse(type_.problem())
            case Broken(problem=problem):
                return self._refuse(problem)
        return self._refuse(Problem("`infer` belongs in the test of a conditional type"))

    def _refuse(self, problem: Problem) -> Shape:
        self._entry.problems.append(problem.at(self._span))
        return Primitive.NEVER

    def _written_by(self, method: Prop) -> Shape:
        self._span = method.span
        return self._shape(from_signature("ReturnType", method.type(), self._operators))

    def _value(self, type_: Type) -> Shape:
        """`{}` alone is any value but null. With a name or in a union, it is a capability."""
        if not isinstance(_sole_member(type_), EmptyLiteral):
            return self._shape(type_)
        null = [Primitive.NULL] if Basic.NULL in self._operators.members(type_) else []
        return draft.AnyOf((draft.Object(), *_NOT_OBJECTS, *null), written=draft.Object())

    def _item(self, type_: Type) -> Shape:
        """In an array, `JSON.stringify` writes `undefined` as null."""
        return self._value(union([type_, Basic.NULL]) if self._may_be_absent(type_) else type_)

    def _may_be_absent(self, type_: Type) -> bool:
        if not isinstance(type_, Named | UnionType):
            return type_ is Basic.UNDEFINED
        try:
            members = self._operators.members(type_)
        except Problem:
            return False  # The member at fault reports it.
        return any(self._operators.resolve(member) is Basic.UNDEFINED for member in members)

    def _object(self, type_: ObjectType) -> draft.Object:
        for fault in type_.faults:
            self._refuse(fault.problem() if isinstance(fault, Foreign) else fault.problem)
        outer = self._span
        properties = tuple(filter(None, [self._property(*each) for each in type_.props.items()]))
        self._span = outer
        wide = [each for each in type_.indexes if each.key is Basic.STRING]
        is_map = bool(type_.indexes) and not properties
        every = self._values(type_.indexes if is_map else wide)
        if is_map and not any(isinstance(each.key, Pattern) for each in type_.indexes):
            return draft.Object((), every)
        keyed = tuple(
            draft.Keyed(
                self._patterns.key_pattern(each.key, type_.props),
                self._value(each.type()),
                spell_key(each.key),
            )
            for each in type_.indexes
            # Keys that hold code are never sent.
            if each not in wide and not code_in(each.type(), self._operators)
        )
        if is_map:
            return draft.Object(
                (), self._values(wide) or Primitive.ANY, keyed=keyed, any_value=every
            )
        return draft.Object(properties, every, keyed=keyed)

    def _values(self, indexes: Sequence[Index]) -> Shape | None:
        return self._value(union([each.type() for each in indexes])) if indexes else None

    def _property(self, name: str, prop: Prop) -> draft.Property | None:
        self._span = prop.span
        self._path.append(name)
        try:
            if stays_behind(prop, self._operators):
                return None
            type_ = prop.type()
            optional = prop.optional or self._may_be_absent(type_)
            if optional and self._drops_code and (code := code_in(type_, self._operators)):
                self._entry.dropped[".".join(self._path)] = code.at(prop.span)
                return None
            shape = self._value(type_)
            constraints = self._patterns.of(type_, prop.span)
            constraints += _format_of(type_, prop.span)
            if shape is Primitive.NEVER:
                self._warn_if_emptied(name, type_, prop.operands)
        except OverLimit:
            raise
        except Problem as problem:
            shape = self._refuse(problem)
            optional = True
            constraints = ()
        finally:
            self._path.pop()
        return draft.Property(name, shape, optional, prop.span, prop.doc, constraints)


def _is_sent(member: Type) -> bool:
    """`keyof` gives the symbols of a type too, and JSON has no such keys."""
    return member is not Basic.UNDEFINED and not isinstance(member, UniqueSymbol)


def _sole_member(type_: Type) -> Type | None:
    """The type without `null` and `undefined`, if that is no union."""
    if not isinstance(type_, UnionType):
        return type_
    others = [each for each in type_.members if each not in NULLISH]
    return others[0] if len(others) == 1 else None


def _format_of(type_: Type, span: Span) -> SchemaRules:
    """A `Date` or a `URL` is a string of a certain format."""
    match _sole_member(type_):
        case Foreign(name=name) if name in WRITTEN_AS_TEXT:
            return (SchemaRule({"format": WRITTEN_AS_TEXT[name]}, span),)
    return ()
