"""What the client's canvas API raises besides the host's refusals."""

from ahp_client.errors import AhpClientError


class CanvasUnsupportedError(AhpClientError):
    """The client or the host lacks the `canvases` capability. Nothing was sent."""


class RetiredIncarnationError(AhpClientError):
    """An answer came from an incarnation that has since been replaced, and was dropped."""
