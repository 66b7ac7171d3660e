"""The `typeddict` target: types for plain dicts with the wire's own keys, and no runtime."""

from ahpgen import ir
from ahpgen.backend.python.package import package_files
from ahpgen.backend.templating import Templates
from ahpgen.options import TargetOptions
from ahpgen.targets import Files
from ahpgen.targets.typeddict.module import Module, Names


def render(protocol: ir.Protocol, options: TargetOptions) -> Files:
    templates = Templates("typeddict", options)
    code = templates.render("init.py.j2", module=Module(Names(protocol)))
    return package_files({"__init__.py": code}, "ruff", protocol, options, templates)


def symbols(protocol: ir.Protocol, options: TargetOptions) -> Names:
    return Names(protocol)
