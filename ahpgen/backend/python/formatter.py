"""Formats generated Python, the same way on every machine."""

import subprocess
import tempfile
from pathlib import Path

from ahpgen.diagnostics import Diagnostic, InputError

# A broken file can only come from a project's own template.
_HINT = "If the config sets `templates`, check those; otherwise report this as a fault in ahpgen."


def format_files(files: dict[str, str], formatter: str) -> dict[str, str]:
    try:
        return _with_black(files) if formatter == "black" else _with_ruff(files)
    except OSError as error:
        message = f"cannot run {formatter} in a temporary folder: {error.strerror or error}"
        raise InputError(Diagnostic(message, hint="Set TMPDIR to a folder with room.")) from None


def _with_ruff(files: dict[str, str]) -> dict[str, str]:
    # The binary installed beside ahpgen is a tested one. One on PATH could format differently.
    # Older releases have this function only in `__main__`.
    from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

    with tempfile.TemporaryDirectory(prefix="ahpgen-") as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(text.encode())
        options = ["--isolated", "--no-cache", "--target-version", "py311"]
        command = [find_ruff_bin(), "format", *options, *files]
        result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if result.returncode:
            reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(Diagnostic(f"ruff cannot format the models: {reason}", hint=_HINT))
        return {name: Path(folder, name).read_bytes().decode() for name in files}


def _with_black(files: dict[str, str]) -> dict[str, str]:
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
