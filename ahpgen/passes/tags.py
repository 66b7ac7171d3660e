"""What doc tags mean, and the tags that the config adds to sources it cannot edit."""

from dataclasses import replace
from difflib import get_close_matches

from ahpgen.diagnostics import Report
from ahpgen.draft import Definition, Draft, Object
from ahpgen.ir import Doc
from ahpgen.options import ReadOptions

_OPPOSITES = {"exhaustive": "nonexhaustive", "nonexhaustive": "exhaustive"}


def stated_openness(doc: Doc) -> bool | None:
    """Whether the tags say that a type is open, or `None` when they do not say."""
    if doc.has("exhaustive"):
        return False
    return True if doc.has("nonexhaustive") else None


def is_bitset(doc: Doc) -> bool:
    return doc.has("bitset") or doc.text.startswith("Bitset")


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
