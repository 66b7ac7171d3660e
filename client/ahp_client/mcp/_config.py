"""What both config files are read into, and the steps of reading that they share."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ahp_client.mcp._errors import McpConfigError
from ahp_mcp_config import RemoteTransport, Timeouts


@dataclass(frozen=True)
class Program:
    """A local server, with `${workspace}` filled in."""

    command: str
    cwd: Path
    args: tuple[str, ...] = field(repr=False)
    env: frozenset[tuple[str, str | None]] = field(repr=False)


@dataclass(frozen=True)
class Address:
    """A remote server, with its URL and headers unsealed."""

    url: str = field(repr=False)
    transport: RemoteTransport
    headers: frozenset[tuple[str, str]] = field(repr=False)


@dataclass(frozen=True)
class Limits:
    startup: float = 30
    call: float = 120
    idle: float = 300

    def overridden_by(self, timeouts: Timeouts | None) -> "Limits":
        given = timeouts or Timeouts()
        return Limits(
            given.startup or self.startup, given.call or self.call, given.idle or self.idle
        )


@dataclass(frozen=True)
class Entry:
    """A server that can be used."""

    endpoint: Program | Address
    tools: list[str] | None
    timeouts: Timeouts | None
    secrets: frozenset[str] = field(repr=False)


@dataclass(frozen=True)
class Unused:
    """A server that is listed and left alone: refused for a reason, or disabled for none."""

    reason: str | None


def check_timeouts(timeouts: Timeouts | None) -> None:
    if timeouts is None:
        return
    for name in ("startup", "call", "idle"):
        seconds = getattr(timeouts, name)
        if seconds is not None and not 0 < seconds < 2**63:
            raise ValueError(f"`timeouts.{name}` must be a number of seconds above 0")


def refusal(source: object, group: str, name: str, error: ValueError) -> Unused:
    """Say where the fault is, in the way that a `DecodeError` does by itself."""
    step = f".{name}" if name.isidentifier() else f"[{json.dumps(name)}]"
    place = "" if hasattr(error, "path") else f"$.{group}{step}: "
    return Unused(f"{source}: {place}{error}")


def read_object(path: Path) -> dict[str, Any] | None:
    """The JSON object in a file, or `None` if there is no file. No error quotes a value."""
    try:
        content = json.loads(
            path.read_bytes(),
            object_pairs_hook=_without_repeats,
            parse_float=_finite,
            parse_constant=_finite,
        )
    except FileNotFoundError:
        return None
    except OSError as error:
        raise McpConfigError(f"{path}: {error.strerror or error}") from error
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise McpConfigError(f"{place}: not JSON: {_explain(error)}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise McpConfigError(f"{path}:{line}: not UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise McpConfigError(f"{path}: {error}") from None
    if not isinstance(content, dict):
        raise McpConfigError(f"{path}: $: expected an object")
    return content


def _explain(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    after = error.doc[error.pos :]
    if after.startswith(("//", "/*")):
        return "comments are not allowed"
    if before.endswith(",") and after.startswith(("}", "]")):
        return "a comma comes before the closing bracket"
    return error.msg if error.doc.strip() else "the file is empty"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"one object has the key {json.dumps(key)} twice")
    return content


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("a number is not finite")
    return number
