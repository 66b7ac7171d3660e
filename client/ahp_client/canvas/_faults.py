"""A provider's or a policy's exception may quote a secret, so its text stays with the host."""

from collections.abc import Callable
from typing import TypeAlias

from ahp_client._log import log
from ahp_client.errors import InternalError, RpcError

Report: TypeAlias = Callable[[Exception], None]


def log_fault(error: Exception) -> None:
    log.error("a canvas provider or policy failed", exc_info=error)


def for_client(error: Exception, report: Report) -> RpcError:
    if isinstance(error, RpcError):
        return error
    report(error)
    return InternalError(f"the canvas's provider or policy failed with {type(error).__name__}")
