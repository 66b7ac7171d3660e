"""What the host raises, and what an agent raises to say what went wrong."""


class StoreError(Exception):
    """The store cannot be opened, read or written."""


class TurnError(Exception):
    """Raise it in an agent to fail the turn with a message that the user may see."""


class ToolError(TurnError):
    """A tool call gave no result. Raise it in a `tool_call` block to say why."""


class ToolDeniedError(ToolError):
    """The user refused a tool call, or its result. The message has the reason, if one was given."""


def first_failure(error: BaseException) -> BaseException:
    """A task group wraps what its tasks raise, even a single exception."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def public_message(subject: str, error: BaseException) -> str:
    """Other exceptions may quote keys and paths, and what clients are sent is also stored."""
    error = first_failure(error)
    if isinstance(error, TurnError) and str(error):
        return str(error)
    return f"{subject} failed with {type(error).__name__}."
