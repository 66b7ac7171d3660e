"""What reading and writing raise."""

import json


class DecodeError(ValueError):
    """A value does not fit the type that it is read as."""

    def __init__(self, expected: str, got: str, *steps: str | int) -> None:
        super().__init__(expected, got)
        self.expected = expected
        self.got = got
        # Innermost first: each container adds its own step as the error passes it.
        self._steps = list(steps)

    @property
    def path(self) -> str:
        """Where the value is, such as `$.turns[0].id`."""
        return "$" + "".join(map(_path_step, reversed(self._steps)))

    def __str__(self) -> str:
        return f"{self.path}: expected {self.expected}, got {self.got}"


class EncodeError(TypeError, ValueError):
    """A value cannot be written as the type of its place."""

    def __init__(self, problem: DecodeError, value: object = None) -> None:
        super().__init__(problem)
        self._problem = problem
        self._value = value
        self.expected = problem.expected
        self.got = problem.got

    @property
    def path(self) -> str:
        """Where the value is, such as `$.turns[0].id`."""
        return self._problem.path

    def __str__(self) -> str:
        got = self.got.replace("a Python ", "a ")
        return f"{self.path}: cannot encode {got}; expected {self.expected}"


def _path_step(step: str | int) -> str:
    if isinstance(step, str) and step.isidentifier():
        return f".{step}"
    return f"[{json.dumps(step, default=str)}]"
