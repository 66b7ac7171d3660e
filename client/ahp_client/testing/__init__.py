"""A scripted agent host, for testing code that uses the client."""

from ahp_client.testing.connection import HostConnection
from ahp_client.testing.host import ScriptedHost

__all__ = ["HostConnection", "ScriptedHost"]
