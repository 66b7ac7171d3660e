"""A small project, and ways to run programs on it and look at what they left."""

import os
import subprocess
import sys

AHPGEN = (sys.executable, "-m", "ahpgen")

PROJECT = {
    "ahpgen.yaml": "sources: [types]\npackage: demo\ntargets: [python]\n",
    "types/message.ts": """\
import type { Level } from "./log/level.js";

/**
 * Asks for an answer: naïve, but 日本語-proof.
 */
export interface Ping { type: "ping"; id: number; level?: Level }
export interface Pong { type: "pong"; tags: (string | null)[]; token: string }
export type Message = Ping | Pong;
export const LIMIT = 3;
""",
    "types/log/level.ts": 'export enum Level { Low = "low", High = "high" }\n',
    "types/extra/note.ts": "export interface Note { text: string }\n",
}


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def read_tree(folder):
    """Every file's bytes, and `None` for every folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def execute(*command, cwd, status=0, **variables):
    """Run a program, apart from any git repository or settings of whoever runs the tests."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, **variables}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, check=False)
    output = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == status, output
    assert "Traceback" not in output
    return output


def commit(folder, **options):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    return execute("git", *identity, "commit", "-m", "Test", cwd=folder, **options)
