"""A session's settings, held to what its agent declares."""

from collections.abc import Mapping
from typing import Any

import ahp_types as ahp
from ahp_client.errors import InvalidParamsError

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}

Settings = Mapping[str, ahp.SessionConfigPropertySchema]


def resolve(settings: Settings, given: Mapping[str, Any] | None) -> ahp.SessionConfigState:
    """Editors also send settings that are meant for their own agents. Those are left out."""
    values = defaults(settings)
    for key, value in (given or {}).items():
        if key in settings and not settings[key].read_only:
            if not fits(settings[key], value):
                raise InvalidParamsError(f"the setting {key!r} does not take that value")
            values[key] = value
    schema = ahp.SessionConfigSchema(properties=dict(settings))
    return ahp.SessionConfigState(schema=schema, values=values)


def defaults(settings: Settings) -> dict[str, Any]:
    return {key: each.default for key, each in settings.items() if each.default is not None}


def fits(setting: ahp.SessionConfigPropertySchema, value: object) -> bool:
    if type(value) not in _PYTHON_TYPES[setting.type]:
        return False
    return setting.enum is None or value in setting.enum


def completions(settings: Settings, key: str, query: str) -> list[ahp.SessionConfigValueItem]:
    values = (settings[key].enum or ()) if key in settings else ()
    return [
        ahp.SessionConfigValueItem(value=value, label=value)
        for value in values
        if isinstance(value, str) and query.casefold() in value.casefold()
    ]
