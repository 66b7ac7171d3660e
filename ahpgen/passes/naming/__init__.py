"""The last pass: every type, constant, field and member gets its name.

`namer` proposes the names, `configured` adds the config's, and `apply` puts them in place.
"""

from collections.abc import Mapping, Sequence

from ahpgen.diagnostics import Report
from ahpgen.draft import Value
from ahpgen.ir import Protocol
from ahpgen.options import ReadOptions
from ahpgen.passes.deduplicate import Duplicates
from ahpgen.passes.naming.apply import apply_names, find_unused
from ahpgen.passes.naming.configured import add_configured
from ahpgen.passes.naming.declared import name_constants
from ahpgen.passes.naming.namer import propose_names
from ahpgen.passes.origins import Origin


def name_everything(
    protocol: Protocol,
    origins: Mapping[str, Origin],
    values: Sequence[Value],
    duplicates: Duplicates,
    options: ReadOptions,
    report: Report,
) -> Protocol:
    """`values` are the sources of the protocol's constants."""
    names = propose_names(protocol, origins, duplicates)
    names.constants = name_constants(values, [each.file for each in protocol.constants])
    names.unused = find_unused(protocol, origins, duplicates, options)
    add_configured(names, protocol, origins, options, report)
    report.raise_on_error()
    return apply_names(protocol, names, origins)
