"""What goes wrong with a config, and with a server."""

from typing import Literal, TypeAlias

from ahp_client.errors import AhpClientError

FailureCode: TypeAlias = Literal[
    "unknownTool", "invalidArguments", "unavailable", "timeout", "serverError", "undeliverable"
]


class McpConfigError(AhpClientError):
    """A config cannot be read, or a change to it is refused. The message says where and why."""


class Failure(Exception):
    """Ends up in a failed result or a status, and never reaches the application as an exception."""

    def __init__(self, code: FailureCode, message: str) -> None:
        super().__init__(message)
        self.code = code
