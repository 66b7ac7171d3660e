"""Whether one type extends another, and what `infer` finds on the way."""

from typing import NamedTuple

from ahpgen.draft import Exact
from ahpgen.frontends.typescript.lexical import number_spelled
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.model import (
    FALSE,
    NULLISH,
    TOPS,
    TRUE,
    ArrayType,
    Basic,
    Foreign,
    Function,
    Index,
    Infer,
    Named,
    ObjectType,
    Pattern,
    TupleType,
    Type,
    UnionType,
    UniqueSymbol,
    as_tuple,
    basic_of,
    signature_of,
    union,
)
from ahpgen.frontends.typescript.operators import Operators

_FOREIGN_PRIMITIVES = ("bigint", "symbol")


class Inference(NamedTuple):
    name: str
    type: Type
    from_parameter: bool = False
    """Several of these are intersected, where others are united."""


class Assignability:
    """Answers questions about one target, or a few. `inferred` gathers what their holes took."""

    def __init__(self, operators: Operators) -> None:
        self._operators = operators
        self._verdicts: dict[tuple[Type, Type], bool] = {}
        self._choices: dict[Type, tuple[frozenset[Type], list[Type]]] = {}
        self.inferred: list[Inference] = []

    def holds(self, source: Type, target: Type) -> bool:
        if source is target and not isinstance(target, Infer):
            return True
        pair = (source, target)
        if pair in self._verdicts:
            return self._verdicts[pair]
        # A pair that is met again while it is being compared is taken to hold.
        self._verdicts[pair] = True
        verdicts = len(self._verdicts)
        inferences = len(self.inferred)
        with self._operators.meter:
            verdict = self._compare(source, target)
        if not verdict:
            del self.inferred[inferences:]
            while len(self._verdicts) > verdicts:
                self._verdicts.popitem()
            self._verdicts[pair] = False
        return verdict

    def _compare(self, source: Type, target: Type) -> bool:
        if isinstance(target, Infer):
            self.inferred.append(Inference(target.name, source))
            return target.constraint is None or self.holds(source, target.constraint)
        if (
            isinstance(source, Named)
            and isinstance(target, Named)
            and (source.name, source.symbol) == (target.name, target.symbol)
            and any(isinstance(argument, Infer) for argument in target.arguments)
        ):
            return all(map(self.holds, source.arguments, target.arguments))
        operators = self._operators
        wanted = operators.inspect(target)
        if wanted in TOPS:
            return True
        given = operators.inspect(source)
        if given in (Basic.ANY, Basic.EXCLUDED):
            return wanted is not Basic.NEVER
        if isinstance(given, UnionType) or given in (Basic.BOOLEAN, Basic.NEVER):
            return all(self.holds(member, target) for member in operators.members(source))
        if isinstance(wanted, UnionType):
            return self._fits_one(source, given, target)
        if isinstance(wanted, Infer):
            return self.holds(source, wanted)
        return given == wanted or self._fits(given, wanted)

    def _fits_one(self, source: Type, given: Type, target: Type) -> bool:
        if target not in self._choices:
            leaves = self._operators.leaves(target)
            others = [leaf for leaf in leaves if not isinstance(leaf, Exact)]
            others.sort(key=lambda leaf: isinstance(leaf, Infer))
            numbers = [
                Exact(leaf.value)
                for leaf in leaves
                if isinstance(leaf, Exact) and basic_of(leaf) is Basic.NUMBER and leaf.enum
            ]
            self._choices[target] = (frozenset(leaves), [*others, *numbers])
        leaves_, rest = self._choices[target]
        if given in leaves_ or (isinstance(given, Exact) and Exact(given.value) in leaves_):
            return True
        if isinstance(given, Exact) and given.enum:
            rest = [choice for choice in rest if not isinstance(choice, Exact)]
        return any(self.holds(source, choice) for choice in rest)

    def _fits(self, source: Type, target: Type) -> bool:
        match source, target:
            case Exact(), Exact():
                # A bare number may stand for an enum's member, but a bare string may not.
                open_to_it = not target.enum or (
                    not source.enum and basic_of(source) is Basic.NUMBER
                )
                return open_to_it and Exact(source.value) == Exact(target.value)
            case Exact(str(text)), Pattern():
                return self._matches(text, target)
            case _, Basic.NON_NULL:
                return source not in (*NULLISH, Basic.UNKNOWN)
            case Exact(), Basic():
                return basic_of(source) is target
            case Pattern(), Pattern() if target.holes == (Basic.STRING,):
                first, last = target.texts
                return source.texts[0].startswith(first) and source.texts[-1].endswith(last)
            case Pattern(), Basic.STRING:
                return True
            case Foreign(), Basic.OBJECT:
                return source.name not in _FOREIGN_PRIMITIVES
            case ObjectType() | ArrayType() | TupleType() | Basic.NON_NULL, Basic.OBJECT:
                return True
            case ObjectType() | Foreign(), Foreign() if target.is_function:
                return self._fits_function(source, target)
            case _, UniqueSymbol():
                return False  # It is another one, since equal types never get here.
            case Foreign(), Foreign():
                pairs = map(self.holds, source.type_arguments, target.type_arguments)
                return source.name == target.name and all(pairs)
            case ObjectType(), Foreign():
                return any(self.holds(base, target) for base in source.faults)
            case ArrayType() | TupleType(), ArrayType() | TupleType():
                if source.readonly and not target.readonly:
                    return False
                return self._fits_tuple(as_tuple(source), as_tuple(target))
            case ObjectType(), ObjectType():
                return self._fits_object(source, target)
            case ArrayType() | TupleType(), ObjectType() if list(target.props) == ["length"]:
                length = self._operators.index(source, Exact("length"))
                return self.holds(length, target.props["length"].type())
            case _, ObjectType() if not target.props and self._takes_any_object(target):
                return self.holds(source, Basic.OBJECT)
            case _, ObjectType():
                if not target.has_only_symbols or source in (*NULLISH, Basic.UNKNOWN):
                    return False
                return all(it.optional or _has(source, it.key) for it in target.symbols.values())
        return False

    def _fits_object(self, source: ObjectType, target: ObjectType) -> bool:
        if target.faults and not source.faults:
            return False
        pairs = [(source.props.get(name), wanted) for name, wanted in target.props.items()]
        pairs += ((source.symbols.get(key), wanted) for key, wanted in target.symbols.items())
        shares_none = bool(pairs) and not any(given for given, _ in pairs)
        if (source.props or source.symbols) and shares_none and not target.indexes:
            return False  # Even if all are optional: TypeScript's rule for weak types.
        for given, wanted in pairs:
            if given is None or given.optional:
                if not wanted.optional:
                    return False
                if given is None:
                    continue
            type_ = (
                self._operators.without(given.type(), Basic.UNDEFINED) if wanted.optional else None
            )
            if not self.holds(type_ or given.type(), wanted.type()):
                return False
        return self._takes_any_object(target) or all(
            self._fits_index(source, index) for index in target.indexes
        )

    def _takes_any_object(self, target: ObjectType) -> bool:
        """The compiler's exception for `Record<string, any>`."""
        return any(index.key is Basic.STRING for index in target.indexes) and all(
            self._operators.resolve(index.type()) is Basic.ANY for index in target.indexes
        )

    def _fits_index(self, source: ObjectType, index: Index) -> bool:
        if isinstance(index.key, Infer):
            self.holds(self._operators.keyof(source), index.key)
        wide = isinstance(index.key, Infer) or index.key is Basic.STRING
        covering = [each for each in source.indexes if each.key in (Basic.STRING, index.key)]
        if source.is_interface and not covering and not isinstance(index.key, Infer):
            return False
        slots = [
            *covering,
            *(each for each in source.slots if wide or self.holds(each.key, index.key)),
        ]
        return self.holds(union([each.type() for each in slots]), index.type())

    def _fits_function(self, source: ObjectType | Foreign, target: Foreign) -> bool:
        parts = source.faults if isinstance(source, ObjectType) else [source]
        functions = [each for each in parts if isinstance(each, Foreign) and each.is_function]
        if functions and target.name == Foreign.GENERIC_FUNCTION:
            raise Problem("generic function types cannot be compared", target.span)
        if not isinstance(target, Function):
            return bool(functions)
        given = signature_of(source, target.node.constructs)
        if given is None or not self._fits_arguments(given, target):
            return False
        # A result that nothing is asked of may be unwritten.
        wanted = target.result()
        return wanted in (*TOPS, Basic.UNDEFINED) or self.holds(given.result(), wanted)

    def _fits_arguments(self, source: Function, target: Function) -> bool:
        """Parameters are compared in either direction, as the compiler does for methods."""
        wanted = self._operators.inspect(target.arguments())
        if not isinstance(wanted, ArrayType | TupleType):
            return True
        wanted = as_tuple(wanted)
        if not wanted.items and wanted.rest in (Basic.ANY, Basic.NEVER):
            return True
        given = self._operators.inspect(source.arguments())
        if not isinstance(given, ArrayType | TupleType):
            raise Problem("these parameters cannot be compared", source.span)
        given = as_tuple(given)
        start = len(self.inferred)
        count = len(wanted.items)
        pairs = list(zip([*given.items, *[given.rest] * count], wanted.items, strict=False))
        later = TupleType(
            given.items[count:], max(0, given.required - count), given.rest, given.tail
        )
        if isinstance(wanted.rest, Infer):
            pairs.append(
                (later if later.items or not later.rest else ArrayType(later.rest), wanted.rest)
            )
        elif wanted.rest:
            if not all(self.holds(wanted.rest, each) for each in later.items):
                return False
        elif later.required:
            return False
        fits = all(self.holds(one, other) or self.holds(other, one) for one, other in pairs if one)
        self.inferred[start:] = [
            each._replace(from_parameter=True) for each in self.inferred[start:]
        ]
        return fits

    def _fits_tuple(self, source: TupleType, target: TupleType) -> bool:
        count = len(target.items)
        if source.required < target.required:
            return False
        if not all(map(self.holds, source.items, target.items)):
            return False
        if target.rest is None:
            return source.rest is None and len(source.items) <= count
        items = source.items[count:]
        tail = source.tail
        if wanted := len(target.tail):
            ending = tail if source.rest else items
            if len(ending) < wanted or source.required < len(source.items):
                return False
            if not all(map(self.holds, ending[-wanted:], target.tail)):
                return False
            items, tail = (items, tail[:-wanted]) if source.rest else (items[:-wanted], tail)
        required = min(len(items), max(0, source.required - count))
        middle = TupleType(items, required, source.rest, tail)
        if isinstance(target.rest, Infer) and target.rest.spread:
            whole = ArrayType(source.rest) if source.rest and not items and not tail else middle
            return self.holds(whole, target.rest)
        return self.holds(middle.element, target.rest)

    def _matches(self, text: str, pattern: Pattern) -> bool:
        """Each hole takes the shortest text that the next delimiter allows, as in TypeScript."""
        first, *delimiters, last = pattern.texts
        if len(text) < len(first) + len(last) or not (
            text.startswith(first) and text.endswith(last)
        ):
            return False
        rest = text[len(first) : len(text) - len(last)]
        pieces = []
        for delimiter in delimiters:
            end = rest.find(delimiter) if delimiter else 1
            if end < 0 or not rest:
                return False
            pieces.append(rest[:end])
            rest = rest[end + len(delimiter) :]
        return all(map(self._fills, [*pieces, rest], pattern.holes))

    def _fills(self, text: str, hole: Type) -> bool:
        readings: list[Type] = [Exact(text)]
        if (number := number_spelled(text)) is not None:
            readings.append(Exact(number))
        if text in ("true", "false"):
            readings.append(TRUE if text == "true" else FALSE)
        if isinstance(hole, Foreign):
            return isinstance(number, int)
        return any(self.holds(reading, hole) for reading in readings)


def _has(source: Type, key: Type) -> bool:
    """Whether a type that is no object has a property under this symbol."""
    is_text = source is Basic.STRING or (isinstance(source, Exact) and type(source.value) is str)
    is_iterable = is_text or isinstance(source, ArrayType | TupleType)
    return is_iterable and isinstance(key, UniqueSymbol) and key.well_known == "iterator"
