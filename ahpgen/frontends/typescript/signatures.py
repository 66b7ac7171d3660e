"""What `Parameters`, `ReturnType` and their kin take from a signature."""

from ahpgen.draft import Exact
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.model import (
    NULLISH,
    TOPS,
    ArrayType,
    Basic,
    Foreign,
    Function,
    ObjectType,
    Type,
    signature_of,
)
from ahpgen.frontends.typescript.operators import Operators

_PROMISES = ("Promise", "PromiseLike")


def from_signature(utility: str, subject: Type, operators: Operators) -> Type:
    constructs = utility in ("ConstructorParameters", "InstanceType")
    wants_arguments = utility.endswith("Parameters")

    def take(member: Type) -> Type:
        resolved = operators.inspect(member)
        if resolved in (Basic.ANY, Basic.EXCLUDED):
            return ArrayType(Basic.UNKNOWN) if wants_arguments else resolved
        function = signature_of(resolved, constructs)
        if function is None:
            wanted = "class" if constructs else "function"
            raise Problem(f"`{utility}` needs a {wanted} whose signature is written out")
        return function.arguments() if wants_arguments else function.result()

    return operators.distribute(subject, take)


def awaited(subject: Type, operators: Operators) -> Type:
    def unwrap(member: Type) -> Type:
        promised = _promised(operators.resolve(member), operators)
        with operators.meter:
            return member if promised is None else awaited(promised, operators)

    return operators.distribute(subject, unwrap)


def _promised(type_: Type, operators: Operators) -> Type | None:
    """What a promise, a subclass of one, or an object with a `then` method resolves to."""
    for each in type_.faults if isinstance(type_, ObjectType) else [type_]:
        if isinstance(each, Foreign) and each.name in _PROMISES and each.type_arguments:
            return each.type_arguments[0]
    if not isinstance(type_, ObjectType) or "then" not in type_.props:
        return None
    found = operators.resolve(type_.props["then"].type())
    for _ in ("the callback", "the value"):
        if not isinstance(found, Function):
            return Basic.UNKNOWN if found in TOPS else None
        first = operators.index(found.arguments(), Exact(0))
        found = operators.resolve(operators.without(first, *NULLISH))
    return first
