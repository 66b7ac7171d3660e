"""Checks frames against the generated JSON Schema, which also knows the bounds of values."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from ahp_client.errors import ProtocolError

try:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
except ImportError as error:
    raise ImportError("`validate=True` needs jsonschema: install the `validate` extra") from error

_SCHEMA = "ahp_types.message.schema.json"


def check_message(message: dict[str, Any]) -> None:
    method = message.get("method")
    by_method = _validators()
    known = isinstance(method, str) and method in by_method
    try:
        error = best_match(by_method[method if known else None].iter_errors(message))
    except RecursionError:
        raise ProtocolError("the frame is nested too deeply to validate") from None
    if error:
        # The library's own message quotes the value, which may hold a token.
        is_short = error.validator not in ("anyOf", "oneOf", "not")
        rule = f"{error.validator}: {error.validator_value}" if is_short else error.validator
        subject = method if known else "the frame"
        raise ProtocolError(f"{subject} breaks the schema at {error.json_path} ({rule})")


@cache
def _validators() -> dict[str | None, Draft202012Validator]:
    """One for each known method, which is faster and clearer than trying every branch."""
    packaged = files("ahp_client") / _SCHEMA
    in_checkout = Path(__file__).parents[2] / "generated" / "schema" / _SCHEMA
    schema = json.loads((packaged if packaged.is_file() else in_checkout).read_bytes())
    branches: dict[str | None, list[Any]] = {}
    for branch in schema["anyOf"]:
        method = branch["properties"].get("method") or {}
        branches.setdefault(method.get("const"), []).append(branch)
    return {
        method: Draft202012Validator(
            {**(found[0] if len(found) == 1 else {"anyOf": found}), "$defs": schema["$defs"]}
        )
        for method, found in branches.items()
    }
