"""Puts the generated models, the message schema and the licence into each distribution."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_FROM_REPOSITORY = {
    "generated/python/ahp_types": "ahp_types",
    "generated/schema/ahp_types.message.schema.json": "ahp_client/ahp_types.message.schema.json",
    "client/mcp_config/generated/python/ahp_mcp_config": "ahp_mcp_config",
    "LICENSE": "ahp_client/LICENSE",
}


class IncludeGenerated(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        for source, target in _FROM_REPOSITORY.items():
            # An unpacked source distribution has them in place already.
            if not (root / target).exists():
                build_data["force_include"][str(root.parent / source)] = target
