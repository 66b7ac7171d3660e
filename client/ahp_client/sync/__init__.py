"""The blocking client: `with` and `for`, and `.result()` in place of `await`.

The connection lives on a thread of its own, so this also works where a loop is already running.
"""

from ahp_client.sync._client import AhpClient
from ahp_client.sync._sessions import Session, SessionList, Turn
from ahp_client.sync._streams import EventStream, Subscription

__all__ = ["AhpClient", "EventStream", "Session", "SessionList", "Subscription", "Turn"]
