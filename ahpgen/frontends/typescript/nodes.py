"""The part of TypeScript's syntax that says something about JSON."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from ahpgen.diagnostics import Diagnostic, Span
from ahpgen.ir import NO_DOC, Doc, Scalar

# Both types and expressions


UNIQUE_SYMBOL = "unique symbol"


class Keyword(NamedTuple):
    name: str
    span: Span


class Constant(NamedTuple):
    value: Scalar
    doc: Doc = NO_DOC


class Reference(NamedTuple):
    """A dotted name, looked up in scope or, given `module`, among that module's exports."""

    parts: tuple[str, ...]
    span: Span
    arguments: tuple[TypeNode, ...] = ()
    module: str | None = None


class Invalid(NamedTuple):
    """Something that is an error only if a wire type needs it."""

    message: str
    span: Span


# Types


class TypeOf(NamedTuple):
    value: Reference


class TypeOfValue(NamedTuple):
    """The type of a field or a parameter that has a first value and no annotation."""

    value: Expression
    widen: bool


class KeyOf(NamedTuple):
    operand: TypeNode
    span: Span


class Indexed(NamedTuple):
    target: TypeNode
    key: TypeNode
    span: Span


class ArrayNode(NamedTuple):
    item: TypeNode
    readonly: bool = False


class Element(NamedTuple):
    type: TypeNode
    optional: bool = False
    spread: bool = False
    label: str = ""


class TupleNode(NamedTuple):
    elements: tuple[Element, ...]
    span: Span
    readonly: bool = False


class UnionNode(NamedTuple):
    members: tuple[TypeNode, ...]


class IntersectionNode(NamedTuple):
    members: tuple[TypeNode, ...]
    span: Span


class InferNode(NamedTuple):
    name: str
    constraint: TypeNode | None


class Conditional(NamedTuple):
    subject: TypeNode
    pattern: TypeNode
    then: TypeNode
    otherwise: TypeNode
    inferred: tuple[str, ...]
    span: Span


class TemplateNode(NamedTuple):
    parts: tuple[TypeNode, ...]
    span: Span


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    arguments: TypeNode
    """The function's parameters, as a tuple."""
    result: TypeNode


class FunctionNode(NamedTuple):
    generic: bool
    span: Span
    constructs: bool
    mentions: frozenset[str]
    signature: Callable[[], Signature]


class Field(NamedTuple):
    key: Expression
    type: TypeNode
    optional: bool
    method: bool
    span: Span
    doc: Doc
    in_class: bool = False


class IndexSignature(NamedTuple):
    key: TypeNode
    value: TypeNode
    span: Span


Member: TypeAlias = Field | IndexSignature | FunctionNode


class ObjectNode(NamedTuple):
    members: tuple[Member, ...]
    mentions: frozenset[str]
    """The names used inside. Type parameters that are not among them cannot change the type."""


class MappedNode(NamedTuple):
    name: str
    keys: TypeNode
    rename: TypeNode | None
    value: TypeNode
    optional: bool | None
    """True for `?`, false for `-?`."""
    mentions: frozenset[str]
    span: Span
    readonly: bool | None = None


TypeNode: TypeAlias = (
    Keyword
    | Constant
    | Reference
    | Invalid
    | TypeOf
    | TypeOfValue
    | KeyOf
    | Indexed
    | ArrayNode
    | TupleNode
    | UnionNode
    | IntersectionNode
    | InferNode
    | Conditional
    | TemplateNode
    | FunctionNode
    | ObjectNode
    | MappedNode
)

# Expressions


class Access(NamedTuple):
    target: Expression
    key: Expression


class Unary(NamedTuple):
    operator: str
    operand: Expression


class Chain(NamedTuple):
    """Binary operators, applied from left to right."""

    first: Expression
    steps: tuple[tuple[str, Expression], ...]


class Interpolation(NamedTuple):
    parts: tuple[Expression, ...]


class Spread(NamedTuple):
    value: Expression


class Pair(NamedTuple):
    key: Expression
    value: Expression
    span: Span
    doc: Doc


class ObjectLiteral(NamedTuple):
    entries: tuple[Pair | Spread, ...]
    frozen: bool = False


class ArrayLiteral(NamedTuple):
    items: tuple[Expression | Spread, ...]


class Cast(NamedTuple):
    value: Expression
    type: TypeNode | None
    """`None` for `as const`."""


Expression: TypeAlias = (
    Keyword
    | Constant
    | Reference
    | Invalid
    | Access
    | Unary
    | Chain
    | Interpolation
    | ObjectLiteral
    | ArrayLiteral
    | Cast
)

# Declarations


class Parameter(NamedTuple):
    name: str
    constraint: TypeNode | None
    default: TypeNode | None


class Interface(NamedTuple):
    parameters: tuple[Parameter, ...]
    bases: tuple[TypeNode, ...]
    body: ObjectNode


class Alias(NamedTuple):
    parameters: tuple[Parameter, ...]
    body: TypeNode


class EnumMember(NamedTuple):
    name: str
    value: Expression | None
    span: Span
    doc: Doc


class Enum(NamedTuple):
    members: tuple[EnumMember, ...]


class Variable(NamedTuple):
    type: TypeNode | None
    value: Expression | None
    constant: bool


class CodeBody(NamedTuple):
    instance: Interface
    """What a class declares for its instances."""
    value: ObjectNode
    """The type of the name itself: its signature, and a class's static members."""


class Code(NamedTuple):
    """A function or a class."""

    is_class: bool
    implemented: bool
    read: Callable[[], CodeBody]


class Block(NamedTuple):
    """The body of a file or a namespace."""

    statements: tuple[Statement, ...]
    exports_all: bool = False
    """It is ambient and has no export list, so `export` goes without saying."""


Body: TypeAlias = Interface | Alias | Enum | Variable | Code | Block


def as_type(body: Body) -> Body:
    """A class, as the interface of its instances. Anything else stays as it is."""
    return body.read().instance if isinstance(body, Code) else body


class Declaration(NamedTuple):
    name: str
    body: Body
    exported: bool
    span: Span
    doc: Doc


class Import(NamedTuple):
    name: str
    target: Reference


class Export(NamedTuple):
    """`export { target as name }`. A name of `None` stands for `export *`."""

    name: str | None
    target: Reference


class Augmentation(NamedTuple):
    """`declare module "name"`, or `declare global` if there is no name."""

    module: str | None
    body: Block
    span: Span


Statement: TypeAlias = Declaration | Import | Export | Augmentation

EXPORT_ASSIGNMENT = "export="
"""The name under which `export = X` is exported."""


class File(NamedTuple):
    body: Block
    is_module: bool
    specifiers: tuple[str, ...] = ()
    """Every module and file that it names."""
    errors: tuple[Diagnostic, ...] = ()
    stray_errors: tuple[Diagnostic, ...] = ()
    """The errors that belong to no one type, and so may have damaged any."""
    modes: Mapping[str, str] = {}
    """`import` or `require`, for each specifier whose import says which it is."""
    companions: tuple[str, ...] = ()
    """The specifiers of `import "a"` and `/// <reference path>`, which add to the globals."""
    type_packages: tuple[str, ...] = ()
    """The names in `/// <reference types>`."""
