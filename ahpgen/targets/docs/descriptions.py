"""What the reference says of one type: its notes, and a table of fields, values or members."""

from ahpgen import ir
from ahpgen.backend.comments import NOTES, doc_of
from ahpgen.backend.markdown import code, fenced, json_text, table
from ahpgen.backend.unions import Path, member_paths
from ahpgen.backend.views import view_of
from ahpgen.targets.docs.links import Links

_LIMITS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "exclusive_minimum": "More than {}.",
    "exclusive_maximum": "Less than {}.",
    "min_length": "Length at least {}.",
    "max_length": "Length at most {}.",
    "min_items": "Items: at least {}.",
    "max_items": "Items: at most {}.",
}


def annotated(described: ir.Field | ir.NamedType) -> ir.Doc:
    """Its doc comment, with notes on its format and its default."""
    doc = doc_of(described)
    if format_ := described.constraints.format:
        return ir.Doc(doc.text, (("format", format_), *doc.tags))
    return doc


def with_notes(doc: ir.Doc, *, skip: str = "") -> str:
    """The description and then the tags that a reader cares about, still as source text."""
    parts = [doc.text]
    for tag, body in doc.tags:
        if tag == "remarks":
            parts.append(body)
        elif tag == "example" and body:
            parts += ["**Example from the source:**", body if "```" in body else fenced(body)]
        elif tag in (*NOTES, "format") and tag != skip:
            parts.append(f"**{tag.title()}:** {body}" if body else f"**{tag.title()}.**")
    return "\n\n".join(filter(None, parts))


def _limits(constraints: ir.Constraints) -> str:
    limits = ((phrase, getattr(constraints, name)) for name, phrase in _LIMITS.items())
    return " ".join(phrase.format(limit) for phrase, limit in limits if limit is not None)


def field_notes(field: ir.Field, links: Links) -> str:
    """For a table's cell."""
    secret = "**Secret.**" if field.sensitive else ""
    about = links.prose.cell(with_notes(annotated(field)))
    return " ".join(
        filter(None, (_direction(field.usage), secret, about, _limits(field.constraints)))
    )


def _direction(usage: ir.Usage) -> str:
    if usage.read_only:
        return "**Read-only.**"
    return "**Write-only.**" if usage.write_only else ""


def describe(declared: ir.Declaration, links: Links) -> list[str]:
    """Blocks of Markdown."""
    return [_direction(declared.usage), *view_of(declared, links, _struct, _union, _alias, _enum)]


def _alias(alias: ir.Alias, links: Links) -> list[str]:
    return [f"Type: {links.spell(alias.type)}. {_limits(alias.constraints)}"]


def _enum(enum: ir.Enum, links: Links) -> list[str]:
    intro = "Flags, combined with bitwise or. Unknown bits are kept."
    if not isinstance(enum, ir.Bitset):
        kind = "A string" if isinstance(enum, ir.StringEnum) else "An integer"
        intro = f"{kind}. Other values are {'kept' if enum.open else 'refused'}."
    # A union of literals has no names but those made from its values.
    named = any(_letters(each.name) != _letters(str(each.value)) for each in enum.members)
    values = [code(json_text(each.value)) for each in enum.members]
    names = [code(each.name) if named else "" for each in enum.members]
    notes = [with_notes(each.doc) for each in enum.members]
    if not named and not any(notes):
        return [intro, " · ".join(values)]
    rows = zip(values, names, map(links.prose.cell, notes), strict=True)
    return [intro, table(("Value", "Name", "Description"), rows)]


def _struct(struct: ir.Struct, links: Links) -> list[str]:
    rows = []
    for field in (*struct.tags, *struct.stored):
        key = code(field.name) if field.required else f"{code(field.name)}?"
        rows.append((key, links.spell(field.type), field_notes(field, links)))
    rows += ((code(each.written), links.spell(each.type), "") for each in struct.keyed)
    if struct.extra is not ir.Primitive.ANY:
        rows.append(("any other", links.spell(struct.extra), ""))
    return [table(("Field", "Type", "Description"), rows) or "An object with no fields of its own."]


def _union(union: ir.Union, links: Links) -> list[str]:
    rows = []
    for member, ways in member_paths(union).items():
        about = links.protocol.types[member.name].doc.text if isinstance(member, ir.Ref) else ""
        rows.append(("<br>".join(map(_way, ways)), links.spell(member), links.prose.summary(about)))
    if union.tag is None:
        rest = " An object that resembles none of them is kept as it came." if union.open else ""
        return [f"One of these.{rest}", table(("", "Type", "Description"), rows)]
    others = "kept as it came" if union.open else "refused"
    intro = f"One of these, chosen by {code(union.tag)}. An unknown variant is {others}."
    return [intro, table((code(union.tag), "Type", "Description"), rows)]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _way(path: Path) -> str:
    """The tags that lead to a member. The first one's key heads the column."""
    shown: list[str] = []
    for step in path:
        other = "absent" if step.branch == "absent" else "anything else"
        value = code(json_text(step.tags[0])) if step.tags else other
        shown.append(f"{code(step.switch.key)} {value}" if shown else value)
    return ", ".join(shown)
