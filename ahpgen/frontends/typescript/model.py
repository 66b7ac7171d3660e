"""Types as the evaluator sees them. Names and properties stay unevaluated until they are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import NamedTuple, TypeAlias

from ahpgen.diagnostics import Span
from ahpgen.draft import Exact
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.nodes import FunctionNode, Parameter
from ahpgen.frontends.typescript.symbols import Scope, Symbol
from ahpgen.ir import NO_DOC, Doc


class Basic(Enum):
    STRING = "string"
    NUMBER = "number"
    BOOLEAN = "boolean"
    NULL = "null"
    UNDEFINED = "undefined"
    OBJECT = "object"
    NON_NULL = "Object"
    NEVER = "never"
    UNKNOWN = "unknown"
    ANY = "any"
    EXCLUDED = "excluded"
    """Stands for a type that the config leaves out. Whatever is derived from it is unknown too."""


TOPS = (Basic.UNKNOWN, Basic.ANY, Basic.EXCLUDED)
NULLISH = (Basic.NULL, Basic.UNDEFINED)
TRUE = Exact(True)
FALSE = Exact(False)


class _Structural:
    """Equal by content. The hash is kept, because types share their parts many times over."""

    def __init__(self, *content: object) -> None:
        self._content = content
        self._hash = hash(content)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Structural) or type(other) is not type(self):
            return False
        return self._hash == other._hash and self._content == other._content


class ArrayType(_Structural):
    def __init__(self, item: Type, readonly: bool = False) -> None:
        super().__init__(item, readonly)
        self.item = item
        self.readonly = readonly


class TupleType(_Structural):
    """`[...items, ...rest[], ...tail]`, of whose items the first `required` must be there."""

    def __init__(
        self,
        items: tuple[Type, ...],
        required: int,
        rest: Type | None = None,
        tail: tuple[Type, ...] = (),
        labels: tuple[str, ...] = (),
        readonly: bool = False,
    ) -> None:
        super().__init__(items, required, rest, tail, readonly)
        self.readonly = readonly
        self.items = items
        self.required = required
        self.rest = rest
        self.tail = tail
        self.labels = labels
        """As for the compiler, they have no say in which types are equal."""

    @property
    def element(self) -> Type:
        return union([*self.items, self.rest or Basic.NEVER, *self.tail])


class UnionType(_Structural):
    def __init__(self, members: tuple[Type, ...]) -> None:
        super().__init__(members)
        self.members = members


class EnumType(UnionType):
    members: tuple[Exact, ...]


class Pattern(_Structural):
    """A template literal type with endless values. Its texts surround its holes."""

    def __init__(self, texts: tuple[str, ...], holes: tuple[Type, ...]) -> None:
        super().__init__(texts, holes)
        self.texts = texts
        self.holes = holes


class Infer(_Structural):
    """`infer name`. A spread one, in a tuple, takes all the remaining items."""

    def __init__(self, name: str, constraint: Type | None, spread: bool = False) -> None:
        super().__init__(name, constraint, spread)
        self.name = name
        self.constraint = constraint
        self.spread = spread


class Foreign(_Structural):
    """A type that JSON cannot carry. Operators may still pass it around, or drop it."""

    FUNCTION = "function"
    GENERIC_FUNCTION = "generic function"

    def __init__(self, name: str, span: Span, type_arguments: tuple[Type, ...] = ()) -> None:
        super().__init__(name, span, type_arguments)
        self.name = name
        self.span = span
        self.type_arguments = type_arguments

    @property
    def is_function(self) -> bool:
        return self.name in (self.FUNCTION, self.GENERIC_FUNCTION)

    def problem(self) -> Problem:
        if self.is_function:
            return Problem("a function cannot be sent as JSON", self.span)
        return Problem(f"`{self.name}` cannot be sent as JSON", self.span, self.name)


class UniqueSymbol(Foreign):
    """One symbol. As a key it never reaches JSON, but a conditional type can test for it."""

    def __init__(self, span: Span, well_known: str = "") -> None:
        """`well_known` is the name of a symbol such as `Symbol.iterator`."""
        super().__init__("symbol", span)
        _Structural.__init__(self, well_known or span)
        self.well_known = well_known


class Function(Foreign):
    """A function whose signature is written out. `bound` is what its type parameters stand for."""

    def __init__(
        self,
        node: FunctionNode,
        env: Env,
        bound: tuple[Type, ...],
        arguments: Callable[[], Type],
        result: Callable[[], Type],
    ) -> None:
        super().__init__(self.GENERIC_FUNCTION if node.generic else self.FUNCTION, node.span, bound)
        self.node = node
        self.env = env
        self.arguments = arguments
        self.result = result


class Broken(_Structural):
    """A problem in the place of a type, so that its neighbours' problems are found too."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message, problem.span)
        self.problem = problem


Operands: TypeAlias = "tuple[Callable[[], Type], ...]"


class Prop(NamedTuple):
    key: Exact | UniqueSymbol
    """What `keyof` gives for it."""
    type: Callable[[], Type]
    optional: bool
    span: Span
    doc: Doc = NO_DOC
    method: bool = False
    in_class: bool = False
    """If it is code, it stays behind when the instance is sent. Elsewhere that is an error."""
    operands: Operands = ()
    """The types that it was narrowed from, if any."""


class Index(NamedTuple):
    key: Type
    type: Callable[[], Type]


class ObjectType:
    def __init__(
        self,
        props: dict[str, Prop],
        indexes: Iterable[Index] = (),
        faults: Iterable[Foreign | Broken] = (),
        is_interface: bool = False,
        symbols: Mapping[Type, Prop] | None = None,
    ) -> None:
        self.symbols = symbols or {}
        """The properties whose keys are symbols."""
        self.unmarked: Type | None = None
        """The type that this is on the wire, if it only adds such properties to that one."""
        self.is_interface = is_interface
        """An interface or a class may have more keys, so it is no map unless it says so."""
        self.props = props
        self.indexes = tuple(indexes)
        self.faults = tuple(faults)
        """Call signatures, and bases and keys that could not be evaluated."""

    @property
    def slots(self) -> list[Prop | Index]:
        return [*self.props.values(), *self.indexes]

    @property
    def has_only_symbols(self) -> bool:
        return not (self.props or self.indexes or self.faults)


class EmptyLiteral(ObjectType):
    """`{}` as it is written, which the compiler takes for any value but null."""


class Named:
    """A declared type or a library type, with its arguments. There is one of each."""

    target: Callable[[], Type]
    """The type that the name stands for, which may be another name."""
    members: Callable[[], tuple[Type, ...]] | None = None
    resolved: Type | None = None

    def __init__(
        self, name: str, arguments: tuple[Type, ...], span: Span, symbol: Symbol | None = None
    ) -> None:
        self.name = name
        self.arguments = arguments
        self.span = span
        self.symbol = symbol


Type: TypeAlias = (
    Basic
    | Exact
    | Named
    | ObjectType
    | ArrayType
    | TupleType
    | UnionType
    | Pattern
    | Infer
    | Foreign
    | Broken
)


class Env(NamedTuple):
    """Where a type is written, and what its type parameters stand for."""

    scope: Scope
    bindings: Mapping[str, Type]
    parameters: tuple[Parameter, ...] = ()

    def bind(self, bindings: Mapping[str, Type]) -> Env:
        return Env(self.scope, {**self.bindings, **bindings}, self.parameters)


def union(types: Iterable[Type]) -> Type:
    """The union of some types, in order. Named members are not looked into."""
    members: dict[Type, None] = {}
    for type_ in types:
        members.update(dict.fromkeys(type_.members if isinstance(type_, UnionType) else [type_]))
    members.pop(Basic.NEVER, None)
    if TRUE in members and FALSE in members:
        members = {Basic.BOOLEAN if each in (TRUE, FALSE) else each: None for each in members}
    if len(members) > 1:
        return UnionType(tuple(members))
    return next(iter(members), Basic.NEVER)


def basic_of(literal: Exact) -> Basic:
    if isinstance(literal.value, bool):
        return Basic.BOOLEAN
    return Basic.STRING if isinstance(literal.value, str) else Basic.NUMBER


def as_readonly(type_: Type) -> Type:
    """For any type but an array or a tuple, `readonly` changes no comparison."""
    if isinstance(type_, TupleType):
        return TupleType(type_.items, type_.required, type_.rest, type_.tail, type_.labels, True)
    return ArrayType(type_.item, readonly=True) if isinstance(type_, ArrayType) else type_


def as_tuple(type_: ArrayType | TupleType) -> TupleType:
    return type_ if isinstance(type_, TupleType) else TupleType((), 0, type_.item)


def signature_of(type_: Type, constructs: bool = False) -> Function | None:
    """The signature that types are taken from, which is the last of any overloads."""
    for each in reversed(type_.faults) if isinstance(type_, ObjectType) else [type_]:
        if isinstance(each, Function) and each.node.constructs == constructs:
            return each
    return None


def known(type_: Type) -> Callable[[], Type]:
    return lambda: type_


def declared_key(symbol: Symbol) -> str:
    """The key of a declared type's definition. The members of an enum carry it."""
    return f"ts:{symbol.type_sites[0].declaration.span}"
