"""The draft canvas channel, blocking."""

import ahp_types as ahp
from ahp_client import canvas
from ahp_client.sync._streams import Subscription
from ahp_client.sync._wrapper import Wrapper, blocking


class Canvas(Subscription[ahp.CanvasState]):
    """A subscription to one canvas, with its commands. `close` closes it for everyone."""

    _inner: canvas.Canvas

    @property
    def source(self) -> ahp.CanvasSourcePresentation | None:
        """What `resolve` last gave, for as long as that incarnation is live."""
        return self._read(lambda: self._inner.source)

    resolve = blocking(canvas.Canvas.resolve)
    invoke = blocking(canvas.Canvas.invoke)
    restart = blocking(canvas.Canvas.restart)
    close = blocking(canvas.Canvas.close)


class Canvases(Wrapper[canvas.Canvases]):
    """`AhpClient.canvases`. It needs `capabilities=ClientCapabilities(canvases={})`."""

    @property
    def is_supported(self) -> bool:
        """Whether both sides have the capability."""
        return self._read(lambda: self._inner.is_supported)

    def availability(
        self, canvas: ahp.CanvasEntry | ahp.CanvasState
    ) -> ahp.CanvasAvailabilityStatus | str:
        """The status to show: `unsupported` without the capability, whatever the host lists."""
        return self._read(lambda: self._inner.availability(canvas))

    def follow(self, resource: str) -> Canvas:
        """Work with an open canvas: `with client.canvases.follow(entry.resource) as canvas`."""
        return Canvas(self._inner.follow(resource), self._thread)

    types = blocking(canvas.Canvases.types)
    open = blocking(canvas.Canvases.open)
