"""The types of TypeScript's standard library."""

from collections.abc import Callable

from ahpgen.diagnostics import Span
from ahpgen.draft import Exact
from ahpgen.frontends.typescript.assignability import Assignability
from ahpgen.frontends.typescript.lexical import to_text
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.mapping import Mapper
from ahpgen.frontends.typescript.model import (
    NULLISH,
    TOPS,
    ArrayType,
    Basic,
    Foreign,
    Index,
    Named,
    ObjectType,
    Type,
    as_readonly,
    known,
    union,
)
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.frontends.typescript.signatures import awaited, from_signature
from ahpgen.frontends.typescript.standard_names import (
    ARITY,
    FROM_SIGNATURES,
    FUNCTIONS,
    NOT_JSON,
    WRITTEN_AS_TEXT,
)

_PLAIN: dict[str, Type] = {
    "Object": Basic.NON_NULL,
    "String": Basic.STRING,
    "Number": Basic.NUMBER,
    "Boolean": Basic.BOOLEAN,
    "PropertyKey": union([Basic.STRING, Basic.NUMBER]),
}
_CASINGS: dict[str, Callable[[str], str]] = {
    "Uppercase": str.upper,
    "Lowercase": str.lower,
    "Capitalize": lambda text: text[:1].upper() + text[1:],
    "Uncapitalize": lambda text: text[:1].lower() + text[1:],
}


class Library:
    def __init__(self, operators: Operators) -> None:
        self._operators = operators
        self._instances: dict[tuple[str, tuple[Type, ...]], Type] = {}

    def find(self, name: str, arguments: tuple[Type, ...], span: Span) -> Type | None:
        if name in FUNCTIONS:
            return Foreign(Foreign.FUNCTION, span)
        if name in NOT_JSON or name in WRITTEN_AS_TEXT:
            return Foreign(name, span, arguments)
        if name not in ARITY:
            return None
        check_arity(name, len(arguments), ARITY[name], ARITY[name], span)
        if name in _PLAIN:
            return _PLAIN[name]
        if name in ("Array", "ReadonlyArray"):
            return ArrayType(arguments[0], readonly=name == "ReadonlyArray")
        if name == "Readonly":
            return as_readonly(arguments[0])
        if name == "NoInfer":
            return arguments[0]
        return self._instance(name, arguments, span)

    def _instance(self, name: str, arguments: tuple[Type, ...], span: Span) -> Type:
        key = (name, arguments)
        if key not in self._instances:
            if name in ("Partial", "Required", "Pick", "Omit") and isinstance(arguments[0], Named):
                named = self._instances[key] = Named(name, arguments, span)
                named.target = self._operators.lazy(
                    lambda: self._apply(name, arguments, span), name, span
                )
            elif name == "Record":
                # Not kept: its properties are placed where it is written.
                return Mapper(self._operators, lambda _: arguments[1], span).over_keys(arguments[0])
            else:
                self._instances[key] = self._apply(name, arguments, span)
        return self._instances[key]

    def _apply(self, name: str, arguments: tuple[Type, ...], span: Span) -> Type:
        operators = self._operators
        subject = arguments[0]
        if operators.inspect(subject) is Basic.EXCLUDED:
            return Basic.EXCLUDED
        if name in FROM_SIGNATURES:
            return from_signature(name, subject, operators)
        match name:
            case "Awaited":
                return awaited(subject, operators)
            case "Partial" | "Required":
                if operators.members(subject) != (subject,):
                    return operators.distribute(subject, lambda each: self._each(name, each, span))
                return Mapper(
                    operators, lambda key: operators.index(subject, key), span, name == "Partial"
                ).over_type(subject)
            case "Pick" | "Omit":
                return self._select(subject, arguments[1], keep=name == "Pick", span=span)
            case "Exclude" | "Extract":
                relation = Assignability(operators)
                keep = name == "Extract"
                return operators.distribute(
                    subject,
                    lambda each: (
                        each if relation.holds(each, arguments[1]) == keep else Basic.NEVER
                    ),
                )
            case "NonNullable":
                return operators.without(subject, *NULLISH)
        return union(
            Exact(_CASINGS[name](leaf.value))
            if isinstance(leaf, Exact) and isinstance(leaf.value, str)
            else Basic.STRING
            for leaf in operators.leaves(subject)
        )

    def _each(self, name: str, member: Type, span: Span) -> Type:
        is_scalar = isinstance(self._operators.resolve(member), Basic | Exact)
        return member if is_scalar else self._instance(name, (member,), span)

    def _select(self, subject: Type, keys: Type, keep: bool, span: Span) -> Type:
        operators = self._operators
        if operators.inspect(subject) in TOPS:
            return ObjectType({}, [Index(Basic.STRING, known(Basic.ANY))])
        view = operators.object_view(subject)
        relation = Assignability(operators)
        leaves = operators.leaves(keys)
        names = {to_text(key.value): key for key in leaves if isinstance(key, Exact)}
        wide = union(key for key in leaves if not isinstance(key, Exact))
        props = {
            name: prop
            for name, prop in view.props.items()
            if (name in names or relation.holds(prop.key, wide)) == keep
        }
        if keep and (absent := [key for name, key in names.items() if name not in props]):
            values: dict[Type, Type] = {key: operators.index(view, key) for key in absent}
            mapper = Mapper(operators, values.__getitem__, span)
            props |= mapper.over_keys(union(absent)).props
        indexes = [index for index in view.indexes if relation.holds(index.key, wide) == keep]
        symbols = {key: it for key, it in view.symbols.items() if relation.holds(key, wide) == keep}
        return ObjectType(props, indexes, symbols=symbols)


def check_arity(name: str, given: int, least: int, most: int, span: Span) -> None:
    if not least <= given <= most:
        count = str(most) if least == most else f"{least} to {most}"
        noun = "type argument" if count == "1" else "type arguments"
        raise Problem(f"`{name}` takes {count} {noun}, not {given}", span)
