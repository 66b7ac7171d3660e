"""Decide whether a view can serve a request. Nothing here touches a file or a process."""

import posixpath
from collections.abc import Iterator

from view_contract import (
    Admission,
    EmptyRoot,
    Feature,
    HandoffRefused,
    HttpServer,
    InstalledMcp,
    InvalidRequest,
    LocalEnvironment,
    Plan,
    PromptRequest,
    StdioAlias,
    StdioServer,
    Unsupported,
    View,
    ViewCapabilities,
    WorkspaceRoot,
    decode,
    encode,
)

Rejection = Unsupported | InvalidRequest | HandoffRefused

HOME = "/.oac/home"
BIN = "/.oac/bin"
LAUNCH_ENVIRONMENT = {"HOME": HOME, "PATH": BIN, "TMPDIR": f"{HOME}/tmp", "LANG": "C.UTF-8"}


def admit(view: View, request: PromptRequest) -> Admission:
    """Return a plan, or the first reason against one.

    Raises:
        EncodeError: The view leaves a capability undecided.
    """
    # Constructors check no types, so a view built in code gets the check that JSON gets.
    declared = decode(View, encode(view)).capabilities
    return next(_rejections(declared, request), None) or _plan(request)


def _rejections(declared: ViewCapabilities, request: PromptRequest) -> Iterator[Rejection]:
    local = request.local_environment
    if not local and not request.disable_execution_environment:
        yield InvalidRequest(field="localEnvironment", reason="give a workspace, or ask for none")
    if request.disable_execution_environment and not declared.environment_none:
        yield Unsupported(feature=Feature.ENVIRONMENT_NONE)
    if local and request.disable_execution_environment:
        yield InvalidRequest(field="localEnvironment", reason="the request also asks for none")
    if local and not _is_normal_absolute(local.workspace_directory):
        field = "localEnvironment.workspaceDirectory"
        yield InvalidRequest(field=field, reason="it is not an absolute path in normal form")
    if not request.strict_resume:
        yield Unsupported(feature=Feature.LENIENT_RESUME)
    if local:
        yield from _workspace_rejections(declared, local)
    if request.function_tools and not declared.function_tools:
        yield Unsupported(feature=Feature.FUNCTION_TOOLS)
    if request.tool_search and not declared.tool_search:
        yield Unsupported(feature=Feature.TOOL_SEARCH)
    yield from _invalid_bindings(request)
    for entry in _installed(request):
        if isinstance(entry.server, StdioServer):
            if entry.bearer_token or entry.server.env_vars:
                yield HandoffRefused(server=entry.server.name)
            if not declared.stdio_mcp:
                yield Unsupported(feature=Feature.STDIO_MCP)


def _workspace_rejections(
    declared: ViewCapabilities, local: LocalEnvironment
) -> Iterator[Rejection]:
    if local.capabilities and not local.capability_root:
        yield Unsupported(feature=Feature.UNRESOLVED_CAPABILITIES)
    if local.skills and not declared.skills:
        yield Unsupported(feature=Feature.SKILLS)
    if local.network_access != "enabled" or local.allowed_domains:
        yield Unsupported(feature=Feature.RESTRICTED_NETWORK)


def _invalid_bindings(request: PromptRequest) -> Iterator[InvalidRequest]:
    names: dict[str, str] = {}
    for index, public in enumerate(request.mcp_http_servers or []):
        names[f"mcpHttpServers[{index}].name"] = public.name
    for index, entry in enumerate(_installed(request)):
        field = f"localEnvironment.mcp[{index}].server"
        match entry.server:
            case StdioServer(extra_fields=dict(extra)) if any(extra.values()):
                # Headers, a URL or a newer peer's secret: a plan would silently drop them.
                yield InvalidRequest(field=field, reason="it has keys that stdio does not take")
            case StdioServer() as server if not posixpath.isabs(_folder(entry, server)):
                yield InvalidRequest(field=field, reason="its folder is not an absolute path")
            case StdioServer(command=""):
                yield InvalidRequest(field=f"{field}.command", reason="it is empty")
            case StdioServer(name=name) | HttpServer(name=name):
                names[f"{field}.name"] = name
            case _:
                yield InvalidRequest(field=f"{field}.type", reason="the transport is unknown")
    taken: set[str] = set()
    for field, name in names.items():
        if not name or name != name.strip():
            yield InvalidRequest(field=field, reason="it is empty or padded with spaces")
        if name in taken:
            yield InvalidRequest(field=field, reason="another server has this name")
        taken.add(name)


def _plan(request: PromptRequest) -> Plan:
    # Built field by field: a model taken over from the request would bring its unknown keys along.
    local = request.local_environment
    aliases = [
        StdioAlias(
            name=entry.server.name,
            alias=f"{BIN}/oac-mcp-{position}",
            command=entry.server.command,
            args=list(entry.server.args or []),
            cwd=_folder(entry, entry.server),
        )
        for position, entry in enumerate(_installed(request), len(request.mcp_http_servers or []))
        if isinstance(entry.server, StdioServer)
    ]
    return Plan(
        root=(
            WorkspaceRoot(working_directory=local.workspace_directory)
            if local
            else EmptyRoot(working_directory=f"{HOME}/work")
        ),
        environment=dict(LAUNCH_ENVIRONMENT),
        stdio_aliases=aliases,
    )


def _installed(request: PromptRequest) -> list[InstalledMcp]:
    return (request.local_environment and request.local_environment.mcp) or []


def _folder(entry: InstalledMcp, server: StdioServer) -> str:
    folder = posixpath.join(entry.installation_root, entry.package_root, server.cwd or "")
    return posixpath.normpath(folder)


def _is_normal_absolute(path: str) -> bool:
    return "\0" not in path and path == posixpath.normpath(f"/{path.lstrip('/')}")
