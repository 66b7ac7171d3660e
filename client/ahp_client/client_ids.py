"""Client ids that outlive the process."""

import json
import os
import uuid
from pathlib import Path
from typing import Any

from ahp_client._files import locked, replace_text
from ahp_client.errors import ClientIdFileError

_VERSION = 1


class ClientIdFile:
    """One id for each host, in a JSON file: `{"version": 1, "clientIds": {NAME: ID}}`.

    The file is replaced in one step, so a crash leaves the old one or the new one. Processes
    take turns through a lock file beside it. A file that cannot be read is never overwritten.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()

    def get(self, name: str) -> str:
        """The id to use with the host of this name. The first call makes and stores it."""
        try:
            with locked(self.path):
                content = self._read()
                ids: dict[str, str] = content["clientIds"]
                if name not in ids:
                    ids[name] = str(uuid.uuid4())
                    replace_text(self.path, json.dumps(content, indent=2) + "\n")
                return ids[name]
        except OSError as error:
            raise ClientIdFileError(f"{self.path}: {error.strerror or error}") from error

    def _read(self) -> dict[str, Any]:
        try:
            content = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {"version": _VERSION, "clientIds": {}}
        except (ValueError, RecursionError) as error:
            raise ClientIdFileError(f"{self.path} is not JSON: {error}") from None
        match content:
            case {"version": int(version)} if version != _VERSION:
                problem = f"has format version {version}, and this client reads {_VERSION}"
            case {"version": int(), "clientIds": dict(ids)} if all(
                isinstance(each, str) and each for each in ids.values()
            ):
                return dict(content)
            case _:
                problem = "is not a file of client ids"
        raise ClientIdFileError(f"{self.path} {problem}")
