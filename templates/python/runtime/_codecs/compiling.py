"""Compiles a model's codec from lines of source, as `dataclasses` does its methods.

Code that names each field is about twice as fast as a loop over the fields.
"""

from collections.abc import Callable
from typing import Any

from .._catalog import PACKAGE, Type
from .values import Codec


class Function:
    """A function of one argument. Only `repr` may put the source's text in its lines."""

    def __init__(self, name: str, argument: str, **names: Any) -> None:
        self._name = name
        self._lines = [f"def {name}({argument}):"]
        self._globals = {"__name__": __name__, "__loader__": self, **names}

    def add(self, *lines: str, depth: int = 1) -> None:
        self._lines += ("    " * depth + line for line in lines)

    def codec(self, name: str, build: Callable[[Type], Codec], type_: Type) -> str:
        """A name for another type's codec, which is built when it is first called."""

        def first_call(value: Any) -> Any:
            codec = self._globals[name] = build(type_)
            return codec(value)

        self._globals[name] = first_call
        return name

    def compile(self) -> Codec:
        code = compile(self.get_source(), f"{PACKAGE}:{self._name}", "exec")
        exec(code, self._globals)  # noqa: S102
        function: Codec = self._globals[self._name]
        return function

    def get_source(self, module: str = "") -> str:
        """Tracebacks and debuggers ask a function's `__loader__` for lines that no file has."""
        return "\n".join(self._lines) + "\n"


def late(build: Callable[[Type], Codec], type_: Type) -> Codec:
    """The codec of a type that contains itself, or that may never be needed."""
    codec: Codec | None = None

    def call(value: Any) -> Any:
        nonlocal codec
        if codec is None:
            codec = build(type_)
        return codec(value)

    return call
