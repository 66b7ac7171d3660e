"""Chooses the types that belong in the draft, and reports the problems of those that must."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import starmap

from ahpgen.diagnostics import Diagnostic, Report
from ahpgen.draft import Definition, Draft, Link, Value
from ahpgen.frontends.typescript import nodes
from ahpgen.frontends.typescript.constants import has_shifts
from ahpgen.frontends.typescript.drafting import Entry, Shapes
from ahpgen.frontends.typescript.evaluate import Evaluator
from ahpgen.frontends.typescript.exports import Exports, Renaming
from ahpgen.frontends.typescript.faults import Faults, diagnose, stray_errors
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.model import Named
from ahpgen.frontends.typescript.program import Program
from ahpgen.frontends.typescript.relevance import data_fields, is_assertion, is_behaviour
from ahpgen.frontends.typescript.symbols import Symbol
from ahpgen.frontends.typescript.values import read_value, with_constant_names
from ahpgen.graphs import closure
from ahpgen.ir import NO_DOC, Doc
from ahpgen.options import ReadOptions, matches, spellings

Place = tuple[tuple[str, ...], int, int]


class Emitter:
    def __init__(self, program: Program, options: ReadOptions, report: Report) -> None:
        self._program = program
        self._options = options
        self._report = report
        self._evaluator = Evaluator(program, options)
        self._shapes = Shapes(self._evaluator, options.skip_unsupported)
        self._draft = Draft(overridden=self._evaluator.overrides.used)
        self._faults = Faults(
            self._draft, report, options.skip_unsupported, self._evaluator.overrides.sources
        )

    def draft(self) -> Draft:
        options = self._options
        draft = self._draft
        exports = Exports(self._program, self._program.given)
        self._report_files(exports)
        roots = self._declare(self._included(exports), required=True)
        renamings = [
            (renaming, entry)
            for renaming in exports.renamings
            if options.includes(renaming.name, renaming.namespace)
            and not options.excludes(renaming.name, renaming.namespace)
            for entry in self._declare([renaming.symbol], required=True)
        ]
        self._shapes.build()
        kept = _reach([*roots, *(entry for _, entry in renamings)])
        if not options.include:
            extras = self._declare(self._nearby(exports), required=False)
            self._shapes.build()
            extras = self._sound(extras)
            draft.extras = {entry.key for entry in extras}
            kept |= _reach(extras)
        for entry in kept:
            self._faults.of_entry(entry)
            self._report.extend(entry.warnings)

        ordered = [
            (_position(entry.owner), self._definition(entry, exports))
            for entry in self._shapes.entries.values()
            if entry in kept
        ]
        ordered += [(_place(alias), alias) for alias in starmap(_alias, renamings)]
        ordered.sort(key=lambda pair: pair[0])
        draft.definitions = [definition for _, definition in ordered]
        draft.values = self._values(exports)
        return draft

    def _nearby(self, exports: Exports) -> list[Symbol]:
        """What the files that the sources import export, beyond what the sources do."""
        nearby = Exports(self._program, self._program.imported).symbols
        return [each for each in nearby if each not in exports.symbols]

    def _included(self, exports: Exports) -> list[Symbol]:
        """A pattern that matches no export of the sources is tried on the files they import."""
        if not self._options.include:
            return list(exports.symbols)
        types = [each for each in exports.symbols if each.type_sites]
        public: list[Symbol | Renaming] = [*types]
        public += (each for each in exports.renamings if each.symbol.type_sites)
        self._draft.unread = {it for each in public for it in spellings(each.name, each.namespace)}
        found = [each for each in types if self._options.includes(each.name, each.namespace)]
        if rest := [each for each in self._options.include if not _match_any(each, public)]:
            found += (it for it in self._nearby(exports) if matches(rest, it.name, it.namespace))
        return found

    def _declare(self, symbols: Iterable[Symbol], required: bool) -> list[Entry]:
        types = [each for each in symbols if each.type_sites and not self._evaluator.excludes(each)]
        found = (self._wire_type(symbol, required) for symbol in sorted(types, key=_position))
        return [self._shapes.declare(named) for named in found if named]

    def _wire_type(self, symbol: Symbol, required: bool) -> Named | None:
        name = ".".join(symbol.path)
        span = symbol.type_sites[0].declaration.span
        operators = self._evaluator.operators
        skips = self._options.skip_unsupported
        is_named = required and any(
            each in self._options.include for each in spellings(symbol.name, symbol.namespace)
        )

        def skip(reason: str, hint: str, *, is_a_loss: bool = True) -> None:
            if is_named or (required and skips and is_a_loss):
                self._faults.of_name(name, Diagnostic(f"`{symbol.name}` {reason}", span, hint))

        is_class = any(isinstance(site.declaration.body, nodes.Code) for site in symbol.type_sites)
        if is_class and not self._options.include:
            skip("is a class", "Name it with `--include` to get its data fields.")
            return None
        if any(parameter.default is None for parameter in symbol.parameters):
            hint = "Include a type that gives it its arguments."
            skip("is generic, so only its uses have a model", hint, is_a_loss=False)
            return None
        operators.meter.restart()
        try:
            named = self._evaluator.instance(symbol)
        except Problem as problem:
            if required:
                self._faults.of_name(name, diagnose(problem.at(span), symbol))
            return None
        hint = "Include a type that describes data."
        if is_assertion(named, self._program, operators):
            skip("only tests other types", hint, is_a_loss=False)
            return None
        if not is_behaviour(named, operators, optional_methods=not skips):
            return named
        if not required or not (lost := data_fields(named, operators)):
            skip("describes code, which cannot be sent as JSON", hint)
            return None
        reason = f"has methods, so it is left out with its data: {', '.join(lost)}"
        if not is_named and not skips:
            hint = f"Add `{name}` to `exclude:` in ahpgen.yaml if that is right."
            self._report.warning(f"`{symbol.name}` {reason}", span, hint, kind="has methods")
        skip(reason, hint)
        return None

    def _sound(self, entries: list[Entry]) -> list[Entry]:
        """The entries that have no problem, and reach none that has."""
        users: dict[Entry, list[Entry]] = {}
        for entry in (reached := _reach(entries)):
            for link in entry.links:
                users.setdefault(link, []).append(entry)
        pending = [entry for entry in reached if entry.problems or any(stray_errors(entry))]
        unsound = set(pending)
        for entry in pending:
            pending += [user for user in users.pop(entry, ()) if user not in unsound]
            unsound.add(entry)
        return [entry for entry in entries if entry not in unsound]

    def _definition(self, entry: Entry, exports: Exports) -> Definition:
        owner = entry.owner
        shape = entry.shape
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
            exported=owner in exports.symbols and not entry.generation,
            synthetic=bool(entry.generation),
            constraints=entry.constraints,
        )

    def _values(self, exports: Exports) -> list[Value]:
        """Those that are not included are read too, since they may name an enum's members."""

        def read(symbol: Symbol) -> Value | None:
            is_wanted = self._options.includes(symbol.name, symbol.namespace)
            return read_value(symbol, self._evaluator, self._report if is_wanted else Report())

        found = list(map(read, exports.symbols))
        for name, namespace, symbol, unit, span in exports.renamings:
            if value := read(symbol):
                found.append(
                    replace(value, name=name, namespace=namespace, path=unit.path, span=span)
                )
        return sorted(filter(None, found), key=_place)

    def _report_files(self, exports: Exports) -> None:
        options = self._options
        faults = self._faults
        for module in self._program.given:
            assert module.unit
            # An error inside one type is found again if that type is needed.
            if not options.include:
                faults.errors(each for each in module.unit.file.errors if not faults.may_skip(each))
            faults.errors(module.unit.file.stray_errors)
        public: list[Symbol | Renaming] = [*exports.symbols, *exports.renamings]
        may_hide_a_match = not options.include or any(
            not {*"*?["}.isdisjoint(each) or not _match_any(each, public)
            for each in options.include
        )
        for problem in exports.broken_stars if may_hide_a_match else ():
            hint = "Install or restore it, or name only the files that hold the protocol."
            faults.of_name("export *", Diagnostic(problem.message, problem.span, hint))
        for problem in exports.broken_names:
            name = problem.subject or ""
            if options.includes(name) and not options.excludes(name):
                faults.of_name(name, diagnose(problem, None))


def _match_any(pattern: str, things: Iterable[Symbol | Renaming]) -> bool:
    return any(matches([pattern], each.name, each.namespace) for each in things)


def _reach(entries: Iterable[Entry]) -> dict[Entry, None]:
    return closure(entries, lambda entry: entry.links)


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
        forwards=True,
    )
