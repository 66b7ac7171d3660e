"""The ways in which a turn can end without a whole reply."""

import ahp_types as ahp
from ahp_client.errors import AhpClientError
from ahp_client.sessions._replies import Reply


class TurnError(AhpClientError):
    """A turn did not reach its end."""

    def __init__(self, message: str, reply: Reply | None = None) -> None:
        super().__init__(message)
        self.reply = reply or Reply()
        """As much as the agent had produced."""


class TurnFailedError(TurnError):
    """The agent stopped on an error, or the host lost the turn."""

    @property
    def error(self) -> ahp.ErrorInfo | None:
        """The host's account of it, if there is one."""
        errors = (
            each for each in self.reply.parts[::-1] if isinstance(each, ahp.ErrorResponsePart)
        )
        return next((each.error for each in errors), None)


class TurnCancelledError(TurnError):
    """This client or another cancelled the turn."""


class TurnTimeoutError(TurnError, TimeoutError):
    """A prompt's `timeout` passed, so its turn was cancelled."""
