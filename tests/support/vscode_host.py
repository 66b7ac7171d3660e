"""Installs VS Code's agent host, and runs it where it can reach nothing but loopback.

Its defaults point at GitHub and at telemetry services, so `running` refuses any other network.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.npm import CACHE, cached_folder, run_npm

_COPILOT = "1.0.15-unstable.35393089353.gfc44743"
_CORE_PACKAGES = [
    "@vscode/fs-copyfile@2.0.0",
    "@vscode/proxy-agent@0.45.0",
    "@xterm/headless@6.1.0-beta.303",
    "detect-libc@2.1.2",
    "minimist@1.2.8",
    "node-pty@1.2.0-beta.15",
    "tar@7.5.22",
    "ws@8.21.0",
    "zod@4.4.3",
    f"@github/copilot-sdk@{_COPILOT}",
]
_SESSION_PACKAGES = [
    f"@github/copilot-sdk-linux-x64@{_COPILOT}",
    "@vscode/ripgrep-universal@1.18.0",
    "@vscode/sqlite3@5.1.12-vscode",
]
_VSCODE = "package/lib/vscode/"
_FILES = (
    "product.json",
    "out/bootstrap-fork.js",
    "out/nls.messages.json",
    "out/vs/platform/agentHost/",
    "out/vs/workbench/contrib/terminal/common/scripts/",
)
_UNSHARE = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
MODEL_PORT = 8082
MODEL_URL = f"http://127.0.0.1:{MODEL_PORT}"
"""Stands in for every outside service. `mock_model` answers there, or else nothing does."""
_START_SECONDS = 120


def install(*, sessions=False):
    """VS Code 1.139.1, on AHP 0.9.0: the core install, or the larger one that creates sessions."""
    if sessions and platform.machine() != "x86_64":
        pytest.skip("the agent's runtime is pinned to its build for x64")
    node()  # Inside the namespace it could not be fetched.

    def fill(spec, folder):
        _unpack(spec, folder, "1.139.1")
        packages = _CORE_PACKAGES + (_SESSION_PACKAGES if sessions else [])
        run_npm("install", "--save-exact", "--omit=optional", "--no-audit", *packages, cwd=folder)
        if sessions:
            _build_sqlite(folder)
        # The host needs this proprietary package to start, but uses none of it in these tests.
        exports = "export class CAPIClient {}\nexport const RequestType = {};\n"
        _stand_in(folder, "@vscode/copilot-api", exports)

    return cached_folder("agent-host-sessions" if sessions else "agent-host", "code-server", fill)


def install_newer():
    """VS Code 1.151.0, on AHP 1.0.0. It has a stand-in for its agent's SDK, so no sessions."""
    older = install(sessions=True)  # It needs SQLite to start, and that install has built it.

    def fill(spec, folder):
        _unpack(spec, folder, "1.151.0")
        shutil.copytree(older / "node_modules", folder / "node_modules", symlinks=True)
        exports = (
            'export * from "@github/copilot-sdk";\nexport function createAttributedResult() {}\n'
        )
        _stand_in(folder, "@microsoft/copilot-sdk", exports)

    return cached_folder("agent-host", "code-server-newer", fill)


def _unpack(spec, folder, version):
    run_npm("pack", spec, cwd=folder)
    [archive] = folder.glob("*.tgz")
    with tarfile.open(archive) as tar:
        for member in tar:
            member.name = member.name.removeprefix(_VSCODE)
            if member.name.startswith(_FILES):
                tar.extract(member, folder, filter="data")
    archive.unlink()
    _write_package(folder, name="code-oss", version=version, private=True)


def _stand_in(folder, name, exports):
    package = folder / "node_modules" / name
    _write_package(package, name=name, main="index.js")
    (package / "index.js").write_text(exports)


def node():
    """A Node that is new enough for the host: the one on PATH, or else conda-forge's."""
    if found := shutil.which("node"):
        version = subprocess.check_output([found, "--version"], text=True).strip("v\n")
        if tuple(map(int, version.split(".")[:2])) >= (22, 15):
            return Path(found).resolve()
    prefix = CACHE.with_name("node")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):  # Tests that run side by side may all find it missing.
        if not (prefix / "bin/node").exists():
            if not shutil.which("micromamba"):
                pytest.fail("VS Code's host needs Node 22.15 or later, or micromamba to install it")
            options = ["--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge"]
            subprocess.run(["micromamba", "create", *options, "nodejs=22"], check=True)
    return prefix / "bin/node"


def _write_package(folder, **fields):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text(json.dumps({**fields, "type": "module"}))


def _build_sqlite(folder):
    prefix = node().parents[1]
    headers = {"CPATH": str(prefix / "include"), "npm_config_nodedir": str(prefix)}
    quick = {"CFLAGS": "-O0", "CXXFLAGS": "-O0"}  # Optimised, the build takes minutes.
    command = ["npm", "rebuild", "@vscode/sqlite3"]
    subprocess.run(command, cwd=folder, env=os.environ | headers | quick, check=True)


def isolated(*command):
    """The command, in new network and process namespaces. Skips the test if there can be none."""
    wrapper = [*_UNSHARE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("VS Code's host runs only in a network namespace, which needs root on Linux")
    if missing := [tool for tool in ("unshare", "ip") if not shutil.which(tool)]:
        problem = f"{missing[0]} is not installed"
    else:
        probe = subprocess.run([*wrapper, "true"], capture_output=True, text=True, check=False)
        if probe.returncode == 0:
            return [*wrapper, *command]
        problem = probe.stderr.strip()
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"cannot make a network namespace for VS Code's host: {problem}")


def assert_isolated():
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    assert [link["ifname"] for link in links if link] == ["lo"], "start this through `isolated`"


@contextmanager
def running(installed, scratch):
    """Start the host, and yield its URL."""
    assert_isolated()
    storage = scratch / "data/User/globalStorage"
    for folder in (storage, scratch / "home", scratch / "tmp"):
        folder.mkdir(parents=True, exist_ok=True)
    config = {"githubEnterpriseUri": f"http://localhost:{MODEL_PORT}", "telemetryLevel": "off"}
    (storage / "agent-host-config.json").write_text(json.dumps(config))
    command = [
        *(node(), installed / "out/bootstrap-fork.js", "--type=agentHost"),
        *("--disable-telemetry", "--disable-experiments", "--disable-updates"),
        *("--user-data-dir", scratch / "data", "--logsPath", scratch / "logs"),
    ]
    log = scratch / "host.log"
    with log.open("wb") as output:
        environment = _environment(installed, scratch)
        host = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while b"listening on" not in log.read_bytes():
            assert host.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        yield "ws://127.0.0.1:8081/?tkn=test"
    finally:
        host.kill()
        host.wait()


def _environment(installed, scratch):
    messages = {"defaultMessagesFile": str(installed / "out/nls.messages.json")}
    return {
        "HOME": str(scratch / "home"),
        "TMPDIR": str(scratch / "tmp"),
        "SHELL": "/bin/bash",
        "PATH": os.environ["PATH"],
        "VSCODE_ESM_ENTRYPOINT": "vs/platform/agentHost/node/agentHostMain",
        "VSCODE_NLS_CONFIG": json.dumps(messages),
        "VSCODE_AGENT_HOST_HOST": "127.0.0.1",
        "VSCODE_AGENT_HOST_PORT": "8081",
        "VSCODE_AGENT_HOST_CONNECTION_TOKEN": "test",
        "VSCODE_AGENT_HOST_TELEMETRY_LEVEL": "off",
        "VSCODE_AGENT_HOST_CLAUDE_AGENT_ENABLED": "false",
        "VSCODE_AGENT_HOST_CODEX_AGENT_ENABLED": "false",
        "VSCODE_AGENT_HOST_CAPI_URL_OVERRIDE": MODEL_URL,
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": "gpt-4o",
        "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
        "COPILOT_API_URL": MODEL_URL,
        "COPILOT_DEBUG_GITHUB_API_URL": MODEL_URL,
    }
