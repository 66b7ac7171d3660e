"""What the reference says of one type: its notes, and a table of fields, values or members."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import assert_never

from ahpgen import ir
from ahpgen.backend.markdown import code, fenced, json_text, table
from ahpgen.targets.docs.links import Links
from ahpgen.targets.docs.prose import Prose

_NOTES = {
    "deprecated": "Deprecated",
    "stability": "Stability",
    "since": "Since",
    "default": "Default",
    "format": "Format",
    "see": "See",
}
_LIMITS = (
    "At least {}.",
    "At most {}.",
    "More than {}.",
    "Less than {}.",
    "Length at least {}.",
    "Length at most {}.",
    "Items: at least {}.",
    "Items: at most {}.",
)
"""In the order of the fields of `Bounds`."""


def with_notes(doc: ir.Doc, *, skip: str = "") -> str:
    """The description and then the tags that a reader cares about, still as source text."""
    parts = [doc.text]
    for tag, body in doc.tags:
        if tag == "remarks":
            parts.append(body)
        elif tag == "example" and body:
            parts += ["**Example from the source:**", body if "```" in body else fenced(body)]
        elif tag in _NOTES and tag != skip:
            parts.append(f"**{_NOTES[tag]}:** {body}" if body else f"**{_NOTES[tag]}.**")
    return "\n\n".join(filter(None, parts))


def _limits(bounds: ir.Bounds) -> str:
    if bounds == ir.NO_BOUNDS:
        return ""
    pairs = zip(_LIMITS, astuple(bounds), strict=True)
    return " ".join(phrase.format(limit) for phrase, limit in pairs if limit is not None)


class Shapes:
    def __init__(self, protocol: ir.Protocol, links: Links, prose: Prose) -> None:
        self._protocol = protocol
        self._links = links
        self._prose = prose

    def describe(self, declared: ir.Declaration) -> list[str]:
        """Blocks of Markdown."""
        match declared:
            case ir.Struct():
                return [self._fields(declared) or "An object with no fields of its own."]
            case ir.Alias():
                return [f"Type: {self._links.spell(declared.type)}. {_limits(declared.bounds)}"]
            case ir.Union():
                return self._union(declared)
            case ir.Bitset():
                intro = "Flags, combined with bitwise or. Unknown bits are kept."
            case ir.StringEnum() | ir.IntegerEnum():
                kind = "A string" if isinstance(declared, ir.StringEnum) else "An integer"
                intro = f"{kind}. Other values are {'kept' if declared.open else 'refused'}."
            case _:
                assert_never(declared)
        return [intro, self._members(declared)]

    def _members(self, enum: ir.Enum) -> str:
        # A union of literals has no names but those made from its values.
        named = any(_letters(each.name) != _letters(str(each.value)) for each in enum.members)
        if not named and not any(with_notes(member.doc) for member in enum.members):
            return " · ".join(code(json_text(member.value)) for member in enum.members)
        rows = (
            (
                code(json_text(member.value)),
                code(member.name) if named else "",
                self._prose.cell(with_notes(member.doc)),
            )
            for member in enum.members
        )
        return table(("Value", "Name", "Description"), rows)

    def _fields(self, struct: ir.Struct) -> str:
        rows = [
            (
                code(field.name) if field.required else f"{code(field.name)}?",
                self._links.spell(field.type),
                self._field_notes(field),
            )
            for field in sorted(struct.fields, key=lambda each: each.fixed is None)
        ]
        rows += ((code(each.written), self._links.spell(each.type), "") for each in struct.keyed)
        if struct.extra is not ir.Primitive.ANY:
            rows.append(("any other", self._links.spell(struct.extra), ""))
        return table(("Field", "Type", "Description"), rows)

    def _field_notes(self, field: ir.Field) -> str:
        secret = "**Secret.**" if field.sensitive else ""
        notes = (secret, self._prose.cell(with_notes(field.doc)), _limits(field.bounds))
        return " ".join(filter(None, notes))

    def _union(self, union: ir.Union) -> list[str]:
        ways: dict[ir.Type, list[str]] = {member: [] for member in union.members}
        objects = dict(union.routes).get(ir.Kind.OBJECT)
        for member, way in _tags(objects, []) if union.tag else ():
            ways.setdefault(member, []).append(way)
        rows = [
            ("<br>".join(tags), self._links.spell(member), self._summary(member))
            for member, tags in ways.items()
        ]
        if union.tag is None:
            rest = " An object that resembles none of them is kept as it came." * union.open
            return [f"One of these.{rest}", table(("", "Type", "Description"), rows)]
        others = "kept as it came" if union.open else "refused"
        intro = f"One of these, chosen by {code(union.tag)}. An unknown variant is {others}."
        return [intro, table((code(union.tag), "Type", "Description"), rows)]

    def _summary(self, member: ir.Type) -> str:
        if not isinstance(member, ir.Ref):
            return ""
        return self._prose.summary(self._protocol.types[member.name].doc.text)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _tags(dispatch: ir.Dispatch | None, way: list[str]) -> Iterator[tuple[ir.Type, str]]:
    """Each member with the tag values that lead to it. The first tag's key heads the column."""
    if not isinstance(dispatch, ir.Switch):
        yield from ((member, ", ".join(way)) for member in ir.members_of(dispatch))
        return
    key = f"{code(dispatch.key)} " if way else ""
    for tag, then in dispatch.cases:
        yield from _tags(then, [*way, key + code(json_text(tag.value))])
    yield from _tags(dispatch.absent, [*way, f"{key}absent"])
    yield from _tags(dispatch.otherwise, [*way, f"{key}anything else"])
