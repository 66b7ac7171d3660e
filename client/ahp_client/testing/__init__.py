"""A scripted agent host, for testing code that uses the client."""

from ahp_client.testing.host import ScriptedHost
from ahp_host._connection import HostConnection

__all__ = ["HostConnection", "ScriptedHost"]
