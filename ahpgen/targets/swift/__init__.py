"""The Swift target: a package of `Codable` types, with a file for each source folder."""

from ahpgen import ir
from ahpgen.backend.secrets import secret_tables
from ahpgen.backend.support import check_support
from ahpgen.backend.templating import HEADER, Templates
from ahpgen.backend.views import view_of
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.swift.models import Alias, Enum, Struct, Tuple
from ahpgen.targets.swift.names import SWIFT, Names
from ahpgen.targets.swift.tables import namespaces
from ahpgen.targets.swift.unions import Union


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    check_support(SWIFT, protocol)
    names = Names(protocol, options.package)
    templates = Templates("swift", options)
    sources = f"Sources/{names.module}"
    files = {"Package.swift": templates.render("Package.swift.j2", module=names.module)}
    runtime = templates.runtime(f"// {HEADER}\n\n", secret_tables(protocol, SWIFT.literal))
    files |= {f"{sources}/Runtime/{path}": text for path, text in runtime.items()}
    for stem, views in _declare(names).items():
        files[f"{sources}/{stem}.swift"] = templates.render("models.swift.j2", declarations=views)
    return files


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    _declare(names := Names(protocol, options.package))
    return names


def _declare(names: Names) -> dict[str, list[object]]:
    files: dict[str, list[object]] = {stem: [] for stem in names.contents}
    for each in names.protocol.types.values():
        files[names.file(each)].append(view_of(each, names, Struct, Union, Alias, Enum))
    files["Tables"] = [*namespaces(names)]
    # The list grows meanwhile, by the tuples inside tuples.
    files["Tuples"] = [Tuple(shape, name, names) for shape, name in names.tuples]
    return {stem: views for stem, views in files.items() if views}
