"""Keeps a project's copy of a 0.1.0 runtime template working with today's models."""

from dataclasses import replace
from pathlib import Path

from ahpgen import ir
from ahpgen.diagnostics import Diagnostic, Span
from ahpgen.sources import read_source

# The templates that decode an open union with no tag, and what they have called that since 0.2.0.
_BY_KEYS = {
    "python": (["codecs/unions.py.j2"], "by_keys"),
    "typescript": (["runtime/unions.ts.j2"], "byKeys"),
    "csharp": (["converter.cs.j2"], "ByKeys"),
    "go": (["wire-unions.go.j2"], "byKeys"),
    "rust": (["wire/macros.rs.j2", "wire/unions.rs.j2"], "ByKeys"),
    "kotlin": (["runtime/Serializers.kt.j2"], "byKeys"),
    "swift": (["runtime/WireReader.swift.j2"], "resembled"),
}


def fit_to_overrides(
    protocol: ir.Protocol, target: str, templates: Path | None, warnings: list[Diagnostic]
) -> ir.Protocol:
    """Close the unions that the target's overrides could not decode as open ones, and warn."""
    if templates is None or target not in _BY_KEYS:
        return protocol
    names, helper = _BY_KEYS[target]
    overrides = (read_source(path) for n in names if (path := templates / target / n).is_file())
    older = [x for x in overrides if helper not in x.text and "built-in/" not in x.text]
    closed = {
        name: replace(each, open=False, outlines=())
        for name, each in protocol.types.items()
        if isinstance(each, ir.Union) and each.outlines
    }
    if not (older and closed):
        return protocol
    listed = ", ".join(f"`{name}`" for name in closed)
    message = f"this override has no `{helper}`, so there is no unknown variant in {listed}"
    hint = f"Start again from the file in ahpgen's templates/{target}/runtime/."
    warnings += (Diagnostic(message, Span(each), hint, "warning") for each in older)
    return replace(protocol, types={**protocol.types, **closed})
