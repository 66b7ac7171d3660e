"""Moves what a doc comment says of a value into typed fields: constraints, a format, a default.

A schema states these as keywords. TypeScript and the config's `tags` can only write them as tags.
"""

import json
import math
from dataclasses import replace
from typing import TypeVar

from ahpgen.constraints.rules import BOUND_KEYWORDS
from ahpgen.diagnostics import Report, Span
from ahpgen.draft import Definition, Object, Property, Shape, map_properties, parts_of
from ahpgen.ir import Default, Doc, SchemaRule

_Described = TypeVar("_Described", Definition, Property)

_POSITIVE = ("multipleOf", "minProperties", "maxProperties")
_CONSTRAINT_TAGS = frozenset({*BOUND_KEYWORDS, *_POSITIVE, "pattern", "format", "uniqueItems"})
_TAGS = _CONSTRAINT_TAGS | {"default", "readOnly", "writeOnly"}


def read_annotations(definitions: list[Definition], report: Report) -> list[Definition]:
    def read(definition: Definition) -> Definition:
        if _has_tagged_property(definition.shape):
            shape = map_properties(definition.shape, lambda each: _lifted(each, report))
            definition = replace(definition, shape=shape)
        return _lifted(definition, report)

    return list(map(read, definitions))


def _has_tagged_property(shape: Shape) -> bool:
    objects = (part for part in parts_of(shape) if isinstance(part, Object))
    return any(tag in _TAGS for it in objects for each in it.properties for tag, _ in each.doc.tags)


def _lifted(described: _Described, report: Report) -> _Described:
    """A tag replaces the source's own rule with that keyword."""
    tags = {tag: body for tag, body in described.doc.tags if tag in _TAGS}
    if not tags:
        return described
    span = described.span
    rules = [each for each in described.constraints if each.keyword not in tags]
    for tag in (each for each in tags if each in _CONSTRAINT_TAGS):
        if (value := _constraint(tag, tags[tag], span, report)) is not None:
            rules.append(SchemaRule({tag: value}, span))
    default = _default(tags["default"]) if "default" in tags else None
    if default is None:
        tags.pop("default", None)  # It is often prose, which stays in the comment.
    usage = replace(
        described.usage,
        default=default or described.usage.default,
        read_only=described.usage.read_only or "readOnly" in tags,
        write_only=described.usage.write_only or "writeOnly" in tags,
    )
    doc = Doc(described.doc.text, tuple(each for each in described.doc.tags if each[0] not in tags))
    return replace(described, doc=doc, constraints=tuple(rules), usage=usage)


def _constraint(tag: str, body: str, span: Span, report: Report) -> object:
    """The value of the keyword that a tag stands for, or `None` if it has none."""
    if tag == "uniqueItems":
        return None if body == "false" else True
    if tag == "pattern":
        return next(iter(body.splitlines()), None)
    if tag == "format":
        return next(iter(body.split()), None)
    number = _leading_number(body)
    if tag in _POSITIVE:
        if number is None or number < 0 or (tag == "multipleOf" and not number):
            report.warning(f"@{tag} needs a positive number, so {body!r} is ignored", span)
            return None
        return number
    is_size = tag.endswith(("Length", "Items"))
    if number is None or (is_size and (number < 0 or number != int(number))):
        wanted = "a whole number, 0 or more" if is_size else "a number"
        report.error(f"@{tag} needs {wanted}, not {body!r}", span, f"Write it as `@{tag} 1`.")
        return None
    return number


def _leading_number(body: str) -> int | float | None:
    for parse in (int, float):
        try:
            number: int | float = parse(body.split()[0])
        except (ValueError, IndexError):
            continue
        return number if isinstance(number, int) or math.isfinite(number) else None
    return None


def _default(text: str) -> Default | None:
    try:
        value = json.loads(text.strip("`"))
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    return Default(value)
