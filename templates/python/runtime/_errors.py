"""What reading and writing raise."""

import json
from collections.abc import Sequence


class DecodeError(ValueError):
    """A value does not fit the type that it is read as."""

    def __init__(
        self, expected: str, got: str, *steps: str | int, wording: str = ""
    ) -> None:
        """`wording` is for a fault that does not read well as "expected this, got that"."""
        super().__init__(expected, got)
        self.expected = expected
        self.got = got
        self._wording = wording
        # Innermost first: each container adds its own step as the error passes it.
        self._steps = list(steps)
        self._parts: Sequence[DecodeError] = ()
        """The faults that it stands for, where all of a value's faults are collected."""

    @property
    def path(self) -> str:
        """Where the value is, such as `$.turns[0].id`."""
        return "$" + "".join(map(_path_step, reversed(self._steps)))

    def __str__(self) -> str:
        problem = self._wording or f"expected {self.expected}, got {self.got}"
        return f"{self.path}: {problem}"


class EncodeError(TypeError, ValueError):
    """A value cannot be written as the type of its place."""

    def __init__(self, problem: DecodeError) -> None:
        super().__init__(problem)
        self._problem = problem
        self.expected = problem.expected
        self.got = problem.got

    @property
    def path(self) -> str:
        """Where the value is, such as `$.turns[0].id`."""
        return self._problem.path

    def __str__(self) -> str:
        if self._problem._wording:
            return str(self._problem)
        got = self.got.replace("a Python ", "a ")
        return f"{self.path}: cannot encode {got}; expected {self.expected}"


def moved(error: DecodeError, *steps: str | int) -> DecodeError:
    """A copy of an error, as seen from further out."""
    copy = DecodeError(
        error.expected, error.got, *error._steps, *steps, wording=error._wording
    )
    copy._parts = error._parts
    return copy


def missing_keys(first: str, *others: str) -> DecodeError:
    wording = "this required key is missing"
    if others:
        *earlier, last = map(json.dumps, others)
        if earlier:
            wording += f", and so are {', '.join(earlier)} and {last}"
        else:
            wording += f", and so is {last}"
    return DecodeError("a required key", "nothing", first, wording=wording)


def unknown_key(key: str) -> DecodeError:
    wording = "this key is not allowed here"
    return DecodeError("only the declared keys", "another key", key, wording=wording)


def _path_step(step: str | int) -> str:
    if isinstance(step, str) and step.isidentifier():
        return f".{step}"
    return f"[{json.dumps(step, default=str)}]"
