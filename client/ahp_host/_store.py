"""Sessions and chats in SQLite: a snapshot of each channel, and the actions since."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from filelock import FileLock, Timeout

import ahp_types as ahp
from ahp_client.reducers import reduce
from ahp_host._errors import StoreError

StoredState: TypeAlias = ahp.SessionState | ahp.ChatState

_APPLICATION_ID = int.from_bytes(b"AHPH")
_FORMAT = 1
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {_FORMAT};
    CREATE TABLE channels (uri TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL);
    CREATE TABLE actions (
        channel TEXT, seq INTEGER, action TEXT NOT NULL, PRIMARY KEY (channel, seq)
    ) WITHOUT ROWID;
    CREATE TABLE sessions (
        uri TEXT PRIMARY KEY, created_at TEXT NOT NULL, modified_at TEXT NOT NULL
    );
    CREATE TABLE sequence (reserved INTEGER NOT NULL);
    INSERT INTO sequence VALUES (0);
    COMMIT;
"""
_SEQ_BLOCK = 10_000
"""Numbers are reserved ahead, so that they keep rising after a crash with no write for each."""
_SMALLEST_LOG = 64 * 2**10
_STREAMED = frozenset({"chat/delta", "chat/reasoning", "chat/toolCallDelta"})
"""These come too fast to wait for the disk. The next commit that waits takes them along."""


@dataclass(frozen=True, slots=True)
class Saved:
    """What a store held when it was opened."""

    channels: dict[str, StoredState]
    times: list[tuple[str, str, str]]
    """Each session's URI, creation and last change, with the latest change last."""
    seq: int
    """Above every number that has been used."""


class Store:
    """Writes are gathered until `commit`, which makes all of them or none."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if os.fspath(path) in ("", ":memory:"):
            raise StoreError("`store` must name a file; leave it out to keep sessions in memory")
        self._path = Path(path).expanduser().resolve()
        self._writes: list[tuple[str, tuple[object, ...]]] = []
        self._room: dict[str, int] = {}
        """By channel, how much more its log may grow before a new snapshot replaces it."""
        self._reserved = 0
        self._has_removed = False
        self._waits_for_disk = False
        with ExitStack() as stack:
            try:
                self._database = self._open(stack)
            except Timeout:
                raise StoreError(f"{self._path} is in use by another host") from None
            except (OSError, sqlite3.Error) as error:
                raise StoreError(f"cannot open {self._path}: {error}") from error
            self._resources = stack.pop_all()

    def load(self) -> Saved:
        query = self._database.execute
        try:
            rows = query("SELECT uri, kind, state FROM channels")
            channels = {uri: self._restore(uri, kind, state) for uri, kind, state in rows}
            times = query("SELECT * FROM sessions ORDER BY modified_at, rowid").fetchall()
            [reserved] = query("SELECT max(reserved) FROM sequence").fetchone()
        except sqlite3.Error as error:
            raise StoreError(f"cannot read {self._path}: {error}") from error
        if not isinstance(reserved, int):
            raise StoreError(f"{self._path} is damaged: it lacks its sequence number")
        self._reserved = reserved
        self._check_whole(channels, [uri for uri, _, _ in times])
        return Saved(channels, times, self._reserved + 1)

    def put(self, uri: str, state: StoredState) -> None:
        kind = "session" if isinstance(state, ahp.SessionState) else "chat"
        text = ahp.dumps(state)
        self._write("REPLACE INTO channels VALUES (?, ?, ?)", uri, kind, text)
        self._write("DELETE FROM actions WHERE channel = ?", uri)
        self._room[uri] = max(len(text), _SMALLEST_LOG)

    def append(self, uri: str, seq: int, action: dict[str, Any], result: StoredState) -> None:
        """A log is folded in once it outgrows its snapshot, which keeps the total work linear."""
        text = ahp.dumps(action)
        self._room[uri] -= len(text)
        if self._room[uri] < 0:
            self.put(uri, result)
        else:
            is_streamed = action["type"] in _STREAMED
            self._write(
                "INSERT INTO actions VALUES (?, ?, ?)", uri, seq, text, waits=not is_streamed
            )

    def remove(self, uri: str) -> None:
        del self._room[uri]
        self._has_removed = True
        self._write("DELETE FROM channels WHERE uri = ?", uri)
        self._write("DELETE FROM actions WHERE channel = ?", uri)
        self._write("DELETE FROM sessions WHERE uri = ?", uri)

    def set_times(self, session: str, created_at: str, modified_at: str) -> None:
        self._write("REPLACE INTO sessions VALUES (?, ?, ?)", session, created_at, modified_at)

    def commit(self, seq: int) -> None:
        """`seq` is the highest number that is about to be sent."""
        if seq > self._reserved:
            self._reserved = seq + _SEQ_BLOCK
            self._write("UPDATE sequence SET reserved = ?", self._reserved)
        writes = self._writes
        self._writes = []
        if not writes:
            return
        synchronous = "FULL" if self._waits_for_disk else "NORMAL"
        self._waits_for_disk = False
        try:
            self._database.execute(f"PRAGMA synchronous = {synchronous}")
            with self._database:
                for statement, values in writes:
                    self._database.execute(statement, values)
            if self._has_removed:
                # Until then, the write-ahead log has what was removed.
                self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                self._has_removed = False
        except sqlite3.Error as error:
            raise StoreError(f"cannot write {self._path}: {error}") from error

    def close(self) -> None:
        self._resources.close()

    def _write(self, statement: str, *values: object, waits: bool = True) -> None:
        self._writes.append((statement, values))
        self._waits_for_disk |= waits

    def _open(self, stack: ExitStack) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite's own lock is lost as soon as any code in this process opens and closes the file.
        stack.enter_context(FileLock(f"{self._path}.lock", timeout=0, mode=0o600))
        with suppress(FileExistsError):
            self._path.touch(mode=0o600, exist_ok=False)
        database = stack.enter_context(closing(sqlite3.connect(self._path, timeout=0)))
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        [owner] = database.execute("PRAGMA application_id").fetchone()
        [version] = database.execute("PRAGMA user_version").fetchone()
        if owner == 0 and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.executescript(_SCHEMA)
        elif owner != _APPLICATION_ID:
            raise StoreError(f"{self._path} is another program's database")
        elif version != _FORMAT:
            raise StoreError(
                f"{self._path} has format {version}, and this release reads format {_FORMAT};"
                " upgrade ahp-client"
            )
        self._make_private()
        database.execute("PRAGMA journal_mode = WAL")
        # On macOS, a plain `fsync` leaves the data in the drive's cache.
        database.execute("PRAGMA fullfsync = ON")
        database.execute("PRAGMA secure_delete = ON")
        return database

    def _make_private(self) -> None:
        """A file that was made beforehand, or restored from a backup, may be readable by all."""
        self._path.chmod(0o600)
        with suppress(FileNotFoundError):
            Path(f"{self._path}-wal").chmod(0o600)

    def _check_whole(self, channels: dict[str, StoredState], sessions: list[str]) -> None:
        named = set(sessions)
        for uri, state in channels.items():
            if isinstance(state, ahp.SessionState):
                if uri not in named:
                    raise StoreError(f"{self._path} is damaged: it does not list the session {uri}")
                named.update(chat.resource for chat in state.chats)
        if lacking := named - channels.keys():
            raise StoreError(f"{self._path} is damaged: it lacks the channel {min(lacking)}")

    def _restore(self, uri: str, kind: str, snapshot: str) -> StoredState:
        log = "SELECT action FROM actions WHERE channel = ? ORDER BY seq"
        self._room[uri] = max(len(snapshot), _SMALLEST_LOG)
        state: StoredState
        try:
            if kind == "session":
                state = ahp.loads(ahp.SessionState, snapshot)
            else:
                state = ahp.loads(ahp.ChatState, snapshot)
            for [action] in self._database.execute(log, (uri,)):
                state = reduce(state, ahp.loads(ahp.StateAction, action))
                self._room[uri] -= len(action)
        except ahp.DecodeError as error:
            raise StoreError(f"cannot read {uri} in {self._path}: {error}") from error
        return state
