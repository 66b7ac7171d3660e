"""The parts of a schema or an API description that only people and other tools read."""

from collections.abc import Iterable

_FREE_FORM = frozenset(
    {"example", "examples", "default", "description", "summary", "title", "externalDocs"}
)
# The keys of these are names, so a property may well be called `example`.
_TABLES = frozenset(
    {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions", "schemas"}
    | {"headers", "parameters", "responses", "requestBodies", "x-webhooks"}
)


def is_free_form(path: Iterable[str | int]) -> bool:
    """Whether a place is in an example, a default, a description or an `x-` extension."""
    is_name = False
    for step in path:
        if is_name:
            is_name = False
        elif step in _TABLES:
            is_name = True
        elif step in _FREE_FORM or str(step).startswith("x-"):
            return True
    return False
