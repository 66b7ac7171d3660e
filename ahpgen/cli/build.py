"""The steps that commands share: from a config to a protocol, and on to rendered files."""

import glob
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ahpgen.cli import console
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.ir import Protocol
from ahpgen.options import ReadOptions
from ahpgen.output.plan import targets_in
from ahpgen.parallel import run_all
from ahpgen.targets import TARGETS, Files, render_target


def read_protocol(config: Config) -> Protocol:
    """Read the sources and print any warnings."""
    from ahpgen.pipeline import load_protocol

    report = Report()
    protocol = load_protocol(config.sources, read_options(config), report)
    console.report(report.diagnostics)
    return protocol


def read_options(config: Config) -> ReadOptions:
    return replace(config.read, ignore=(*config.read.ignore, *_own_files(config)))


def render_all(config: Config) -> dict[str, Files]:
    protocol = read_protocol(config)
    jobs = [
        partial(render_target, target, protocol, config.target_options(target))
        for target in config.targets
    ]
    return dict(zip(config.targets, run_all(jobs), strict=True))


def output_folder(config: Config) -> Path:
    if config.out is None:
        hint = "Add --out DIR, such as --out generated."
        raise InputError(Diagnostic("sources on the command line need --out", hint=hint))
    return Path(os.path.abspath(config.out))


def _own_files(config: Config) -> Iterator[str]:
    """Patterns for the config and the output where they lie in a source folder."""
    for source in (each.resolve() for each in config.sources if os.path.isdir(each)):
        if config.file:
            yield from _pattern(config.file.resolve(), source)
        yield from (f"{found}/*" for found in _pattern(config.fragments.resolve(), source))
        if config.out is None:
            continue
        out = config.out.resolve()
        if source in out.parents:
            yield from (f"{found}/*" for name in TARGETS for found in _pattern(out / name, source))
        elif source.is_relative_to(out):
            for target, manifest in targets_in(out).items():
                for name in manifest.files:
                    yield from _pattern(out / target / name, source)


def _pattern(path: Path, source: Path) -> list[str]:
    return [glob.escape(path.relative_to(source).as_posix())] if source in path.parents else []
