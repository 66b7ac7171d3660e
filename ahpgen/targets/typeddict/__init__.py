"""The `typeddict` target: types for plain dicts with the wire's own keys, and no runtime."""

from ahpgen import ir
from ahpgen.backend.python.formatter import format_files
from ahpgen.backend.templating import Templates
from ahpgen.backend.versions import python_version
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.typeddict.module import Module, Names


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    templates = Templates("typeddict", options)
    code = templates.render("init.py.j2", module=Module(Names(protocol)))
    return {
        "pyproject.toml": templates.render(
            "pyproject.toml.j2", version=python_version(protocol, options)
        ),
        f"{options.package}/py.typed": "",
        **format_files({f"{options.package}/__init__.py": code}, "ruff"),
    }


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    return Names(protocol)
