"""Synthetic schemas, for what a document does not write as one, such as an operation's parameters.

They are nodes like any others, so they are checked, shaped and placed by the same code.
"""

from collections.abc import Collection
from typing import Any

from ahpgen.frontends.json_schema.resolve.nodes import Node


def synthesize(place: Node, keywords: dict[str, Any]) -> Node:
    """A schema that stands at `place`. Its lists and tables may hold nodes."""
    node = Node(place.file, place, place.path, _as_json(keywords), synthetic=True)
    for keyword, entries in keywords.items():
        if isinstance(entries, dict | list):
            for step, entry in entries.items() if isinstance(entries, dict) else enumerate(entries):
                if isinstance(entry, Node):
                    node.child(keyword).adopt(step, entry)
    return node


def record(
    place: Node, fields: dict[str, Node], required: Collection[str] = (), **notes: Any
) -> Node:
    names = [name for name in fields if name in required]
    return synthesize(place, {**notes, "type": "object", "properties": fields, "required": names})


def notes_of(described: Node) -> dict[str, Any]:
    """What an object of an API document says about itself, as a schema's keywords."""
    notes: dict[str, Any] = {}
    if text := description_of(described):
        notes["description"] = text
    if described.raw.get("deprecated") is True:
        notes["deprecated"] = True
    return notes


def description_of(described: Node) -> str:
    summary = described.text("summary").strip()
    description = described.text("description").strip()
    if summary and description and summary != description:
        return f"{summary}\n\n{description}"
    return summary or description


def _as_json(value: Any) -> Any:
    if isinstance(value, Node):
        return value.as_schema()
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    return [_as_json(each) for each in value] if isinstance(value, list) else value
