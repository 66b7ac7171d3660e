"""The client of one host: the core, and the way in to each layer above it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from ahp_client.core import CoreClient

if TYPE_CHECKING:
    from ahp_client.canvas import Canvases


class AhpClient(CoreClient):
    """A connection to an agent host that restores itself. Open it with `async with`.

    Each command is a method, such as `resource_read`. The client itself sends `initialize` and
    `reconnect`.
    """

    @cached_property
    def canvases(self) -> Canvases:
        """The draft canvas channel."""
        from ahp_client.canvas import Canvases

        return Canvases(self, self._channels)
