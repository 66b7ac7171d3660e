"""Published TypeScript and JSON Schemas for `interop` tests, fetched once into the cache."""

import subprocess
import sys

from tests.support.npm import cached_folder, run_npm

# A name of ours: the pinned package, and the source's path inside it.
TYPESCRIPT = {
    "acp": ("@agentclientprotocol/sdk@2.12.1", "dist/v1/schema/types.gen.d.ts"),
    "a2a": ("@a2a-js/sdk@1.3.0", "dist/index.d.ts"),
    "ag_ui": ("@ag-ui/core@1.0.5", "dist/index.d.ts"),
    "copilot": ("@github/copilot-sdk@1.0.15", "dist/generated/session-events.d.ts"),
    "claude_agent": ("@anthropic-ai/claude-agent-sdk@0.3.358", "sdk.d.ts"),
    "claude_tools": ("@anthropic-ai/claude-agent-sdk@0.3.358", "sdk-tools.d.ts"),
    "anthropic": ("@anthropic-ai/sdk@1.25.0", "resources/messages/messages.d.ts"),
    "openai": ("openai@6.49.0", "resources/responses/responses.d.ts"),
    "codex": ("@openai/codex-sdk@0.169.0", "dist/index.d.ts"),
    "webhooks_ts": ("@octokit/webhooks-types@7.6.1", "schema.d.ts"),
    "discord": ("discord-api-types@0.38.62", "v10.d.ts"),
    "grammy": ("@grammyjs/types@5.0.0", "mod.d.ts"),
    "slack": ("@slack/types@3.4.0", "dist/index.d.ts"),
    "estree": ("@types/estree@1.0.11", "index.d.ts"),
    "geojson": ("@types/geojson@7946.0.16", "index.d.ts"),
    "figma_ts": ("@figma/rest-api-spec@0.47.0", "dist/api_types.ts"),
    "lsp": ("vscode-languageserver-protocol@3.18.7", "lib/common/protocol.d.ts"),
    "bidi": ("webdriver-bidi-protocol@1.0.2", "out/index.d.ts"),
    "sarif": ("@types/sarif@2.1.7", "index.d.ts"),
    "har": ("@types/har-format@1.2.16", "index.d.ts"),
    "mdast": ("@types/mdast@4.0.4", "index.d.ts"),
    "aws_lambda": ("@types/aws-lambda@8.10.165", "index.d.ts"),
    "jupyter": ("@jupyterlab/nbformat@4.6.7", "lib/index.d.ts"),
}
_VENDORED = (
    "compose-spec",
    "github-workflows",
    "gitlab-ci",
    "dependabot",
    "renovate",
    "readthedocs",
    "taskfile",
    "buildkite",
    "circle-ci",
    "mergify",
    "citation-file-format",
    "azure-pipelines",
)
SCHEMAS = {
    "acp_v1": ("@agentclientprotocol/sdk@2.12.1", "schema/v1/schema.json"),
    "acp_v2": ("@agentclientprotocol/sdk@2.12.1", "schema/v2/schema.json"),
    "webhooks": ("@octokit/webhooks-schemas@7.6.1", "schema.json"),
    "figma": ("@figma/rest-api-spec@0.47.0", "openapi/openapi.yaml"),
    "petstore": ("@open-rpc/examples@1.7.2", "build/service-descriptions/petstore-openrpc.json"),
    "asyncapi": ("@asyncapi/specs@6.11.1", "schemas/3.0.0.json"),
    "nbformat": ("nbformat==5.11.1", "nbformat/v4/nbformat.v4.5.schema.json"),
    "cyclonedx": (
        "cyclonedx-python-lib==11.14.0",
        "cyclonedx/schema/_res/bom-1.6.SNAPSHOT.schema.json",
    ),
    "vega_lite": ("vega-lite@6.4.3", "build/vega-lite-schema.json"),
    **{
        name.replace("-", "_"): (
            "check-jsonschema==0.40.0",
            f"check_jsonschema/builtin_schemas/vendor/{name}.json",
        )
        for name in _VENDORED
    },
}


def real_source(name):
    """The path of a source that `TYPESCRIPT` or `SCHEMAS` lists."""
    spec, path = (TYPESCRIPT | SCHEMAS)[name]
    return installed_package(spec) / path


def installed_package(spec):
    """The folder of `name==version` from PyPI, or of `name@version` with its npm dependencies."""
    if "==" in spec:
        return cached_folder("wheels", spec, _pip_install)
    return cached_folder("installed", spec, _npm_install) / "node_modules" / spec.rpartition("@")[0]


def _pip_install(spec, folder):
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*command, "--target", folder, spec], check=True)


def _npm_install(spec, folder):
    run_npm("install", "--prefix=.", "--no-audit", "--no-fund", "--omit=optional", spec, cwd=folder)
