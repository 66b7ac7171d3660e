"""The Python target: a package of dataclasses and codecs that needs only the standard library."""

from ahpgen import ir
from ahpgen.backend.python.formatter import format_files
from ahpgen.backend.templating import Runtime, Templates
from ahpgen.backend.versions import python_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.python import syntax
from ahpgen.targets.python.calls import calls_module
from ahpgen.targets.python.codecs import codec_module, dispatch_module
from ahpgen.targets.python.models import ModuleBuilder
from ahpgen.targets.python.names import Names
from ahpgen.targets.python.tables import tables_module

_SENSITIVE_KEYS = "'_SENSITIVE_KEYS: tuple[str, ...] = ' ~ sensitive_keys | py"
_RUNTIME = Runtime(
    ".py", "# {{ header }}\n", {"_SENSITIVE_KEYS: tuple[str, ...] = ()": _SENSITIVE_KEYS}
)
_RUNTIME_EXPORTS = {
    "._api": ["decode", "dumps", "encode", "loads"],
    "._runtime": ["UNSET", "DecodeError", "UnknownVariant", "Unset", "WireModel", "WireMethod"],
}
# A protocol's own type of such a name keeps it, and an override from 0.1.0 does not define it.
_YIELDING_EXPORTS = {"AsWire": "._runtime", "EncodeError": "._codecs.writing"}


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    names = Names(protocol)
    templates = Templates("python", options, {"py": syntax.literal}, _RUNTIME)
    code = _models(names, templates) | _codecs(names, templates)
    formatted = format_files(code, options.settings.get("formatter", "ruff"))
    return {
        "pyproject.toml": templates.render(
            "pyproject.toml.j2", version=python_version(protocol, options)
        ),
        f"{options.package}/py.typed": "",
        **{f"{options.package}/{path}": text for path, text in formatted.items()},
    }


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    return Names(protocol)


def _models(names: Names, templates: Templates) -> Files:
    code = templates.runtime(sensitive_keys=names.protocol.sensitive_keys)
    exports = {module: [*found] for module, found in _RUNTIME_EXPORTS.items()}
    for name, module in _YIELDING_EXPORTS.items():
        if name not in names.types.values() and name in code[f"{module[1:].replace('.', '/')}.py"]:
            exports.setdefault(module, []).append(name)
    for module in names.contents:
        models = ModuleBuilder(module, names).build()
        code[f"{module}.py"] = templates.render("models.py.j2", module=models)
        exports[f".{module}"] = models.exports
    if tables := tables_module(names):
        code["tables.py"] = templates.render("tables.py.j2", module=tables)
        exports[".tables"] = [table.name for table in tables.tables]
    if calls := calls_module(names):
        # The package does not import it, so only those who send requests pay for it.
        code["calls.py"] = templates.render("calls.py.j2", module=calls)
    code["__init__.py"] = templates.render(
        "init.py.j2",
        imports=syntax.import_lines({**exports, "._runtime": [*exports["._runtime"], "_link"]}),
        exports=syntax.sorted_exports(name for each in exports.values() for name in each),
        modules=sorted(names.contents),
    )
    return code


def _codecs(names: Names, templates: Templates) -> Files:
    modules = {
        codecs.name: templates.render("codecs/models.py.j2", module=codecs)
        for module in names.contents
        if (codecs := codec_module(module, names))
    }
    modules["dispatch"] = templates.render("codecs/dispatch.py.j2", module=dispatch_module(names))
    modules["__init__"] = templates.render(
        "codecs/init.py.j2", modules=syntax.sorted_names(modules)
    )
    return {f"_codecs/{name}.py": text for name, text in modules.items()}
