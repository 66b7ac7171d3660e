"""The config's `overrides`: another type in the place of a type or a field."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ahpgen.diagnostics import Source, Span
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.model import Env, ObjectType, Type
from ahpgen.frontends.typescript.operators import Operators
from ahpgen.frontends.typescript.parse import parse_file
from ahpgen.frontends.typescript.program import Program
from ahpgen.frontends.typescript.symbols import ANYTHING, TYPE, Scope, Symbol
from ahpgen.options import ReadOptions, spellings

_PREFIX = "type _="


def parse_override(key: str, options: ReadOptions) -> tuple[nodes.TypeNode, Span]:
    """The text is laid out where the config has it, so that a problem in it points there."""
    place = options.places.get(("overrides", key)) or Span(Source("overrides", ""))
    gap = "\n" * (place.line - 1) + " " * place.column
    source = Source(place.source.path, _PREFIX + gap + options.overrides[key])
    file = parse_file(source)
    match file.body.statements:
        case (nodes.Declaration(body=nodes.Alias(body=type_)),) if not file.errors:
            return type_, place
    return nodes.Invalid(f"the override of `{key}` is not a TypeScript type", place), place


class Overrides:
    def __init__(
        self,
        options: ReadOptions,
        program: Program,
        operators: Operators,
        evaluate: Callable[[nodes.TypeNode, Env], Type],
    ) -> None:
        self._texts = options.overrides
        self._parsed = {key: parse_override(key, options) for key in self._texts}
        self._program = program
        self._operators = operators
        self._evaluate = evaluate
        self.sources = {place.source for _, place in self._parsed.values()}
        self.used: set[str] = set()

    def key_of(self, name: str, namespace: tuple[str, ...] = ()) -> str | None:
        if not self._texts:
            return None
        return next((each for each in spellings(name, namespace) if each in self._texts), None)

    def of_external(self, node: nodes.Reference | nodes.Keyword, env: Env) -> Type | None:
        """What stands in place of a built-in, a class, or a type from another package."""
        if not self._texts:
            return None
        if isinstance(node, nodes.Keyword):
            key = self.key_of(node.name)
        else:
            key = self.key_of(node.parts[-1], node.parts[:-1]) if node.parts else None
            with suppress(Problem):
                symbol, rest = self._program.resolve(node, env.scope, TYPE)
                if rest or self._is_ours(symbol):
                    return None
                key = self.key_of(symbol.name, symbol.namespace) or key
        return self._type(key, Env(Scope(env.scope.unit, Symbol(), None), {})) if key else None

    def of_declared(self, symbol: Symbol, env: Env, written: Callable[[], Type]) -> Type:
        """What a declared type stands for. `written` is what its source says."""
        if key := self.key_of(symbol.name, symbol.namespace):
            return self._type(key, env)
        fields = {
            key.removeprefix(f"{spelling}."): key
            for spelling in reversed(
                spellings(symbol.name, symbol.namespace) if self._texts else ()
            )
            for key in self._texts
            if key.startswith(f"{spelling}.")
        }
        if not fields:
            return written()
        return self._operators.distribute(written(), partial(self._with_fields, fields, env))

    def _with_fields(self, fields: dict[str, str], env: Env, type_: Type) -> Type:
        found = self._operators.resolve(type_)
        if not isinstance(found, ObjectType) or fields.keys().isdisjoint(found.props):
            return type_
        props = dict(found.props)
        for name in fields.keys() & props.keys():
            self.used.add(fields[name])
            compute = partial(self._type, fields[name], env)
            lazy = self._operators.lazy(compute, name, props[name].span)
            props[name] = props[name]._replace(type=lazy, method=False)
        return ObjectType(props, found.indexes, found.faults, symbols=found.symbols)

    def _is_ours(self, symbol: Symbol) -> bool:
        """Whether it is a type of the sources, which keeps its name as an alias."""
        units = [module.unit for module in (*self._program.given, *self._program.imported)]
        return any(
            not isinstance(declaration.body, nodes.Code) and any(scope.unit is it for it in units)
            for declaration, scope in symbol.type_sites
        )

    def _type(self, key: str, env: Env) -> Type:
        """A name in the text is looked up where the type stands, then in the sources' exports."""
        self.used.add(key)
        node, place = self._parsed[key]
        scope = Scope(env.scope.unit, Symbol(), env.scope)
        for name in re.findall(r"[\w$]+", self._texts[key]):
            try:
                self._program.resolve(nodes.Reference((name,), place), env.scope, ANYTHING)
            except Problem:
                for module in self._program.given:
                    with suppress(Problem):
                        if symbol := self._program.member(module, name, ANYTHING):
                            scope.locals.setdefault(name, symbol)
        return self._evaluate(node, env._replace(scope=scope))
