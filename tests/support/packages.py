"""Generate a Python package from sources and import it."""

import importlib.util
import itertools
import sys
from pathlib import Path

from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import render_target

_serial = itertools.count()


def write_package(sources, folder, options=None, package="wire", settings=None):
    """Write the Python target into `folder` and return the package's own folder."""
    protocol = load_protocol([Path(source) for source in sources], options)
    return write_protocol(protocol, folder, package, settings)


def write_protocol(protocol, folder, package, settings=None):
    target_options = TargetOptions(package=package, settings=settings or {})
    for name, text in render_target("python", protocol, target_options).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder / package


def import_package(folder):
    spec = importlib.util.spec_from_file_location(folder.name, folder / "__init__.py")
    sys.modules[folder.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build_package(sources, tmp_path, options=None, settings=None):
    """Generate and import a package, under a name that no other test uses."""
    name = f"wire_{next(_serial)}"
    return import_package(write_package(sources, tmp_path / name, options, name, settings))


def package_from_typescript(text, tmp_path, options=None):
    source = tmp_path / "input.ts"
    source.write_text(text, encoding="utf-8")
    return build_package([source], tmp_path, options)
