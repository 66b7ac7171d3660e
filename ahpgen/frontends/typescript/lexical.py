"""JavaScript's spelling of strings and numbers."""

import math
import re
from decimal import Decimal

from ahpgen.ir import Scalar

_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([0-3]?[0-7]{1,2})|(.))",
    re.DOTALL,
)
_SIMPLE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v"}
_LINE_CONTINUATIONS = "\n\u2028\u2029"
_LARGEST_PLAIN = 1e21
"""From here on JavaScript writes a number with an exponent."""


def unescape(text: str) -> str:
    """The value of the text between a string's quotes."""
    if "\\" not in text:
        return text
    # The trip through UTF-16 joins surrogates that were escaped one at a time.
    units = _ESCAPE.sub(_escaped, text).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "surrogatepass")


def _escaped(match: re.Match[str]) -> str:
    braced, unit, byte, octal, other = match.groups()
    if other is not None:
        return "" if other in _LINE_CONTINUATIONS else _SIMPLE_ESCAPES.get(other, other)
    code = int(octal, 8) if octal else int(braced or unit or byte, 16)
    return chr(code) if code <= 0x10FFFF else "\ufffd"


def parse_number(text: str) -> int | float | None:
    """The value of a numeric literal, or `None` if JSON has no such number."""
    digits = text.replace("_", "").lower()
    try:
        if digits.startswith(("0x", "0o", "0b")):
            return normal_number(int(digits, 0))
        if re.fullmatch("0[0-7]+", digits):
            return normal_number(int(digits, 8))
        return normal_number(int(digits) if digits.isdigit() else float(digits))
    except (ValueError, OverflowError):
        return None


def normal_number(value: float) -> int | float | None:
    """JavaScript has one number type, so `1.0` is `1`. `None` stands for NaN and the infinities."""
    if not math.isfinite(value):
        return None
    if abs(value) >= _LARGEST_PLAIN:
        return float(value)
    return int(value) if value == int(value) else value


def to_text(value: Scalar) -> str:
    """What JavaScript's `String()` gives."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, float):
        return str(value)
    return format(Decimal(repr(value)), "f" if 1e-6 <= abs(value) < _LARGEST_PLAIN else "e")


def number_spelled(text: str) -> int | float | None:
    """The number that `String()` turns into exactly this text, if there is one."""
    number = parse_number(text)
    return number if number is not None and to_text(number) == text else None
