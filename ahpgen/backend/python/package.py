"""Makes generated Python a package, formatted the same way on every machine."""

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ahpgen.backend.templating import Templates
from ahpgen.backend.versions import python_version
from ahpgen.diagnostics import Diagnostic, InputError
from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions

_Files = dict[str, str]
# A broken file can only come from a project's own template.
_HINT = "If the config sets `templates`, check those; otherwise report this as a fault in ahpgen."


def package_files(
    code: _Files,
    formatter: str,
    protocol: Protocol,
    options: TargetOptions,
    templates: Templates,
    extras: Mapping[str, Sequence[str]] | None = None,
) -> _Files:
    try:
        code = _with_black(code) if formatter == "black" else _with_ruff(code)
    except OSError as error:
        message = f"cannot run {formatter} in a temporary folder: {error.strerror or error}"
        raise InputError(Diagnostic(message, hint="Set TMPDIR to a folder with room.")) from None
    version = python_version(protocol, options)
    manifest = templates.render("pyproject.toml.j2", version=version, extras=extras)
    inside = {f"{options.package}/{path}": text for path, text in {"py.typed": "", **code}.items()}
    return {"pyproject.toml": manifest, **inside}


def _with_ruff(files: _Files) -> _Files:
    # The binary installed beside ahpgen is a tested one. One on PATH could format differently.
    # Older releases have this function only in `__main__`.
    from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

    with tempfile.TemporaryDirectory(prefix="ahpgen-") as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(text.encode())
        options = ["--isolated", "--no-cache", "--target-version", "py311"]
        # Windows has room for only so many names on a command line.
        Path(folder, "files").write_text("\n".join(files), "utf-8")
        command = [find_ruff_bin(), "format", *options, "@files"]
        result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if result.returncode:
            reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(Diagnostic(f"ruff cannot format the models: {reason}", hint=_HINT))
        return {name: Path(folder, name).read_bytes().decode() for name in files}


def _with_black(files: _Files) -> _Files:
    from black import format_str
    from black.mode import Mode, TargetVersion
    from black.parsing import InvalidInput

    mode = Mode(target_versions={TargetVersion.PY311})
    formatted = {}
    for name, text in files.items():
        try:
            formatted[name] = format_str(text, mode=mode)
        except InvalidInput as error:
            message = f"black cannot format {name}: {error}"
            raise InputError(Diagnostic(message, hint=_HINT)) from None
    return formatted
