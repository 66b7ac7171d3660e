"""Chooses what judges a payload for `validate`: the source's own schema, or the models."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeAlias

from ahpgen import ir
from ahpgen.api.reading import read_options
from ahpgen.config import Config
from ahpgen.diagnostics import UNENFORCED, Diagnostic, InputError, Report
from ahpgen.frontends.lsp_meta_model import load_meta_model
from ahpgen.pipeline import SCHEMA_SUFFIXES, find_sources, load_protocol
from ahpgen.sources import read_those_readable
from ahpgen.validation.checker import Checker
from ahpgen.validation.log import LogChecker
from ahpgen.validation.problems import Fault
from ahpgen.validation.source import BY_PLACE, SourceSchemas
from ahpgen.wording import did_you_mean

Judge: TypeAlias = Callable[[Any], list[Fault]]


class Judges:
    """With `tolerant` the models alone judge. With `closed`, whatever is unknown is a fault too."""

    def __init__(
        self, config: Config, report: Report, *, tolerant: bool = False, closed: bool = False
    ) -> None:
        self._sources = config.sources
        self._options = read_options(config)
        self._report = report
        self._tolerant = tolerant
        self._closed = closed
        self._files, self._discovered = find_sources(self._sources, self._options)
        documents = [each for each in self._files if each.suffix.lower() in SCHEMA_SUFFIXES]
        texts = read_those_readable(documents)
        meta_models = {path for path, source in texts.items() if load_meta_model(source)}
        self._schema_files = [each for each in documents if each not in meta_models]

    def of_type(self, name: str) -> Judge:
        if "#" in name and (self._tolerant or self._closed or not self._schemas):
            message = f"`{name}` is the place of a schema, and only a type's name finds a model"
            hint = "A place needs a JSON Schema source, and neither --tolerant nor --closed."
            raise InputError(Diagnostic(message, hint=hint))
        # Beside TypeScript, only the models know whose name it is.
        may_be_schema = "#" in name or self._schema_files == self._files
        if self._tolerant or not may_be_schema or not self._schemas:
            return self._of_model(name)
        if not (schema := self._schemas.find(name)):
            return self._of_model(name)
        verdict = partial(self._schemas.faults, schema)
        if not self._closed:
            return verdict
        protocol, type_ = self._model(name)
        return partial(_both, verdict, partial(Checker(protocol, closed=True).faults, type_))

    def of_log(self) -> LogChecker:
        return LogChecker(self.protocol, closed=self._closed, source=self._strict_source)

    @cached_property
    def protocol(self) -> ir.Protocol:
        return self._load(self._options.include)

    @cached_property
    def _schemas(self) -> SourceSchemas | None:
        if not self._schema_files:
            return None
        found = SourceSchemas(self._schema_files, self._discovered, self._options, self._report)
        return found if found.files else None

    @property
    def _strict_source(self) -> SourceSchemas | None:
        return None if self._tolerant else self._schemas

    def _of_model(self, name: str) -> Judge:
        protocol, type_ = self._model(name)
        checker = Checker(protocol, closed=self._closed, source=self._strict_source)
        return partial(checker.faults, type_)

    def _model(self, name: str) -> tuple[ir.Protocol, ir.Type]:
        """Read only what the type reaches, unless it takes all the models to tell its name."""
        if not self._options.include:
            with suppress(InputError):
                if in_part := self._model_in_part(name):
                    return in_part
        if found := self.protocol.find(name):
            return self.protocol, ir.Ref(found.name)
        if gone := self.protocol.find_omission(name):
            hint = f"`ahpgen inspect {name}` says more."
            raise InputError(Diagnostic(f"`{name}` is left out: {gone.reason}", gone.span, hint))
        hint = did_you_mean(name, self.protocol.types, 3) or "`ahpgen inspect` lists them all."
        if self._strict_source:
            hint += f" {BY_PLACE}"
        raise InputError(Diagnostic(f"no type is named `{name}`", hint=hint))

    def _model_in_part(self, name: str) -> tuple[ir.Protocol, ir.Type] | None:
        schemas = self._schemas if self._schema_files == self._files else None
        own = schemas.find(name) if schemas else None
        holder = own or (schemas.owner_of(name) if schemas else None)
        part = self._load((holder.names[-1] if holder else name,))
        found = part.find(name) or (part.find(own.names[-1]) if own else None)
        return (part, ir.Ref(found.name)) if found else None

    def _load(self, include: tuple[str, ...]) -> ir.Protocol:
        report = Report()
        protocol = load_protocol(self._sources, replace(self._options, include=include), report)
        self._report.extend(it for it in report.diagnostics if not it.kind.startswith(UNENFORCED))
        return protocol


def _both(verdict: Judge, closed: Judge, value: Any) -> list[Fault]:
    faults = verdict(value)
    if not faults:
        return closed(value)
    places = {each.path for each in faults}
    return [*faults, *(each for each in closed(value) if each.at_key and each.path not in places)]
