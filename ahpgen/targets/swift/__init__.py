"""The Swift target: a package of `Codable` types, with a file for each source folder."""

from collections import defaultdict

from ahpgen import ir
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.swift import syntax, tables
from ahpgen.targets.swift.models import Models
from ahpgen.targets.swift.names import SWIFT, Names

_PLACEHOLDERS = {"sensitiveKeys: Set<String> = []": "'sensitiveKeys: Set<String> = [' ~ keys ~ ']'"}
_RUNTIME = Runtime(".swift", "// {{ header }}\n\n", _PLACEHOLDERS, "runtime/")


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(SWIFT, protocol)
    names, templates = (
        Names(protocol, options.package),
        Templates("swift", options, runtime=_RUNTIME),
    )
    sources = f"Sources/{names.module}"
    files = {"Package.swift": templates.render("Package.swift.j2", module=names.module)}
    runtime = templates.runtime(keys=", ".join(map(syntax.string, protocol.sensitive_keys)))
    files |= {f"{sources}/Runtime/{path}": text for path, text in runtime.items()}
    for stem, views in _declare(names).items():
        files[f"{sources}/{stem}.swift"] = templates.render("models.swift.j2", declarations=views)
    return files


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    _declare(names := Names(protocol, options.package))
    return names


def _declare(names: Names) -> dict[str, list[object]]:
    models = Models(names)
    files: dict[str, list[object]] = defaultdict(list)
    for each in names.protocol.types.values():
        files[names.file(each)].append(models.view(each))
    files |= {"Tables": [*tables.namespaces(names)], "Tuples": [*models.tuples()]}
    return {stem: views for stem, views in files.items() if views}
