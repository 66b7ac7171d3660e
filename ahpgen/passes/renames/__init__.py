"""Other names than the default ones. Two passes propose them, and `apply` puts them in place."""

from collections.abc import Mapping

from ahpgen.diagnostics import Report
from ahpgen.ir import Protocol
from ahpgen.options import ReadOptions
from ahpgen.passes.names import Origin
from ahpgen.passes.renames.apply import Renames, apply_renames, find_unused
from ahpgen.passes.renames.configured import add_configured
from ahpgen.passes.renames.short import propose_short_names


def rename(
    protocol: Protocol, origins: Mapping[str, Origin], options: ReadOptions, report: Report
) -> Protocol:
    renames = propose_short_names(protocol, origins) if options.names == "short" else Renames()
    sources = {
        name: origin.definition
        for name, origin in origins.items()
        if origin.definition and not origin.definition.synthetic
    }
    if options.include or renames.merged:
        # What only a merged type used goes with it, and so does a union that its users took in.
        roots = (name for name, it in sources.items() if options.includes(it.name, it.namespace))
        renames.unused = find_unused(protocol, roots, renames.merged)
    add_configured(renames, protocol, origins, options, report)
    report.raise_on_error()
    return apply_renames(
        protocol, renames, {name for name, it in sources.items() if it.name == name}
    )
