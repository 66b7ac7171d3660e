"""From source paths to a protocol: find the files, run the front ends, then the passes."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError, Report
from ahpgen.draft import Draft
from ahpgen.frontends.lsp_meta_model import load_meta_model, read_meta_model
from ahpgen.ir import Protocol
from ahpgen.options import ReadOptions
from ahpgen.passes import build_protocol
from ahpgen.sources import display_path, in_order, read_those_readable

TYPESCRIPT_SUFFIXES = (".ts", ".mts", ".cts")
SCHEMA_SUFFIXES = (".json", ".yaml", ".yml")

_PROJECT_FILES = ("tsconfig*.json", "package.json", "package-lock.json")
_TEST_FOLDERS = ("__tests__", "test", "tests", "test-cases")
_TEST_FILES = ("*.test.*", "*.spec.?ts", "*.spec.ts")
_UNREAD_SUFFIXES = (".tsx", ".jsonc", ".json5")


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
    files = _find_files(named, options, report)
    report.raise_on_error()
    return files, frozenset(files) - set(named)


def _load(sources: Sequence[Path], options: ReadOptions, report: Report) -> Protocol:
    named = [Path(os.path.abspath(source)) for source in sources]
    files = _find_files(named, options, report)
    draft = _read(files, named, options, report)
    report.raise_on_error()
    roots = [each if each.is_dir() else each.parent for each in named]
    protocol = build_protocol(draft, roots, options, report)
    has_models = protocol.types or protocol.constants or protocol.method_maps or protocol.operations
    # AsyncAPI's channels give no types, and are still worth comparing.
    documents = (protocol.unmodelled or {}).values()
    if not has_models and not any("channels" in each.parts for each in documents):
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
    schemas = [each for each in files if each.suffix.lower() in SCHEMA_SUFFIXES]
    texts = read_those_readable(schemas)
    for file, source in texts.items():
        if meta_model := load_meta_model(source):
            drafts.append(read_meta_model(file, meta_model, options, report))
            schemas.remove(file)
    if schemas:
        from ahpgen.frontends.schemas import read_json_schemas

        discovered = frozenset(schemas) - set(named)
        drafts.append(read_json_schemas(schemas, discovered, options, report, texts))
    return sum(drafts, Draft())


def _find_files(sources: list[Path], options: ReadOptions, report: Report) -> list[Path]:
    suffixes = TYPESCRIPT_SUFFIXES + SCHEMA_SUFFIXES
    files = set()
    skipped: dict[Path, Diagnostic] = {}
    for source in sources:
        if source.is_dir():
            for path in _walk(source, report):
                inner = path.relative_to(source)
                if _matches(inner.as_posix(), options.ignore):
                    continue
                if warning := _why_skipped(source, inner, options):
                    skipped[path] = warning
                elif path.suffix.lower() in suffixes and not path.is_dir():
                    files.add(path)
        elif not source.exists():
            report.error(f"{display_path(source)} does not exist")
        elif source.suffix.lower() in suffixes:
            files.add(source)
        else:
            report.error(
                f"{display_path(source)} is neither TypeScript nor JSON Schema",
                hint=f"A source is a folder, or a file that ends in {', '.join(suffixes)}.",
            )
    read = {*files, *sources}
    report.extend(warning for path, warning in skipped.items() if path not in read)
    return in_order(files)


def _walk(folder: Path, report: Report) -> Iterator[Path]:
    """Files, and links to folders. What is hidden or installed is nobody's source, as for `tsc`."""

    def unreadable(error: OSError) -> None:
        report.error(f"cannot read {display_path(Path(error.filename))}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        yield from filter(Path.is_symlink, (Path(parent, name) for name in folders))
        for name in sorted(names):
            if name[0] != "." and not _matches(name, _PROJECT_FILES):
                yield Path(parent, name)


def _why_skipped(source: Path, inner: Path, options: ReadOptions) -> Diagnostic | None:
    """A warning for what could have been meant as a source, and is not read."""

    def skipped(place: Path, reason: str, remedy: str, pattern: str = "") -> Diagnostic:
        quoted = json.dumps(place.as_posix() + pattern, ensure_ascii=False)
        message = f"skipped {display_path(source / place)}, which {reason}"
        hint = f"To read it, {remedy}. If it is no source, add {quoted} to `ignore`."
        return Diagnostic(message, None, hint, "warning", kind=reason)

    suffix = inner.suffix.lower()
    if (source / inner).is_dir():
        if _matches(f"{inner.as_posix()}/", options.ignore):
            return None
        return skipped(inner, "is a link to a folder", "name it as a source", "/*")
    if suffix not in (*TYPESCRIPT_SUFFIXES, *SCHEMA_SUFFIXES, *_UNREAD_SUFFIXES):
        return None
    for folder in reversed(inner.parents):
        if folder.name in _TEST_FOLDERS:
            return skipped(folder, "looks like a folder of tests", "name it as a source", "/*")
    if _matches(inner.name, _TEST_FILES):
        return skipped(inner, "looks like a test", "name it as a source")
    if suffix in _UNREAD_SUFFIXES:
        return skipped(inner, f"is a {suffix} file", "make it a .ts, .json or .yaml file")
    return None


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
