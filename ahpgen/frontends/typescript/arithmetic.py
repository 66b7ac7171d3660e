"""JavaScript's operators, on the values that constants can have."""

import math
import operator
from collections.abc import Callable

from ahpgen.frontends.typescript.lexical import normal_number, to_text
from ahpgen.frontends.typescript.limits import Problem
from ahpgen.frontends.typescript.operators import check_text
from ahpgen.ir import Scalar


def _unsigned(value: float) -> int:
    return int(value) & 0xFFFF_FFFF


def _signed(value: float) -> int:
    return (_unsigned(value) ^ 0x8000_0000) - 0x8000_0000


_BINARY: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
    "|": lambda left, right: _signed(left) | _signed(right),
    "&": lambda left, right: _signed(left) & _signed(right),
    "^": lambda left, right: _signed(left) ^ _signed(right),
    "<<": lambda left, right: _signed(_signed(left) << (int(right) & 31)),
    ">>": lambda left, right: _signed(left) >> (int(right) & 31),
    ">>>": lambda left, right: _unsigned(left) >> (int(right) & 31),
}


def apply_unary(symbol: str, value: Scalar) -> Scalar:
    if symbol == "!":
        return not value
    if symbol not in ("+", "-", "~") or isinstance(value, str):
        raise Problem(f"`{symbol}` does not give a constant here")
    return ~_signed(value) if symbol == "~" else -value if symbol == "-" else +value


def apply_binary(symbol: str, left: Scalar, right: Scalar) -> Scalar:
    if isinstance(left, str) or isinstance(right, str):
        if symbol == "+":
            check_text(len(joined := to_text(left) + to_text(right)))
            return joined
    elif symbol in _BINARY:
        try:
            result = normal_number(_BINARY[symbol](float(left), float(right)))
        except (ArithmeticError, ValueError):
            result = None
        if result is None:
            raise Problem("this value is not a finite number")
        return result
    raise Problem(f"`{symbol}` does not give a constant here")
