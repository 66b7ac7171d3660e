"""Which names hold a secret, and raw JSON with those values masked."""

import re
from typing import Any

MASK = "***"

# Each is compared with a name's words, in lower case and with a space around each.
_SECRET_PARTS: list[str] = ["{secret parts}"]
_PUBLIC_ENDINGS: list[str] = ["{public endings}"]
_SECRET_KEYS: list[str] = ["{secret keys}"]
_BETWEEN_WORDS = r"[^A-Za-z]+|(?<=[a-z])(?=[A-Z])"


def is_secret_name(name: str) -> bool:
    """True for `DB_PASSWORD` and `privateKey`, but not for `maxTokens` or `TOKEN_TTL`."""
    if name in _SECRET_KEYS:
        return True
    words = f" {re.sub(_BETWEEN_WORDS, ' ', name).strip().lower()} "
    if words.endswith(tuple(_PUBLIC_ENDINGS)):
        return False
    return any(part in words for part in _SECRET_PARTS)


def masked(value: Any) -> Any:
    """A copy that is fit for a log. Where no model declares a key, only its name can tell."""
    if type(value) in (list, tuple):
        return type(value)(map(masked, value))
    if isinstance(value, dict):
        return {
            key: MASK if is_secret_name(str(key)) else masked(item)
            for key, item in value.items()
        }
    return value
