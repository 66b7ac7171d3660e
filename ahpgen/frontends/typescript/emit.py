"""Chooses the types that belong in the draft, and reports the problems of those that must."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import starmap

from ahpgen.diagnostics import Diagnostic, Report, Span
from ahpgen.draft import Definition, Draft, Link, Value
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.constants import has_shifts
from ahpgen.frontends.typescript.drafting import Entry, Shapes
from ahpgen.frontends.typescript.evaluate import Evaluator
from ahpgen.frontends.typescript.exports import Exports, Renaming
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.model import Named
from ahpgen.frontends.typescript.parse import SYNTAX_HINT
from ahpgen.frontends.typescript.program import Program
from ahpgen.frontends.typescript.relevance import data_fields, is_assertion, is_behaviour
from ahpgen.frontends.typescript.symbols import Symbol
from ahpgen.frontends.typescript.values import read_value, with_constant_names
from ahpgen.ir import NO_DOC, Doc
from ahpgen.options import ReadOptions

Place = tuple[tuple[str, ...], int, int]


class Emitter:
    def __init__(self, program: Program, options: ReadOptions, report: Report) -> None:
        self._program = program
        self._options = options
        self._report = report
        self._evaluator = Evaluator(program, options)
        self._shapes = Shapes(self._evaluator)
        self._reported: set[tuple[str, Span | None]] = set()

    def draft(self) -> Draft:
        exports = Exports(self._program, self._program.given)
        self._report_files(exports)
        exported = self._declare(exports.symbols, required=True)
        renamings = [
            (renaming, entry)
            for renaming in exports.renamings
            if not self._options.excludes(renaming.name, renaming.namespace)
            for entry in self._declare([renaming.symbol], required=True)
        ]
        self._shapes.build()
        needed = _reach([*exported, *(entry for _, entry in renamings)])
        for entry in needed:
            self._report_entry(entry)

        nearby = Exports(self._program, self._program.imported).symbols
        extras = self._declare([each for each in nearby if each not in exports.symbols], False)
        self._shapes.build()
        kept = needed | _reach(self._sound(extras))

        public = set(exported)
        ordered = [
            (_position(entry.owner), self._definition(entry, entry in public))
            for entry in self._shapes.entries.values()
            if entry in kept
        ]
        ordered += [(_place(alias), alias) for alias in starmap(_alias, renamings)]
        ordered.sort(key=lambda pair: pair[0])
        return Draft([definition for _, definition in ordered], self._values(exports))

    def _declare(self, symbols: Iterable[Symbol], required: bool) -> list[Entry]:
        types = [each for each in symbols if each.type_sites and not self._evaluator.excludes(each)]
        found = (self._wire_type(symbol, required) for symbol in sorted(types, key=_position))
        return [self._shapes.declare(named) for named in found if named]

    def _wire_type(self, symbol: Symbol, required: bool) -> Named | None:
        if any(isinstance(site.declaration.body, nodes.Code) for site in symbol.type_sites):
            return None
        if any(parameter.default is None for parameter in symbol.parameters):
            return None
        operators, span = self._evaluator.operators, symbol.type_sites[0].declaration.span
        operators.meter.restart()
        try:
            named = self._evaluator.instance(symbol)
        except Problem as problem:
            if required:
                self._report_problem(problem.at(span), symbol)
            return None
        if is_assertion(named, self._program, operators):
            return None
        if not is_behaviour(named, operators):
            return named
        if required and (lost := data_fields(named, operators)):
            self._report.warning(
                f"`{symbol.name}` has methods, so it is left out with its data: {', '.join(lost)}",
                span,
                f"Add `{'.'.join(symbol.path)}` to `exclude:` in ahpgen.yaml if that is right.",
            )
        return None

    def _sound(self, entries: list[Entry]) -> list[Entry]:
        """The entries that have no problem, and reach none that has."""
        users: dict[Entry, list[Entry]] = {}
        for entry in (reached := _reach(entries)):
            for link in entry.links:
                users.setdefault(link, []).append(entry)
        pending = [entry for entry in reached if entry.problems or any(_stray_errors(entry))]
        unsound = set(pending)
        for entry in pending:
            pending += [user for user in users.pop(entry, ()) if user not in unsound]
            unsound.add(entry)
        return [entry for entry in entries if entry not in unsound]

    def _definition(self, entry: Entry, exported: bool) -> Definition:
        owner, shape = entry.owner, entry.shape
        symbol = entry.type.symbol if isinstance(entry.type, Named) else None
        doc = _doc(symbol) if symbol else NO_DOC
        if not entry.generation:
            shape = with_constant_names(shape, owner, self._evaluator)
        return Definition(
            key=entry.key,
            name=entry.name,
            shape=shape,
            path=owner.type_sites[0].scope.unit.path,
            span=entry.span,
            doc=doc,
            namespace=() if entry.generation else owner.namespace,
            exported=exported,
            synthetic=bool(entry.generation),
            constraints=entry.constraints,
        )

    def _values(self, exports: Exports) -> list[Value]:
        found = [read_value(symbol, self._evaluator, self._report) for symbol in exports.symbols]
        for name, namespace, symbol, unit, span in exports.renamings:
            if value := read_value(symbol, self._evaluator, self._report):
                found.append(
                    replace(value, name=name, namespace=namespace, path=unit.path, span=span)
                )
        return sorted(filter(None, found), key=_place)

    # Problems

    def _report_files(self, exports: Exports) -> None:
        for module in self._program.given:
            assert module.unit
            self._report_errors(module.unit.file.errors)
        for problem in exports.broken_stars:
            hint = "Install or restore it, or name only the files that hold the protocol."
            self._report_errors([Diagnostic(problem.message, problem.span, hint)])
        for problem in exports.broken_names:
            if not self._options.excludes(problem.subject or ""):
                self._report_problem(problem, None)

    def _report_entry(self, entry: Entry) -> None:
        self._report_errors(_stray_errors(entry))
        for problem in entry.problems:
            self._report_problem(problem, entry.owner)

    def _report_errors(self, errors: Iterable[Diagnostic]) -> None:
        for error in errors:
            if (error.message, error.span) not in self._reported:
                self._reported.add((error.message, error.span))
                self._report.extend([error])

    def _report_problem(self, problem: Problem, owner: Symbol | None) -> None:
        names = dict.fromkeys(filter(None, [owner and ".".join(owner.path), problem.subject]))
        listed = " or ".join(f"`{name}`" for name in names)
        hint = f"Change the source, or add {listed} to `exclude:` in ahpgen.yaml."
        if problem.message.startswith("syntax error"):
            hint = SYNTAX_HINT
        self._report_errors([Diagnostic(problem.message, problem.span, hint)])


def _reach(entries: Iterable[Entry]) -> dict[Entry, None]:
    reached = dict.fromkeys(entries)
    pending = list(reached)
    for entry in pending:
        for link in entry.links:
            if link not in reached:
                reached[link] = None
                pending.append(link)
    return reached


def _stray_errors(entry: Entry) -> Iterator[Diagnostic]:
    for site in entry.owner.type_sites:
        yield from site.scope.unit.file.stray_errors


def _position(symbol: Symbol) -> Place:
    declaration, scope = symbol.type_sites[0]
    return scope.unit.path.parts, declaration.span.line, declaration.span.column


def _place(item: Definition | Value) -> Place:
    return item.path.parts, item.span.line, item.span.column


def _doc(symbol: Symbol) -> Doc:
    """The docs of all of a type's declarations, or else that of a constant or namespace twin."""
    docs = [site.declaration.doc for site in symbol.type_sites]
    if all(doc is NO_DOC for doc in docs):
        docs = [site.declaration.doc for site in symbol.sites]
    text = "\n\n".join(dict.fromkeys(doc.text for doc in docs if doc.text))
    doc = Doc(text, tuple(tag for doc in docs for tag in doc.tags))
    if has_shifts(symbol) and not doc.has("bitset"):
        return Doc(text, (*doc.tags, ("bitset", "")))
    return doc


def _alias(renaming: Renaming, entry: Entry) -> Definition:
    return Definition(
        key=f"ts:{renaming.span}",
        name=renaming.name,
        shape=Link(entry.key),
        path=renaming.unit.path,
        span=renaming.span,
        namespace=renaming.namespace,
    )
