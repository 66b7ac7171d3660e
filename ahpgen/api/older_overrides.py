"""Keeps a project's copy of a 0.1.0 runtime template working with today's models."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ahpgen import ir
from ahpgen.diagnostics import Diagnostic, Span
from ahpgen.sources import read_source


class _Feature(NamedTuple):
    """Something that runtimes have had since 0.2.0."""

    templates: Mapping[str, tuple[list[str], str]]
    """By target: the templates that it is in, and what they call it."""
    without: Callable[[ir.Declaration], ir.Declaration]
    consequence: str


def _closed(each: ir.Declaration) -> ir.Declaration:
    if isinstance(each, ir.Union) and each.outlines:
        return replace(each, open=False, outlines=())
    return each


def _taking_null(each: ir.Declaration) -> ir.Declaration:
    if not isinstance(each, ir.Struct):
        return each
    optional = ir.Presence.OPTIONAL
    fields = (replace(it, presence=optional) if it.forbidden else it for it in each.fields)
    return replace(each, fields=tuple(fields))


_BY_KEYS = {
    "python": (["codecs/unions.py.j2"], "by_keys"),
    "typescript": (["runtime/unions.ts.j2"], "byKeys"),
    "csharp": (["converter.cs.j2"], "ByKeys"),
    "go": (["wire-unions.go.j2"], "byKeys"),
    "rust": (["wire/macros.rs.j2", "wire/unions.rs.j2"], "ByKeys"),
    "kotlin": (["runtime/Serializers.kt.j2"], "byKeys"),
    "swift": (["runtime/WireReader.swift.j2"], "resembled"),
}
_FORBIDDEN = {
    "typescript": (["runtime/shapes.ts.j2"], "forbidden"),
    "go": (["wire-structs.go.j2"], "forbidden"),
    "swift": (["runtime/WireReader.swift.j2"], "forbidden"),
}
_FEATURES = (
    _Feature(_BY_KEYS, _closed, "there is no unknown variant in"),
    _Feature(_FORBIDDEN, _taking_null, "null passes for a `@forbidden` key of"),
)


def fit_to_overrides(
    protocol: ir.Protocol, target: str, templates: Path | None, warnings: list[Diagnostic]
) -> ir.Protocol:
    """Take out of the protocol what the target's overrides could not decode, and warn."""
    if templates is None:
        return protocol
    hint = f"Start again from the file in ahpgen's templates/{target}/runtime/."
    for feature in (each for each in _FEATURES if target in each.templates):
        names, helper = feature.templates[target]
        paths = (templates / target / name for name in names)
        overrides = (read_source(path) for path in paths if path.is_file())
        if older := [x for x in overrides if helper not in x.text and "built-in/" not in x.text]:
            types = {name: feature.without(each) for name, each in protocol.types.items()}
            changed = [f"`{name}`" for name in types if types[name] != protocol.types[name]]
            effect = f"{feature.consequence} {', '.join(changed)}"
            message = f"this override has no `{helper}`, so {effect}"
            warnings += (Diagnostic(message, Span(x), hint, "warning") for x in older if changed)
            protocol = replace(protocol, types=types)
    return protocol
