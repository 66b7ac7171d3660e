"""What doc tags mean, and the tags that the config adds to sources it cannot edit."""

import math
from dataclasses import replace
from difflib import get_close_matches

from ahpgen.constraints import BOUND_KEYWORDS
from ahpgen.diagnostics import Report, Span
from ahpgen.draft import Definition, Draft, Object
from ahpgen.ir import NO_BOUNDS, Bounds, Constraint, Constraints, Doc
from ahpgen.options import ReadOptions

_OTHER_LIMITS = ("multipleOf", "minProperties", "maxProperties")
_CONSTRAINT_TAGS = frozenset({*BOUND_KEYWORDS, *_OTHER_LIMITS, "pattern", "format", "uniqueItems"})
_OPPOSITES = {"exhaustive": "nonexhaustive", "nonexhaustive": "exhaustive"}


def stated_openness(doc: Doc) -> bool | None:
    """Whether the tags say that a type is open, or `None` when they do not say."""
    if doc.has("exhaustive"):
        return False
    return True if doc.has("nonexhaustive") else None


def is_bitset(doc: Doc) -> bool:
    return doc.has("bitset") or doc.text.startswith("Bitset")


def read_bounds(doc: Doc, span: Span, report: Report) -> Bounds:
    bounds = NO_BOUNDS
    for tag, body in doc.tags:
        attribute = BOUND_KEYWORDS.get(tag)
        if attribute is None:
            continue
        number = _leading_number(body)
        is_size = tag.endswith(("Length", "Items"))
        if number is None or (is_size and (number < 0 or number != int(number))):
            wanted = "a whole number, 0 or more" if is_size else "a number"
            report.error(f"@{tag} needs {wanted}, not {body!r}", span, f"Write it as `@{tag} 1`.")
        else:
            bounds = replace(bounds, **{attribute: int(number) if is_size else number})  # type: ignore[arg-type]
    return bounds


def read_constraints(doc: Doc, given: Constraints, span: Span, report: Report) -> Constraints:
    """The constraints that tags state, bounds aside, and those of `given` that no tag replaces."""
    tags = doc.tags and {tag: body for tag, body in doc.tags if tag in _CONSTRAINT_TAGS}
    if not tags:
        return given
    found = [each for each in given if each.keyword not in tags]
    for tag, body in tags.items():
        value: object = None
        if tag in _OTHER_LIMITS:
            value = _leading_number(body)
            if value is None or value < 0 or (tag == "multipleOf" and not value):
                report.warning(f"@{tag} needs a positive number, so {body!r} is ignored", span)
                continue
        elif tag == "uniqueItems":
            value = body != "false" or None
        elif tag == "pattern" and body:
            value = body.splitlines()[0]
        elif tag == "format" and body.strip():
            value = body.split()[0]
        if value is not None:
            found.append(Constraint({tag: value}, span))
    return tuple(found)


def _leading_number(body: str) -> int | float | None:
    for parse in (int, float):
        try:
            number: int | float = parse(body.split()[0])
        except (ValueError, IndexError):
            continue
        return number if isinstance(number, int) or math.isfinite(number) else None
    return None


def apply_configured_tags(draft: Draft, options: ReadOptions, report: Report) -> Draft:
    if not options.tags:
        return draft
    known: set[str] = set()

    def tagged(doc: Doc, parts: tuple[str, ...], shortest: int) -> Doc:
        for start in range(len(parts) - shortest + 1):
            spelling = ".".join(parts[start:])
            known.add(spelling)
            for text in options.tags.get(spelling, ()):
                name, _, body = text.removeprefix("@").partition(" ")
                replaced = (name, _OPPOSITES.get(name))
                kept = [tag for tag in doc.tags if tag[0] not in replaced]
                doc = Doc(doc.text, (*kept, (name, body.strip())))
        return doc

    def retag(definition: Definition) -> Definition:
        parts = (*definition.namespace, definition.name)
        shape = definition.shape
        if isinstance(shape, Object):
            properties = (
                replace(each, doc=tagged(each.doc, (*parts, each.name), 2))
                for each in shape.properties
            )
            shape = replace(shape, properties=tuple(properties))
        return replace(definition, shape=shape, doc=tagged(definition.doc, parts, 1))

    result = replace(
        draft,
        definitions=[retag(definition) for definition in draft.definitions],
        values=[
            replace(value, doc=tagged(value.doc, (*value.namespace, value.name), 1))
            for value in draft.values
        ],
    )
    for name in sorted(options.tags.keys() - known):
        if options.tags_may_miss or draft.may_lack(name):
            continue
        near = get_close_matches(name, sorted(known), 1)
        report.error(
            f"`tags` in the config names {name!r}, which is no type or field of the sources",
            hint=f"Did you mean {near[0]!r}?" if near else "Write it as `Type` or `Type.field`.",
        )
    return result
