"""Local servers, from the `mcpServers` of the user's settings."""

from pathlib import Path
from typing import Any

from ahp_client.mcp._config import Entry, Program, Unused, check_timeouts, read_object, refusal
from ahp_client.mcp._config_secrets import argument_secrets, secret_parts, variable_secrets
from ahp_client.mcp._errors import McpConfigError
from ahp_mcp_config import Settings, decode, encode

_WORKSPACE = "${workspace}"


def read_settings(settings: Path | Settings, workspace: Path) -> dict[str, Entry | Unused]:
    """A fault in one entry costs only that entry."""
    if isinstance(settings, Settings):
        source = "settings"
        content = encode(settings)
    else:
        source = str(settings)
        content = read_object(settings)
        if content is None:
            raise McpConfigError(f"{source}: no such file")
    listed = content.get("mcpServers")
    if not isinstance(listed, dict | None):
        raise McpConfigError(f"{source}: $.mcpServers: expected an object of servers by name")
    entries: dict[str, Entry | Unused] = {}
    for name, raw in sorted((listed or {}).items()):
        try:
            entries[name] = _entry(name, raw, workspace)
        except ValueError as error:
            entries[name] = refusal(source, "mcpServers", name, error)
    return entries


def _entry(name: str, raw: Any, workspace: Path) -> Entry | Unused:
    if isinstance(raw, dict) and "url" in raw and "command" not in raw:
        raise ValueError("it has a `url`; a remote server is added with `McpServers.add`")
    [server] = (decode(Settings, {"mcpServers": {name: raw}}).mcp_servers or {}).values()
    if server.disabled:
        return Unused(None)
    if not name.strip():
        raise ValueError("the name is empty")
    if not server.command.strip():
        raise ValueError("`command` is empty")
    check_timeouts(server.timeouts)

    def expand(text: str) -> str:
        return text.replace(_WORKSPACE, str(workspace))

    env = server.env or {}
    program = Program(
        command=expand(server.command),
        args=tuple(map(expand, server.args or ())),
        cwd=workspace / expand(server.cwd or ""),
        env=frozenset((key, value and expand(value)) for key, value in env.items()),
    )
    secrets = set(argument_secrets([program.command, *program.args]))
    for key, value in program.env:
        if value and key in (server.secret_env or ()):
            secrets.update(secret_parts(value.strip()))
        elif value and key not in (server.public_env or ()):
            secrets.update(variable_secrets(key, value))
    return Entry(program, server.tools, server.timeouts, frozenset(secrets))
