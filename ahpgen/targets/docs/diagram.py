"""A Mermaid diagram of what a channel's state holds, cut down to what fits on a screen."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ahpgen import ir

MOST_NODES = 16
_DEEPEST = 2
_LONGEST_LABEL = 40
_MOST_FIELDS_ON_AN_ARROW = 2


class Diagram(NamedTuple):
    nodes: list[str]
    """Each is a Mermaid statement."""
    partial: bool


def state_diagram(protocol: ir.Protocol, state: ir.Struct) -> Diagram:
    """A tree, breadth first. Below the top, a type shows all its new parts or none of them."""
    ids = {state.name: "n0"}
    lines = [f"n0{_node(state)}"]
    pending: list[tuple[ir.Declaration, int]] = [(state, 0)]
    partial = False
    for holder, depth in pending:
        parts: dict[str, list[str]] = {}
        for label, name in _parts(protocol, holder):
            if name not in ids:
                parts.setdefault(name, []).append(label)
        room = MOST_NODES - len(ids) if depth < _DEEPEST else 0
        partial |= len(parts) > room
        if len(parts) > room and depth:
            continue
        for name, labels in list(parts.items())[:room]:
            ids[name] = f"n{len(ids)}"
            shown = [_label(each) for each in labels[:_MOST_FIELDS_ON_AN_ARROW]]
            if len(labels) > len(shown):
                shown.append("…")
            arrow = f'-->|"{"<br>".join(shown)}"|' if isinstance(holder, ir.Struct) else "-.->"
            lines.append(f"{ids[holder.name]} {arrow} {ids[name]}{_node(protocol.types[name])}")
            pending.append((protocol.types[name], depth + 1))
    return Diagram(lines, partial)


def _parts(protocol: ir.Protocol, holder: ir.Declaration) -> Iterator[tuple[str, str]]:
    """The objects and unions directly inside a type, each with the field that holds it."""
    held: list[tuple[str, ir.Type]] = []
    if isinstance(holder, ir.Struct):
        held = [(field.name, field.type) for field in holder.fields]
    elif isinstance(holder, ir.Union):
        held = [("", member) for member in holder.members]
    for label, type_ in held:
        resolved = protocol.resolve(type_)
        inner = resolved.inner if isinstance(resolved, ir.Nullable) else resolved
        many = "[]" if isinstance(inner, ir.ArrayOf) else ""
        for name in ir.names_in(resolved):
            if isinstance(protocol.types[name], ir.Struct | ir.Union):
                yield label + many, name


def _node(declared: ir.Declaration) -> str:
    label = _label(declared.name)
    return f'(["{label}"])' if isinstance(declared, ir.Union) else f'["{label}"]'


def _label(name: str) -> str:
    """Mermaid reads Markdown and HTML in a label, but writes `#35;` as that character."""
    short = name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"
    return re.sub(r"[^A-Za-z0-9\[\]]", lambda found: f"#{ord(found[0])};", short) or " "
