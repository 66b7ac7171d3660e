"""A JSON Schema's own verdict on a value, from jsonschema, in our words."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

import jsonschema
from jsonschema.exceptions import UnknownType, best_match
from referencing import Registry, Resource
from referencing.exceptions import NoSuchResource, Unresolvable
from referencing.jsonschema import specification_with

from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.documents.original import Original
from ahpgen.secrets import SecretRule
from ahpgen.validation.dialects import UnreadablePattern, dialect
from ahpgen.validation.phrases import Phrases
from ahpgen.validation.problems import Fault
from ahpgen.validation.schema_errors import problems_in

_DRAFTS: dict[str, Any] = {
    "draft-03": jsonschema.Draft3Validator,
    "draft-04": jsonschema.Draft4Validator,
    "draft-06": jsonschema.Draft6Validator,
    "draft-07": jsonschema.Draft7Validator,
    "2019-09": jsonschema.Draft201909Validator,
    "2020-12": jsonschema.Draft202012Validator,
}
_UNSTATED = ("2020-12", "draft-07", "draft-04")
# What jsonschema raises on meeting a keyword whose value is not what the draft says.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, UnknownType)


class ExactChecker:
    """A schema that cannot be applied to a value raises `InputError`: that is no verdict."""

    def __init__(
        self,
        original: Original,
        report: Report,
        *,
        secrets: SecretRule | None = None,
        secret_keys: Collection[str] = (),
        drop_refs: Collection[str] = (),
    ) -> None:
        self._original = original
        self._secrets = secrets or SecretRule()
        self._secret_keys = set(secret_keys)
        self._draft, self._flaw = _draft_of(original)
        if self._flaw:
            report.extend([self._flaw])
        _warn_of_own_meta_schema(original, report)
        is_old_api = original.format and self._draft is jsonschema.Draft4Validator
        self._class = dialect(self._draft, nullable=bool(is_old_api), dropped=frozenset(drop_refs))
        self._validator: Any = None

    def faults(self, value: Any) -> list[Fault]:
        try:
            self._validator = self._validator or self._build()
            problems = problems_in(self._validator.iter_errors(value), value)
            return Phrases(self._secrets, self._secret_keys).faults(problems)
        except Unresolvable as error:
            errors = (each for each in self._original.problems if "reference" in each.message)
            known = [it for each in errors for it in each.unfolded() if error.ref in it.message]
            reason = f"the reference `{error.ref}` leads to no local schema, and nothing is fetched"
            raise _cannot_apply(reason, *known[:1]) from None
        except UnreadablePattern as error:
            raise _cannot_apply(str(error)) from None
        except re.error as error:
            raise _cannot_apply(str(UnreadablePattern(error.pattern, error.msg))) from None
        except RecursionError:
            raise _cannot_apply("its references go round in a circle") from None
        except _MALFORMED as error:
            reason = f"a keyword in it has a value that its draft forbids ({type(error).__name__})"
            raise _cannot_apply(reason, self._flaw) from None

    def _build(self) -> Any:
        @cache
        def retrieve(uri: str) -> Resource[Any]:
            if (found := self._original.find(uri)) is None:
                raise NoSuchResource(uri)
            return self._resource(found)

        home = self._resource(self._original.document.value)
        registry: Registry[Any] = Registry(retrieve=retrieve)  # type: ignore[call-arg]
        registry = registry.with_resource(self._original.uri, home).crawl()
        return self._class(self._original.schema, registry=registry)

    def _resource(self, document: Any) -> Resource[Any]:
        self._secret_keys.update(_marked_secret(document))
        draft = _stated_draft(document) or self._draft
        identifier = draft.ID_OF(draft.META_SCHEMA)
        if isinstance(document, dict):
            # At each `$schema`, jsonschema changes to its own class for that draft.
            document = {key: each for key, each in document.items() if key != "$schema"}
            document |= {} if draft is self._draft else {"$schema": identifier}
        return specification_with(identifier).create_resource(document)


def _cannot_apply(reason: str, cause: Diagnostic | None = None) -> InputError:
    span, hint = (cause.span, cause.message) if cause else (None, "")
    return InputError(Diagnostic(f"the schema cannot be applied: {reason}", span, hint))


def _stated_draft(document: Any) -> Any:
    stated = str(document.get("$schema")) if isinstance(document, dict) else ""
    return next((draft for name, draft in _DRAFTS.items() if f"/{name}/" in stated), None)


def _draft_of(original: Original) -> tuple[Any, Diagnostic | None]:
    """The draft, and a warning if the document breaks it. By default, the latest that fits."""
    whole = original.document.value
    if original.format in ("openapi", "swagger"):
        is_old = str(whole[original.format]).startswith(("2", "3.0"))
        return _DRAFTS["draft-04" if is_old else "2020-12"], None
    if original.format:
        return _DRAFTS["draft-07"], None
    drafts = [stated] if (stated := _stated_draft(whole)) else [_DRAFTS[it] for it in _UNSTATED]
    errors = []
    for draft in drafts:
        errors.append(best_match(draft(draft.META_SCHEMA).iter_errors(whole)))
        if errors[-1] is None:
            return draft, None
    assert errors[0] is not None
    message = f"this is not valid JSON Schema: {errors[0].message[:200]}"
    span = original.document.span(list(errors[0].absolute_path))
    return drafts[0], Diagnostic(
        message, span, "A verdict that rests on it may be wrong.", "warning"
    )


def _warn_of_own_meta_schema(original: Original, report: Report) -> None:
    whole = original.document.value
    stated = whole.get("$schema") if isinstance(whole, dict) and not original.format else None
    if stated and "//json-schema.org/" not in str(stated):
        message = "`$schema` names no draft, so the vocabularies that it sets are not followed"
        report.warning(message, original.document.span(["$schema"]))


def _marked_secret(document: Any) -> Iterator[str]:
    pending = [document]
    while pending:
        if isinstance(part := pending.pop(), list):
            pending += part
        elif isinstance(part, dict):
            inner = {key: each for key, each in part.items() if isinstance(each, dict)}
            yield from (key for key, each in inner.items() if _is_secret(each))
            pending += part.values()


def _is_secret(schema: dict[str, Any]) -> bool:
    is_marked = schema.get("x-sensitive") is True or schema.get("writeOnly") is True
    return is_marked or schema.get("format") == "password"
