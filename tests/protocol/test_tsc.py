"""`types/` is real TypeScript, and not only the subset that ahpgen happens to read."""

import shutil
import subprocess

import pytest

from tests.support import REPO
from tests.support.npm import npm_tool

pytestmark = pytest.mark.interop

TYPES = REPO / "types"

CONSUMER = """
import { ActionType, AhpErrorCodes } from "./types/index.js";
import type { AhpError, AhpRequest, StateAction } from "./types/index.js";

export function text(action: StateAction): string {
  return action.type === ActionType.ChatDelta ? action.content : "";
}

export function offered(request: AhpRequest): string[] {
  return request.method === "initialize" ? request.params.protocolVersions : [];
}

export function spoken(error: AhpError): string[] {
  const mismatch = error.code === AhpErrorCodes.UnsupportedProtocolVersion;
  return mismatch ? error.data.supportedVersions : [];
}

// @ts-expect-error: a ping goes to the root channel.
export const ping: AhpRequest<"ping">["params"] = { channel: "ahp-chat:/1" };
"""


def assert_compiles(project):
    command = [npm_tool("typescript", "tsc"), "--strict", "--project", project]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_sources_pass_strict_checking():
    assert_compiles(TYPES)


def test_tags_narrow_the_unions_for_a_consumer(tmp_path):
    shutil.copytree(TYPES, tmp_path / "types")
    shutil.copy(TYPES / "tsconfig.json", tmp_path)
    (tmp_path / "consumer.ts").write_text(CONSUMER)
    assert_compiles(tmp_path)
