"""From the syntax of a type to the type."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from ahpgen.diagnostics import Span
from ahpgen.draft import Exact
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.assignability import Assignability
from ahpgen.frontends.typescript.constants import Constants
from ahpgen.frontends.typescript.emptiness import operands_of
from ahpgen.frontends.typescript.intersections import Intersections
from ahpgen.frontends.typescript.library import Library, check_arity
from ahpgen.frontends.typescript.limits import Meter, OverLimit, Problem
from ahpgen.frontends.typescript.mapping import Mapper
from ahpgen.frontends.typescript.model import (
    TOPS,
    ArrayType,
    Basic,
    Broken,
    EnumType,
    Env,
    Foreign,
    Infer,
    Named,
    Operands,
    TupleType,
    Type,
    UniqueSymbol,
    as_readonly,
    signature_of,
    union,
)
from ahpgen.frontends.typescript.objects import Objects
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.frontends.typescript.overrides import Overrides
from ahpgen.frontends.typescript.program import Missing, Program
from ahpgen.frontends.typescript.symbols import TYPE, Site, Symbol
from ahpgen.options import ReadOptions

_KEYWORDS = {basic.value: basic for basic in Basic} | {"void": Basic.UNDEFINED}


class Evaluator:
    def __init__(self, program: Program, options: ReadOptions) -> None:
        self._program = program
        self._options = options
        self.operators = Operators(Meter())
        self.constants = Constants(program, self.operators, self.evaluate)
        self.overrides = Overrides(options, program, self.operators, self.evaluate)
        self._library = Library(self.operators)
        self._intersections = Intersections(self.operators)
        self._objects = Objects(self.operators, self.constants, self.evaluate)
        self._instances: dict[tuple[Symbol, tuple[Type, ...]], Named] = {}
        self._literals: dict[tuple[object, ...], Type] = {}

    def excludes(self, symbol: Symbol) -> bool:
        return bool(self._options.exclude) and self._options.excludes(symbol.name, symbol.namespace)

    def evaluate(self, node: nodes.TypeNode, env: Env) -> Type:
        """A problem comes back as a broken type, unless it is a cycle that a caller is part of."""
        if isinstance(node, nodes.Keyword):
            if node.name == nodes.UNIQUE_SYMBOL:
                return UniqueSymbol(node.span)
            basic = _KEYWORDS.get(node.name)
            if basic in (None, Basic.OBJECT) and (other := self.overrides.of_external(node, env)):
                return other
            if basic is None and self._options.excludes(node.name):
                return Basic.EXCLUDED
            return basic or Foreign(node.name, node.span)
        with self.operators.meter:
            try:
                return self._evaluate(node, env)
            except Problem as problem:
                problem.at(getattr(node, "span", None))
                if problem.cycle or isinstance(problem, OverLimit) or not problem.span:
                    raise
                return Broken(problem)

    def _evaluate(self, node: nodes.TypeNode, env: Env) -> Type:
        operators = self.operators
        match node:
            case nodes.Reference():
                return self._reference(node, env)
            case nodes.Constant(value, doc):
                return Exact(value, doc=doc)
            case nodes.ArrayNode(item, readonly):
                return ArrayType(self.evaluate(item, env), readonly)
            case nodes.UnionNode(members):
                return union([self.evaluate(member, env) for member in members])
            case nodes.ObjectNode() | nodes.MappedNode():
                return self._literal(node, env)
            case nodes.IntersectionNode(members):
                return self._intersections.of([self.evaluate(member, env) for member in members])
            case nodes.TupleNode(elements, _, readonly):
                built = self._tuple(elements, env)
                return operators.distribute(built, as_readonly) if readonly else built
            case nodes.KeyOf(operand):
                return operators.keyof(self.evaluate(operand, env))
            case nodes.Indexed(target, key):
                return operators.index(self.evaluate(target, env), self.evaluate(key, env))
            case nodes.TypeOf(value):
                try:
                    return self._applied(self.constants.type_of(value, env.scope), value, env)
                except Problem as problem:
                    return self._unless_excluded(value, problem.at(value.span))
            case nodes.Conditional():
                return self._conditional(node, env)
            case nodes.InferNode(name, constraint):
                return Infer(name, self.evaluate(constraint, env) if constraint else None)
            case nodes.TemplateNode(parts):
                return operators.template([self.evaluate(part, env) for part in parts])
            case nodes.FunctionNode():
                return self._objects.function(node, env)
            case nodes.TypeOfValue():
                return self._first_value(node, env)
        assert isinstance(node, nodes.Invalid)
        raise Problem(node.message, node.span)

    def _tuple(self, elements: tuple[nodes.Element, ...], env: Env) -> Type:
        built = self.operators.tuple_of(
            [(self.evaluate(each.type, env), each.optional, each.spread) for each in elements]
        )
        labels = tuple(each.label for each in takewhile(lambda each: not each.spread, elements))
        if isinstance(built, TupleType) and any(labels) and len(labels) == len(built.items):
            return TupleType(built.items, built.required, built.rest, built.tail, labels)
        return built

    def _first_value(self, node: nodes.TypeOfValue, env: Env) -> Type:
        """A field that starts as one member of an enum can hold any of them."""
        literal = self.constants.type_of_value(node._replace(widen=False), env.scope)
        if node.widen and isinstance(literal, Exact) and literal.enum:
            return self.instance(self.constants.enums[literal.enum])
        return self.constants.type_of_value(node, env.scope)

    def _applied(self, value: Type, node: nodes.Reference, env: Env) -> Type:
        """`typeof f<A>`: a generic function or class with its type arguments."""
        if not node.arguments:
            return value
        resolved = self.operators.inspect(value)
        function = signature_of(resolved) or signature_of(resolved, constructs=True)
        if function is None:
            raise Problem("only a function or a class takes type arguments")
        given = [self.evaluate(argument, env) for argument in node.arguments]
        return self._objects.function(function.node, function.env, given)

    # Names

    def _reference(self, node: nodes.Reference, env: Env) -> Type:
        bare = node.parts[0] if len(node.parts) == 1 and node.module is None else None
        if bare and bare in env.bindings:
            return env.bindings[bare]
        if other := self.overrides.of_external(node, env):
            return other
        arguments = tuple([self.evaluate(argument, env) for argument in node.arguments])
        try:
            symbol, rest = self._program.resolve(node, env.scope, TYPE)
        except Missing as missing:
            if bare and not self._options.excludes(bare):
                is_imported = missing.span != node.span and bare in env.scope.imports
                if not is_imported and (found := self._library.find(bare, arguments, node.span)):
                    return found
            return self._unless_excluded(node, missing)
        except Problem as problem:
            return self._unless_excluded(node, problem)
        if self.excludes(symbol):
            return Basic.EXCLUDED
        if not symbol.type_sites:
            raise Problem("this is a module, not a type", node.span)
        if rest:
            return self._enum_member(symbol, ".".join(rest))
        is_global = symbol is self._program.globals.members.get(symbol.name)
        if is_global and arguments and symbol.name in ("Array", "ReadonlyArray"):
            # Such a declaration only adds methods to the library's.
            return ArrayType(arguments[0], readonly=symbol.name == "ReadonlyArray")
        broken = [argument for argument in arguments if isinstance(argument, Broken)]
        return union(broken) if broken else self.instance(symbol, arguments, node.span)

    def _unless_excluded(self, node: nodes.Reference, problem: Problem) -> Type:
        """A name that cannot be followed is no problem if the config excludes it."""
        if node.parts and self._options.excludes(node.parts[-1], node.parts[:-1]):
            return Basic.EXCLUDED
        problem.subject = problem.subject or ".".join(node.parts)
        raise problem

    def _enum_member(self, symbol: Symbol, name: str) -> Type:
        members = self.constants.enum_members(symbol)
        if name not in members:
            raise Problem(f"`{symbol.name}` has no member `{name}`")
        # In order, so that a long run of members that build on each other is never deep.
        self.operators.resolve(self.instance(symbol))
        return members[name].type()

    def instance(
        self, symbol: Symbol, arguments: tuple[Type, ...] = (), used_at: Span | None = None
    ) -> Named:
        """A declared type, with defaults for the arguments that are not given."""
        if named := self._instances.get((symbol, arguments)):
            return named
        site = symbol.type_sites[0]
        parameters = symbol.parameters
        span = site.declaration.span
        body = site.declaration.body
        if not (isinstance(body, nodes.Alias) and isinstance(body.body, nodes.Invalid)):
            least = sum(parameter.default is None for parameter in parameters)
            check_arity(symbol.name, len(arguments), least, len(parameters), used_at or span)
        complete = arguments[: len(parameters)]
        for parameter in parameters[len(arguments) :]:
            default = parameter.default or nodes.Keyword("unknown", span)
            complete += (self.evaluate(default, _environment(site, complete)),)
        named = self._instances.get((symbol, complete))
        if named is None:
            named = self._instances[symbol, complete] = Named(symbol.name, complete, span, symbol)
            written = partial(self._body, symbol, named)
            env = _environment(site, complete)
            target = partial(self.overrides.of_declared, symbol, env, written)
            named.target = self.operators.lazy(target, symbol.name, span)
        self._instances[symbol, arguments] = named
        return named

    def operands(self, symbol: Symbol) -> Operands:
        """The types that an alias with no parameters is narrowed from, if any."""
        site = symbol.type_sites[0]
        body = site.declaration.body
        if not isinstance(body, nodes.Alias):
            return ()
        return operands_of(body.body, _environment(site, ()), self.evaluate)

    def _body(self, symbol: Symbol, named: Named) -> Type:
        first, *others = symbol.type_sites
        body = nodes.as_type(first.declaration.body)
        for other in others:
            merges = type(nodes.as_type(other.declaration.body)) is type(body)
            if isinstance(body, nodes.Alias) or not merges:
                for site in (first, other):
                    _raise_if_invalid(site.declaration.body)
                message = f"`{symbol.name}` is already declared at {first.declaration.span}"
                raise Problem(message, other.declaration.span)
        if isinstance(body, nodes.Alias):
            return self.evaluate(body.body, _environment(first, named.arguments))
        if isinstance(body, nodes.Enum):
            return self._enum(symbol)
        return self._objects.interface(list(self._interfaces(symbol, named)))

    def _interfaces(self, symbol: Symbol, named: Named) -> Iterator[tuple[nodes.Interface, Env]]:
        for site in symbol.type_sites:
            body = nodes.as_type(site.declaration.body)
            assert isinstance(body, nodes.Interface)
            yield body, _environment(site, named.arguments).bind({"this": named})

    def _enum(self, symbol: Symbol) -> Type:
        members: list[Type] = []
        for prop in self.constants.enum_members(symbol).values():
            try:
                members.append(prop.type())
            except Problem as problem:
                members.append(Broken(problem))
        if all(isinstance(member, Exact) for member in members):
            return EnumType(tuple(members))
        return union(members)

    # Object literals and mapped types

    def _literal(self, node: nodes.ObjectNode | nodes.MappedNode, env: Env) -> Type:
        """One type for each use of the parameters it mentions, so that recursion is recognised."""
        key = (id(node), *(type_ for name, type_ in env.bindings.items() if name in node.mentions))
        if key not in self._literals:
            if isinstance(node, nodes.ObjectNode):
                self._literals[key] = self._objects.literal(node, env)
            else:
                self._literals[key] = self._mapped(node, env)
        return self._literals[key]

    def _mapped(self, node: nodes.MappedNode, env: Env) -> Type:
        operators = self.operators

        def mapper(inner: Env) -> Mapper:
            def at_key(part: nodes.TypeNode, key: Type) -> Type:
                return self.evaluate(part, inner.bind({node.name: key}))

            rename = partial(at_key, node.rename) if node.rename else None
            value = partial(at_key, node.value)
            return Mapper(operators, value, node.span, node.optional, rename, node.readonly)

        if isinstance(node.keys, nodes.KeyOf):
            source = self.evaluate(node.keys.operand, env)
            if mapped := _parameter(node.keys.operand, env):
                return operators.distribute(
                    source, lambda each: mapper(env.bind({mapped: each})).over_type(each)
                )
            if len(operators.members(source)) > 1:
                source = operators.object_view(source)
            return mapper(env).over_type(source)
        # `K extends keyof T` makes `[P in K]` keep the modifiers of T's properties.
        model = None
        name = _parameter(node.keys, env)
        for parameter in env.parameters:
            if parameter.name == name and isinstance(parameter.constraint, nodes.KeyOf):
                source = self.evaluate(parameter.constraint.operand, env)
                if operators.inspect(source) not in TOPS:
                    model = operators.object_view(source)
        return mapper(env).over_keys(self.evaluate(node.keys, env), model)

    # Conditional types

    def _conditional(self, node: nodes.Conditional, env: Env) -> Type:
        subject = self.evaluate(node.subject, env)
        if name := _parameter(node.subject, env):
            return self.operators.distribute(
                subject, lambda each: self._branch(node, each, env.bind({name: each}))
            )
        return self._branch(node, subject, env)

    def _branch(self, node: nodes.Conditional, subject: Type, env: Env) -> Type:
        pattern = self.evaluate(node.pattern, env)
        resolved = self.operators.resolve(subject)
        if resolved is Basic.EXCLUDED:
            return resolved
        relation = Assignability(self.operators)
        if not relation.holds(subject, pattern):
            return self.evaluate(node.otherwise, env)
        inferred: dict[str, Type] = {}
        for name in node.inferred:
            found = [each for each in relation.inferred if each.name == name]
            if given := [each.type for each in found if not each.from_parameter]:
                inferred[name] = union(given)
            else:
                inferred[name] = self._intersections.of(
                    [each.type for each in found] or [Basic.UNKNOWN]
                )
        then = self.evaluate(node.then, env.bind(inferred))
        if resolved is Basic.ANY and self.operators.resolve(pattern) not in TOPS:
            return union([then, self.evaluate(node.otherwise, env)])
        return then


def _environment(site: Site, arguments: tuple[Type, ...]) -> Env:
    body = nodes.as_type(site.declaration.body)
    parameters = body.parameters if isinstance(body, nodes.Interface | nodes.Alias) else ()
    names = (parameter.name for parameter in parameters)
    return Env(site.scope, dict(zip(names, arguments, strict=False)), parameters)


def _parameter(node: nodes.TypeNode, env: Env) -> str | None:
    """The name of the type parameter that a node is, if it is one."""
    match node:
        case nodes.Reference((name,), module=None) if name in env.bindings:
            return name
    return None


def _raise_if_invalid(body: nodes.Body) -> None:
    match body:
        case nodes.Alias(_, nodes.Invalid(message, span)):
            raise Problem(message, span)
