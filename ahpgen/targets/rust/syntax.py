"""Rust's literals."""

from ahpgen.backend.comments import visible
from ahpgen.ir import Scalar

_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def literal(value: Scalar) -> str:
    if isinstance(value, str):
        return f'"{visible(value.translate(_ESCAPES))}"'
    return repr(value).lower()
