"""`ahpgen init`."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ahpgen.api.settings import resolve_config
from ahpgen.cli import console, flags
from ahpgen.config import CONFIG_NAME, Config
from ahpgen.config.file import config_in
from ahpgen.config.model import DEFAULT_OUT, usable_package
from ahpgen.config.schema import CONFIG_VERSION
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.documents import load_document
from ahpgen.documents.free_form import is_free_form
from ahpgen.sources import display_path, read_source

_USUAL_FOLDERS = ("types", "protocol", "schema", "schemas")
_USUAL_STEMS = ("schema", "openapi", "swagger", "openrpc")
_EXAMPLE_PATH = Path("types/protocol.ts")
_EXAMPLE = """\
/** Asks the peer to answer with the same `id`. */
export interface Ping {
  type: "ping";
  id: string;
}

/** The answer to a {@link Ping}. */
export interface Pong {
  type: "pong";
  id: string;
  note?: string;
}

export type Message = Ping | Pong;
"""
_TYPESCRIPT_HINTS = """\
# numbers: integer          # annotate TypeScript's `number` as an integer
# exclude: ["Internal*"]    # types to leave out
# ignore: ["drafts/*"]      # files to skip in a source folder
# overrides: {Blob: string} # another type for a Type or Type.field
# rename: {Old: New}        # what code calls a Type, Type.field or Enum.member
"""
_SCHEMA_HINTS = """\
# exclude: ["Internal*"]    # types to leave out
# ignore: ["drafts/*"]      # files to skip in a source folder
# rename: {Old: New}        # what code calls a Type, Type.field or Enum.member
"""
_PROTECT_CLIENTS = """\
diff:
  protect: clients          # a hosted API has no old hosts to break
"""
_OPENAPI_HINTS = """\
# include: ["list*"]        # only these operations or types, and what they use
# exclude: ["internal*"]    # operations or types to leave out
# rename: {Old: New}        # what code calls a Type, Type.field or Enum.member
"""
_SAYS_NOTHING_OF_THE_API = ("api", "spec", *_USUAL_STEMS)


def init(
    sources: flags.Sources = None,
    out: flags.Out = None,
    package: flags.Package = None,
    targets: flags.Targets = None,
    include: flags.Include = None,
    skip_unsupported: flags.SkipUnsupported = None,
) -> None:
    """Write a starter ahpgen.yaml in this folder.

    With no SOURCE, it looks for sources here, and writes a small example if there are none.
    """
    if existing := config_in(Path.cwd()):
        hint = "Edit it, or delete it to start again."
        raise InputError(Diagnostic(f"{display_path(existing)} already exists", hint=hint))
    if missing := [source for source in sources or () if not os.path.exists(source)]:
        raise InputError(*(Diagnostic(f"{display_path(each)} does not exist") for each in missing))
    found = sources or _sources_here()
    config = resolve_config(
        found or [_EXAMPLE_PATH.parent],
        None,
        out=out,
        package=package,
        targets=targets,
        include=include,
        skip_unsupported=skip_unsupported,
    )
    if not found:
        _create(_EXAMPLE_PATH, _EXAMPLE)
    has_typescript, apis = _survey(config)
    if has_typescript:
        hints = _TYPESCRIPT_HINTS
    elif apis:
        hints = _OPENAPI_HINTS
    else:
        hints = _SCHEMA_HINTS
    if apis and package is None and config.package in _SAYS_NOTHING_OF_THE_API:
        config = replace(config, package=_package_for(apis[0]) or config.package)
    _create(Path(CONFIG_NAME), _starter(config, hints, is_api=bool(apis)))
    console.say("Next, run: ahpgen generate")


def _sources_here() -> list[Path]:
    from ahpgen.pipeline import SCHEMA_SUFFIXES, TYPESCRIPT_SUFFIXES

    for folder in map(Path, _USUAL_FOLDERS):
        if any(file.suffix in TYPESCRIPT_SUFFIXES + SCHEMA_SUFFIXES for file in folder.rglob("*")):
            return [folder]
    return sorted(
        file
        for file in Path().iterdir()
        if (file.suffix in TYPESCRIPT_SUFFIXES and not re.search(r"\.(config|test)\.", file.name))
        or (file.suffix in SCHEMA_SUFFIXES and file.stem.endswith(_USUAL_STEMS))
    )


def _survey(config: Config) -> tuple[bool, list[dict[str, Any]]]:
    """Whether the sources have any TypeScript, and those of them that describe an HTTP API."""
    from ahpgen.pipeline import TYPESCRIPT_SUFFIXES, find_sources

    files, _ = find_sources(config.sources, config.read)
    documents = [each for each in files if each.suffix.lower() not in TYPESCRIPT_SUFFIXES]
    apis = []
    for path in documents:
        # `generate` says what is wrong with a file, by when the config can ignore it.
        with suppress(InputError):
            value = load_document(read_source(path), is_free_form).value
            if isinstance(value, dict) and ("openapi" in value or "swagger" in value):
                apis.append(value)
    return len(documents) < len(files), apis


def _package_for(api: dict[str, Any]) -> str | None:
    """`GitHub v3 REST API` gives `github_api`, whose ending keeps it from hiding a library."""
    info = api.get("info")
    title = str(info.get("title", "")) if isinstance(info, dict) else ""
    words = re.findall(r"[a-z0-9]+", title.lower())
    telling = [each for each in words if not re.fullmatch(r"the|rest|(open)?api|v?\d+", each)]
    return usable_package("_".join([*telling[:3], "api"])) if telling else None


def _starter(config: Config, hints: str, *, is_api: bool) -> str:
    read = config.read
    settings = [
        f"include: [{_scalars(read.include)}]\n" if read.include else "",
        "skip_unsupported: true\n" if read.skip_unsupported else "",
        _PROTECT_CLIENTS if is_api else "",
    ]
    if read.include:
        hints = re.sub(r"# include:.*\n", "", hints)
    return f"""\
# Paths are relative to this file.
version: {CONFIG_VERSION}
sources: [{_scalars(map(display_path, config.sources))}]
out: {_scalars([display_path(config.out) if config.out else DEFAULT_OUT])}
package: {_scalars([config.package])}
targets: [{_scalars(config.targets)}]
{"".join(settings)}
{hints}"""


def _scalars(texts: Iterable[str]) -> str:
    """YAML for these texts, in quotes only where one could be read as something else."""
    plain = re.compile(r"(?!(true|false|null)$)[a-z_][\w./-]*", re.IGNORECASE)
    return ", ".join(
        text if plain.fullmatch(text) else json.dumps(text, ensure_ascii=False) for text in texts
    )


def _create(path: Path, text: str) -> None:
    content = text.encode()
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
    console.say(f"wrote {path.as_posix()}")
