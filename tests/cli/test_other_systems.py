"""What Windows and macOS do differently, as far as any system can show it."""

import errno
import io
import os
import re
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from ahpgen.cli import console, shell
from ahpgen.naming import WINDOWS_DEVICES
from ahpgen.passes.places import Places
from ahpgen.sources import in_order
from tests.cli.projects import execute, write_tree
from tests.support import REPO


def test_files_are_read_in_the_same_order_on_windows():
    names = ["B.ts", "a/z.ts", "a.ts", "b/c.ts"]
    for kind in (Path, PureWindowsPath):
        assert [each.as_posix() for each in in_order(map(kind, reversed(names)))] == names


def test_sources_may_lie_on_two_drives():
    places = Places([PureWindowsPath("C:/api"), PureWindowsPath("D:/shared")])
    assert places.module(PureWindowsPath("D:/shared/log/level.ts")) == "log"


def test_windows_gets_its_own_quotes_and_wildcards(empty, monkeypatch):
    write_tree(empty, {"a.json": "", "b.json": "", "README": ""})
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell.command_line(["ahpgen", r"my types\a.ts"]) == r'ahpgen "my types\a.ts"'
    words = shell.expanded(["*.json", "--include", "R*", "*.ts"])
    assert words == ["a.json", "b.json", "--include", "R*", "*.ts"]


def test_windows_error_for_a_closed_pipe_is_no_failure(monkeypatch):
    class ClosedPipe(io.TextIOWrapper):
        def write(self, text):
            attempts.append(text)
            raise OSError(errno.EINVAL, "Invalid argument")

    attempts = []
    with ClosedPipe(io.FileIO(os.devnull, "w")) as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        console.say("text")
    assert attempts == ["text\n"]


def test_no_file_is_read_in_the_locales_encoding(project):
    write_tree(project, {"ping.json": '{"type": "ping", "id": 1}'})
    strict = (sys.executable, "-X", "warn_default_encoding", "-W", "error::EncodingWarning")
    for command in (["generate"], ["validate", "Ping", "ping.json"]):
        execute(*strict, "-m", "ahpgen", *command, cwd=project)


def test_the_repository_can_be_checked_out_everywhere():
    if not (REPO / ".git").exists():
        pytest.skip("this copy is no checkout")
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=REPO).decode().split("\0")
    refused = rf'[<>:"|?*\\]|[. ](/|$)|(^|/)({"|".join(WINDOWS_DEVICES)})([./]|$)'
    assert [name for name in names if re.search(refused, name, re.IGNORECASE)] == []
    assert len({name.casefold() for name in names}) == len(set(names))
