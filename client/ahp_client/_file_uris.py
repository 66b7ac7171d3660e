"""Reading `file:` URIs, as any host writes them."""

import ntpath
import os
import posixpath
import re
import sys
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes, urlsplit

_DRIVE = re.compile(r"[/\\][A-Za-z]:[/\\]")


def path_in(uri: str) -> Path | None:
    """The absolute path that a `file:` URI names, without its dot segments."""
    try:
        path = windows_path(uri) if sys.platform == "win32" else posix_path(uri)
    except ValueError:
        return None
    return None if path is None or "\0" in path else Path(path)


def posix_path(uri: str) -> str | None:
    parts = urlsplit(uri)
    path = os.fsdecode(unquote_to_bytes(parts.path))
    if parts.scheme == "file" and parts.netloc in ("", "localhost") and path.startswith("/"):
        return posixpath.normpath(path)
    return None


def windows_path(uri: str) -> str | None:
    """VS Code escapes a drive's colon, as in `file:///c%3A/`, which `url2pathname` misreads."""
    parts = urlsplit(uri)
    if parts.scheme != "file":
        return None
    path = unquote(parts.path)
    if parts.netloc not in ("", "localhost"):
        return ntpath.normpath(f"//{unquote(parts.netloc)}{path}")
    if _DRIVE.match(f"{path}/"):
        return ntpath.normpath(f"{path[1:]}/")
    return None
