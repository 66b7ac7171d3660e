"""Where a project's files were at an earlier commit."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ahpgen.diagnostics import InputError
from ahpgen.documents import load_document
from ahpgen.history.repository import Repository
from ahpgen.history.snapshot import SUFFIXES
from ahpgen.sources import decode_source


class Past:
    """A commit, seen from today's config."""

    def __init__(self, repository: Repository, commit: str, config_file: Path | None) -> None:
        self._repository = repository
        self._commit = commit
        self._config_file = config_file

    def former_sources(self, sources: Sequence[Path]) -> list[Path]:
        """Those of the commit's own config. Without one, today's, wherever git says they were."""
        listed = list(self.configured("sources"))
        return listed or [self._moved_from(each) or each for each in sources]

    @cached_property
    def config_file(self) -> Path | None:
        """Where the config was, if the commit has it."""
        if self._config_file is None or not self._is_inside(self._config_file):
            return None
        file = self._moved_from(self._config_file) or self._config_file
        return file if self._repository.holds(self._commit, file) else None

    def configured(self, *keys: str) -> Iterator[Path]:
        """The paths in the repository that the commit's own config had under these keys."""
        folder, value = self._config
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        for name in value if isinstance(value, list) else [value]:
            if isinstance(name, str) and "\0" not in name:
                path = Path(os.path.normpath(folder / name.replace("\\", "/")))
                if self._is_inside(path):
                    yield path

    @cached_property
    def _config(self) -> tuple[Path, Any]:
        if (file := self.config_file) is None:
            return Path(), None
        content = self._repository.read(self._commit, file)
        try:
            return file.parent, load_document(decode_source(file.name, content)).value
        except InputError:
            return Path(), None

    def _moved_from(self, path: Path) -> Path | None:
        """A folder has moved if a file in it has, from the same place in one that is gone."""
        if self._repository.holds(self._commit, path):
            return None
        path = path.resolve()
        for new, old in self._moves.items():
            if new == path:
                return old
            tail = new.relative_to(path).parts if new.is_relative_to(path) else ()
            if tail and old.parts[-len(tail) :] == tail and not old.parents[len(tail) - 1].exists():
                return old.parents[len(tail) - 1]
        return None

    @cached_property
    def _moves(self) -> dict[Path, Path]:
        return self._repository.moves_since(self._commit, [f"*{each}" for each in SUFFIXES])

    def _is_inside(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._repository.root)
