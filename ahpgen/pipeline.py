"""From source paths to a protocol: find the files, run the front ends, then the passes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from ahpgen.diagnostics import InputError, Report
from ahpgen.draft import Draft
from ahpgen.frontends.lsp_meta_model import load_meta_model, read_meta_model
from ahpgen.ir import Protocol
from ahpgen.options import ReadOptions
from ahpgen.passes import build_protocol
from ahpgen.sources import display_path

TYPESCRIPT_SUFFIXES = (".ts", ".mts", ".cts")
SCHEMA_SUFFIXES = (".json", ".yaml", ".yml")

_SKIPPED_FOLDERS = ("node_modules", "__tests__", "test", "tests", "test-cases")
_SKIPPED_FILES = (
    "*.test.*",
    "*.spec.?ts",
    "*.spec.ts",
    "tsconfig*.json",
    "package.json",
    "package-lock.json",
)


def load_protocol(
    sources: Sequence[Path], options: ReadOptions | None = None, report: Report | None = None
) -> Protocol:
    """Read files and folders into one protocol.

    Raises `InputError` with every problem found. Warnings are left in `report`.
    """
    options = options or ReadOptions()
    try:
        return _load(sources, options, report or Report())
    except InputError as error:
        if options.skip_unsupported:
            raise
        lenient = replace(options, skip_unsupported=True)
        error.skipping = lambda: _load(sources, lenient, Report())
        raise


def find_sources(
    sources: Sequence[Path], options: ReadOptions
) -> tuple[list[Path], frozenset[Path]]:
    """The files of these sources, and those of them that were found in a folder."""
    report = Report()
    named = [Path(os.path.abspath(source)) for source in sources]
    files = {file for source in named for file in _find_files(source, options, report)}
    report.raise_on_error()
    return sorted(files), frozenset(files) - set(named)


def _load(sources: Sequence[Path], options: ReadOptions, report: Report) -> Protocol:
    named = [Path(os.path.abspath(source)) for source in sources]
    files = sorted({file for source in named for file in _find_files(source, options, report)})
    draft = _read(files, named, options, report)
    report.raise_on_error()
    roots = [each if each.is_dir() else each.parent for each in named]
    protocol = build_protocol(draft, roots, options, report)
    if not (protocol.types or protocol.constants or protocol.method_maps or protocol.operations):
        report.error(
            f"no types found in {', '.join(map(display_path, named))}",
            hint="Export the protocol's interfaces, or name a JSON Schema.",
        )
    report.raise_on_error()
    return protocol


def _read(files: list[Path], named: list[Path], options: ReadOptions, report: Report) -> Draft:
    drafts = []
    if typescript := [file for file in files if file.suffix.lower() in TYPESCRIPT_SUFFIXES]:
        from ahpgen.frontends.typescript import read_typescript

        drafts.append(read_typescript(typescript, options, report))
    schemas = []
    for file in (each for each in files if each.suffix.lower() in SCHEMA_SUFFIXES):
        if meta_model := load_meta_model(file):
            drafts.append(read_meta_model(file, meta_model, options, report))
        else:
            schemas.append(file)
    if schemas:
        from ahpgen.frontends.schemas import read_json_schemas

        discovered = frozenset(schemas) - set(named)
        drafts.append(read_json_schemas(schemas, discovered, options, report))
    return sum(drafts, Draft())


def _find_files(source: Path, options: ReadOptions, report: Report) -> Iterator[Path]:
    suffixes = TYPESCRIPT_SUFFIXES + SCHEMA_SUFFIXES
    if source.is_dir():
        yield from (
            file
            for file in _walk(source, report)
            if file.suffix.lower() in suffixes
            and not _matches(file.relative_to(source).as_posix(), options.ignore)
        )
    elif not source.exists():
        report.error(f"{display_path(source)} does not exist")
    elif source.suffix.lower() in suffixes:
        yield source
    else:
        report.error(
            f"{display_path(source)} is neither TypeScript nor JSON Schema",
            hint=f"A source is a folder, or a file that ends in {', '.join(suffixes)}.",
        )


def _walk(folder: Path, report: Report) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        report.error(f"cannot read {display_path(Path(error.filename))}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS]
        for name in names:
            if name[0] != "." and not _matches(name, _SKIPPED_FILES):
                yield Path(parent, name)


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
