"""The Swift target: a package of `Codable` types, with a file for each source folder."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from ahpgen import ir
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.naming import WINDOWS_DEVICES, Scope, pascal_case
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.swift import tables
from ahpgen.targets.swift.models import Models
from ahpgen.targets.swift.names import Names
from ahpgen.targets.swift.syntax import UnwritableError

RUNTIME = ("JSONText", "JSONValue", "WireJSON", "WireReader", "WireValue")
_RUNTIME = Runtime(".swift", "// {{ header }}\n\n", prefix="runtime/")

_Source = TypeVar("_Source", bound=ir.Named)
_View = TypeVar("_View")


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    names = Names(protocol, options.package)
    models = Models(names)
    by_folder: dict[str, list[object]] = defaultdict(list)
    for each in protocol.types.values():
        by_folder[each.module].append(_located(models.view, each))
    constants = [_located(lambda c: tables.constant(c, names), c) for c in protocol.constants]
    method_maps = [_located(lambda m: tables.methods(m, names), m) for m in protocol.method_maps]
    facts = [*tables.namespaces(constants, names), *method_maps]

    # Swift wants the names of a module's files to differ, whatever folder they are in.
    stems = Scope([*RUNTIME, "Tables", "Tuples", "main", *WINDOWS_DEVICES], fold=str.casefold)
    contents: dict[str, list[object]] = {}
    for folder, views in by_folder.items():
        stem = pascal_case(folder or "Models")
        contents[stems.claim(stem, stem + "Models")] = views
    contents |= {"Tables": [*facts], "Tuples": [*models.tuples()]}

    templates = Templates("swift", options, runtime=_RUNTIME)
    sources = f"Sources/{names.module}"
    files = {"Package.swift": templates.render("Package.swift.j2", module=names.module)}
    files |= {f"{sources}/Runtime/{path}": text for path, text in templates.runtime().items()}
    for stem, views in contents.items():
        if views:
            text = templates.render("models.swift.j2", declarations=views)
            files[f"{sources}/{stem}.swift"] = text
    return files


def _located(view: Callable[[_Source], _View], source: _Source) -> _View:
    try:
        return view(source)
    except UnwritableError as error:
        raise InputError(Diagnostic(str(error), source.span)) from None
