"""Numbers with more digits than a `float` holds."""

import re
import sys
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from decimal import Decimal

_JSON_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?0*[0-9]{1,17})?"


class ExactNumber(float):
    """A `float` that remembers its digits, and is written with all of them.

    `loads` gives one only where a plain `float` would change the value, as it would for
    `1735689600.123456789`. `str` has the digits. It computes and compares as the nearest float.
    """

    __slots__ = ("_digits",)
    _digits: str

    def __new__(cls, digits: str) -> Self:
        if not re.fullmatch(_JSON_NUMBER, digits):
            raise ValueError(f"{digits[:40]!r} is not a number that JSON can hold")
        number = super().__new__(cls, digits)
        number._digits = digits
        return number

    def __repr__(self) -> str:
        return self._digits

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._digits,)

    def is_integer(self) -> bool:
        _, digits, exponent = decimal_of(self).as_tuple()
        return int(exponent) >= 0 or not any(digits[int(exponent) :])


def parse_fraction(text: str) -> float:
    """A number of JSON text that has a point or an exponent."""
    number = float(text)
    # Every decimal of up to 15 digits survives a float, away from the ends of its range.
    if (len(text) <= 16 and 1e-300 < abs(number) < 1e300) or repr(number) == text:
        return number
    exact = ExactNumber(text)
    return number if decimal_of(exact) == decimal_of(number) else exact


def parse_integer(text: str) -> int | float:
    try:
        return int(text)
    except ValueError:
        # Python converts no more than a few thousand digits.
        return ExactNumber(text)


def is_near_float(number: ExactNumber) -> bool:
    """Whether it is only another spelling of a float, as `0.10000000000000001` is of 0.1."""
    digits = "".join(map(str, decimal_of(number).as_tuple().digits)).rstrip("0")
    is_whole = float.is_integer(number) and abs(number) < 2**53
    is_in_range = sys.float_info.min <= abs(number) <= sys.float_info.max
    return len(digits) <= 17 and is_in_range and not is_whole


def digits_of(number: float) -> str:
    """A number as JSON text. Another subclass may print itself as it likes."""
    if isinstance(number, ExactNumber):
        return repr(number)
    return int.__repr__(number) if isinstance(number, int) else float.__repr__(number)


def decimal_of(number: float) -> "Decimal":
    """The value that a number has on the wire, where 0.1 is one tenth."""
    # Most programs never get here, and the import takes a while.
    from decimal import Decimal

    return Decimal(number if isinstance(number, int) else digits_of(number))
