"""The schemas of a source, by name or by place. They need no model, and are read as reached."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ahpgen import ir
from ahpgen.diagnostics import Diagnostic, InputError, Report, Span
from ahpgen.frontends.api_documents import read_api_parts
from ahpgen.frontends.json_schema.resolve.catalog import Catalog, spellings_of
from ahpgen.frontends.json_schema.resolve.nodes import Node
from ahpgen.frontends.json_schema.resolve.overrides import Overrides
from ahpgen.frontends.json_schema.resolve.references import Library, Unresolved
from ahpgen.options import ReadOptions
from ahpgen.secrets import secret_rule
from ahpgen.validation.dialects import REFUSING, warn_of_own_meta_schema
from ahpgen.validation.evaluator import Allowances, Evaluator
from ahpgen.validation.phrases import Phrases
from ahpgen.validation.problems import Check, Fault, Problem

BY_PLACE = "Name any schema by its place, as in `#` or `file.json#/$defs/Name`."


@dataclass(frozen=True)
class Schema:
    node: Node
    names: Sequence[str] = ()
    """As the source spells it, with and without its namespace."""
    waived_flag: str = ""


class SourceSchemas:
    """Those of `files` that are in `discovered` are skipped if they are not schemas."""

    def __init__(
        self,
        files: Sequence[Path],
        discovered: frozenset[Path],
        options: ReadOptions,
        report: Report,
    ) -> None:
        self._options = replace(options, exclude=(), include=())
        self._report = report
        reading = Report()
        self._library = Library(reading, Overrides(options, reading).apply)
        read = [self._library.add_source(path, discovered=path in discovered) for path in files]
        reading.raise_on_error()
        self.files = [each for each in read if each]
        self._evaluators: dict[str, Evaluator] = {}

    def find(self, name: str) -> Schema | None:
        """By place or by name. Raises `InputError` for a wrong place or an ambiguous name."""
        if "#" in name:
            return Schema(self._at(name))
        return _only(name, self._declared) or _only(name, self._added)

    def owner_of(self, name: str) -> Schema | None:
        """The schema that an inline type of this name would lie in, as its name starts so."""
        schemas = (*self._declared, *self._added)
        owners = [it for it in schemas if _letters(name).startswith(_letters(it.names[-1]))]
        return max(owners, key=lambda it: len(_letters(it.names[-1])), default=None)

    def faults(self, schema: Schema, value: Any) -> list[Fault]:
        problems = self._problems(schema, value)
        if not problems:
            return []
        tags = self._options.tags
        tagged = (place.rpartition(".")[2] for place in tags if "sensitive" in tags[place])
        marked = {*tagged, *self._evaluator(schema).secret_keys}
        return Phrases(secret_rule(self._options.sensitive), marked).faults(problems)

    def check_of(self, model: ir.Declaration) -> Check | None:
        """The check of the one schema that a model stands for, if there is one."""
        names = {_letters(each) for each in (model.name, *model.source_names)}
        for schema in self._by_span.get(model.span, ()):
            if not names.isdisjoint(map(_letters, schema.names)):
                return partial(self._problems, schema)
        return None

    def declares(self, model: ir.Declaration) -> bool:
        return model.file.lower().endswith((".json", ".yaml", ".yml"))

    def _problems(self, schema: Schema, value: Any) -> list[Problem]:
        return self._evaluator(schema).problems(schema.node, value)

    def _evaluator(self, schema: Schema) -> Evaluator:
        flag = schema.waived_flag
        if flag not in self._evaluators:
            warn_of_own_meta_schema(schema.node.file, self._report)
            allowances = Allowances(self._options.drop_refs, flag)
            self._evaluators[flag] = Evaluator(self._library, self._report, allowances)
        return self._evaluators[flag]

    @cached_property
    def _declared(self) -> list[Schema]:
        """Roots and definitions, which take no walk through the documents to find."""
        found: list[Schema] = []
        for file in self.files:
            found += (Schema(node, spellings_of(node)) for node in _definitions(file.root))
        for file in self.files:
            if not file.format:
                stem = file.path.name.partition(".")[0]
                found.append(Schema(file.root, [stem, *spellings_of(file.root)]))
        return found

    @cached_property
    def _added(self) -> list[Schema]:
        """The bodies, parameters and results of operations, and schemas in other files."""
        catalog = Catalog(self._library, self._options, Report())
        catalog.read(self.files)
        read_api_parts(self.files, catalog)
        declared = {each.node for each in self._declared}
        return [
            Schema(node, [entry.name], entry.waives)
            for node, entry in catalog.entries.items()
            if node not in declared and not entry.table
        ]

    @cached_property
    def _by_span(self) -> dict[Span, list[Schema]]:
        found: dict[Span, list[Schema]] = {}
        for each in (*self._declared, *self._added):
            found.setdefault(_span(each.node), []).append(each)
        return found

    def _at(self, place: str) -> Node:
        path, _, fragment = place.partition("#")
        files = [each for each in self.files if not path or _is_named(each.path, path)]
        if len(files) != 1:
            message = f"`{place}` must start with the name of exactly one source file"
            raise InputError(Diagnostic(message, hint=BY_PLACE))
        if files[0].format and not fragment:
            hint = "Name one, as in `Pet` or `#/components/schemas/Pet`."
            raise InputError(Diagnostic("an API description is not itself a schema", hint=hint))
        try:
            return self._library.resolve(files[0].root, f"#{fragment}")
        except Unresolved as reason:
            raise InputError(Diagnostic(f"no schema is at `{place}`: {reason}")) from None


def _only(name: str, schemas: list[Schema]) -> Schema | None:
    found = [each for each in schemas if name in each.names]
    found = found or [each for each in schemas if _letters(name) in map(_letters, each.names)]
    if len(found) == 2 and found[1].node is found[0].node.file.root:
        return _root_or_its_definition(found[1], found[0])
    # An operation's type may be no more than a component of the same name.
    if len({_span(each.node) for each in found} if len(found) > 1 else found) <= 1:
        return next(iter(found), None)
    places = ", ".join(str(_span(each.node)) for each in found[:5])
    raise InputError(Diagnostic(f"more than one schema is named `{name}`: {places}", hint=BY_PLACE))


def _root_or_its_definition(root: Schema, definition: Schema) -> Schema:
    """As in the models, a root keeps the name unless it only holds definitions."""
    return definition if REFUSING.isdisjoint(root.node.keywords) else root


def _definitions(node: Node) -> Iterator[Node]:
    for each in node.definitions():
        yield each
        yield from _definitions(each)


def _span(node: Node) -> Span:
    return node.span(key=bool(node.path))


def _letters(name: str) -> str:
    """The same for `pull-request` and for `PullRequest`, which is what the models call it."""
    return re.sub(r"[\W_]", "", name).casefold()


def _is_named(file: Path, written: str) -> bool:
    steps = Path(written).parts
    return file.parts[-len(steps) :] == steps or file.resolve() == Path(written).resolve()
