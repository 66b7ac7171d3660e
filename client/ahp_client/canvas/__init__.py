"""The draft canvas channel: what `AhpClient.canvases` gives, and the host's side of it."""

from ahp_client.canvas._api import Canvas, Canvases
from ahp_client.canvas._errors import CanvasUnsupportedError, RetiredIncarnationError
from ahp_client.canvas._host import CanvasHost
from ahp_client.canvas._identity import is_same_canvas
from ahp_client.canvas._interfaces import (
    CanvasCaller,
    CanvasChannels,
    CanvasContext,
    CanvasEndpoint,
    CanvasPolicy,
    CanvasProvider,
)
from ahp_client.canvas._schemas import is_canvas_schema_within_limits

__all__ = [
    "Canvas",
    "CanvasCaller",
    "CanvasChannels",
    "CanvasContext",
    "CanvasEndpoint",
    "CanvasHost",
    "CanvasPolicy",
    "CanvasProvider",
    "CanvasUnsupportedError",
    "Canvases",
    "RetiredIncarnationError",
    "is_canvas_schema_within_limits",
    "is_same_canvas",
]
