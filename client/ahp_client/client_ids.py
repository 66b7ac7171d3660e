"""Client ids that outlive the process."""

import json
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with _locked(self._sibling("lock")):
                content = self._read()
                ids: dict[str, str] = content["clientIds"]
                if name not in ids:
                    ids[name] = str(uuid.uuid4())
                    self._write(content)
                return ids[name]
        except OSError as error:
            raise ClientIdFileError(f"{self.path}: {error.strerror or error}") from error

    def _sibling(self, suffix: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{suffix}")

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

    def _write(self, content: dict[str, Any]) -> None:
        draft = self._sibling("new")
        draft.unlink(missing_ok=True)
        with open(draft, "x", encoding="utf-8", opener=_private) as file:
            file.write(json.dumps(content, indent=2) + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path)
        if sys.platform != "win32":
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The system lets go of the lock when the file closes, also after a crash."""
    with open(path, "ab", opener=_private) as file:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
