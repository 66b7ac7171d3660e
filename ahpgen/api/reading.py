"""`load`: from sources or a config to a protocol."""

import glob
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from ahpgen.api.settings import PathLike, Reading, Sources, resolve_config
from ahpgen.config import Config
from ahpgen.diagnostics import Diagnostic, Report
from ahpgen.ir import Protocol
from ahpgen.options import ReadOptions
from ahpgen.output.plan import targets_in
from ahpgen.targets import TARGETS


def load(
    sources: Sources | None = None,
    *,
    config: PathLike | Config | None = None,
    on_warning: Callable[[Diagnostic], object] | None = None,
    **reading: Unpack[Reading],
) -> Protocol:
    """Read TypeScript files, JSON Schemas or folders of them into the IR.

    With no `sources`, those of `config` are read, which defaults to the nearest `ahpgen.yaml`.
    `on_warning` is called with each warning. `InputError` holds every problem found.
    """
    from ahpgen.pipeline import load_protocol

    settings = resolve_config(sources, config, **reading)
    report = Report()
    # The protocol may be handed to `diff`.
    options = replace(read_options(settings), keep_unmodelled=True)
    protocol = load_protocol(settings.sources, options, report)
    if on_warning:
        for warning in report.diagnostics:
            on_warning(warning)
    return protocol


def read_options(config: Config) -> ReadOptions:
    return replace(config.read, ignore=(*config.read.ignore, *_own_files(config)))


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
            for target in dict.fromkeys([*TARGETS, *config.targets, *targets_in(out)]):
                yield from (f"{found}/*" for found in _pattern(out / target, source))
        elif source.is_relative_to(out):
            for target, manifest in targets_in(out).items():
                for name in manifest.files:
                    yield from _pattern(out / target / name, source)


def _pattern(path: Path, source: Path) -> list[str]:
    return [glob.escape(path.relative_to(source).as_posix())] if source in path.parents else []
