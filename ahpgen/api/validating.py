"""Joins the JSON Schema front end to the exact checker, for `validate --exact`."""

from contextlib import suppress

from ahpgen.api.reading import load, read_options
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, InputError, Report, Span
from ahpgen.frontends.originals import Originals
from ahpgen.pipeline import find_schemas
from ahpgen.secrets import secret_rule
from ahpgen.validation.exact import ExactChecker


def exact_checker(name: str, config: Config, report: Report) -> ExactChecker:
    options = read_options(config)
    files, discovered = find_schemas(config.sources, options)
    if not files:
        hint = "Leave it out: `validate` checks all that a TypeScript source says."
        raise InputError(Diagnostic("--exact needs a JSON Schema source", hint=hint))

    def declared_at(name: str) -> Span | None:
        with suppress(InputError):  # Where no model can be made, the schema's own names remain.
            if (found := load(config=config).find(name)) and not found.synthetic:
                return found.span
        return None

    tagged = (place for place, tags in options.tags.items() if "sensitive" in tags)
    return ExactChecker(
        Originals(files, discovered, options).find(name, declared_at),
        report,
        secrets=secret_rule(options.sensitive),
        secret_keys=[place.rpartition(".")[2] for place in tagged],
        drop_refs=options.drop_refs,
    )
