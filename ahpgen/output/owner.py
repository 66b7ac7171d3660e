"""Whose output a folder holds, so that a second project does not remove the first one's."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ahpgen.output.manifest import Owner
from ahpgen.sources import display_path


@dataclass(frozen=True)
class Project:
    """What a run knows of itself."""

    package: str
    type_names: Collection[str]
    config_file: Path | None = None
    config_from_out: str = ""
    """The path to the config from the output folder that the config itself names."""

    def signature(self, recorded: Owner | None, out: Path) -> Owner:
        """What to record. A folder stays with its config for as long as that file exists."""
        if recorded and self._other_config(recorded, out):
            return recorded
        return Owner(self.package, min(self.type_names, default=""), self.config_from_out)

    def other_owner(self, recorded: Owner | None, out: Path) -> str:
        """The other project that wrote a folder, in words. Empty if there is none."""
        if recorded is None:
            return ""
        same_package = recorded.package == self.package
        if config := self._other_config(recorded, out):
            return "" if same_package and not self.config_file else display_path(config)
        # With no config to go by, a type that both have tells a new name from a new protocol.
        if same_package or _config(recorded, out) or recorded.first_type in self.type_names:
            return ""
        return f"another protocol, as the package `{recorded.package}`"

    def _other_config(self, recorded: Owner, out: Path) -> Path | None:
        config = _config(recorded, out)
        return None if config and self.config_file and config.samefile(self.config_file) else config


def _config(recorded: Owner, out: Path) -> Path | None:
    path = os.path.normpath(out / recorded.config)
    return Path(path) if os.path.isfile(path) else None
