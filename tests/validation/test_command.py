"""`ahpgen validate`: the files that it reads, what it prints and how it exits."""

import gzip
import io
import json
import sys
import tracemalloc
from pathlib import Path

import pytest

from ahpgen.cli import main, progress
from ahpgen.pipeline import load_protocol
from ahpgen.validation import payloads
from ahpgen.validation.log import LogChecker
from ahpgen.validation.run import Run
from ahpgen.wording import count

SOURCE = """
export interface Note { id: string; token?: string; next?: Note | string }
export interface CommandMap { save: { params: Note; result: Note } }
"""
WRONG_ID = "error: $.id: expected a string, got a number"
FORMS = {
    "a.json": ('\n{\n\t"é": "日本",\n\t"id": 1\n}\n', "4:8", 1),
    "a.jsonl": ('{"id": "é"}\n\n \t\n{"é": 0, "id": 1}', "4:16", 2),
    "lines.json": ('{"id": "a"}\n{"id": 1}\n', "2:8", 2),
    "from-jq.jsonl": ('{\n  "id": "a"\n}\n{\n  "id": 1\n}\n', "5:9", 2),
    "données 日本.yaml": ("# note\n---\nid: no\n---\n\nid: 1\n---\n", "6:5", 2),
    "no-suffix": ("token: x\nid: 1\n", "2:5", 1),
}


@pytest.fixture
def validate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("note.ts").write_text(SOURCE)

    def run(*arguments, files=None, stdin=b""):
        for name, content in (files or {}).items():
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        status = main(["validate", "--source", "note.ts", *arguments, *(files or ())])
        return (status, *capsys.readouterr())

    return run


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_form_gives_the_same_place(validate, name, encoding, line_end):
    text, place, values = FORMS[name]
    content = text.replace("\n", line_end).encode(encoding)
    total = f"{count(values, 'value')} checked: 1 invalid\n"
    assert validate("Note", files={name: content}) == (
        1,
        f"{name}:{place}: {WRONG_ID}\n{total}",
        "",
    )
    assert validate("Note", stdin=content) == (1, f"<stdin>:{place}: {WRONG_ID}\n{total}", "")


def test_valid_files_exit_with_0(validate):
    found = validate("Note", "-", files={"a.json": '{"id": "a", "new": 1}'}, stdin=b"id: a")
    assert found == (0, "2 values checked: all valid\n", "")


def test_closed_points_at_the_key(validate):
    status, out, _ = validate("Note", "--closed", files={"a.json": '{"id": "a", "tokn": ""}'})
    assert status == 1
    assert out.startswith("a.json:1:13: error: $.tokn: unknown key\n  Did you mean `token`?\n")


def test_a_value_that_only_looks_right_is_spelled_out(validate):
    Path("note.ts").write_bytes('/** @exhaustive */\nexport type Drink = "café" | "tea"'.encode())
    status, out, _ = validate("Drink", stdin='"cafe\u0301"'.encode())
    assert status == 1
    assert r'They only look alike: "cafe\u0301" is not "caf\u00e9".' in out


def test_a_broken_line_does_not_hide_the_rest(validate):
    content = b'{"id": "a\n{"id": "caf\xe9"}\n{"id": "a", "id": "b"}\n\xef\xbb\xbf{"id": 1}\n'
    status, out, err = validate("Note", "gone.json", files={"a.jsonl": content})
    assert status == 2
    assert out == f"a.jsonl:4:8: {WRONG_ID}\n1 value checked: 1 invalid, 4 unreadable\n"
    assert "cannot read gone.json" in err
    assert "a.jsonl:1:10: error: invalid JSON" in err
    assert "a.jsonl:2:12: error: these bytes are not valid UTF-8" in err
    assert 'a.jsonl:3:13: error: duplicate key "id"\n  It is also on line 3.' in err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"token": "hunter2", "id": 1}'),
        ("a.json", '{"token": "hunter2",}'),
        ("a.yaml", "token: *hunter2"),
        ("a.yaml", "token: !hunter2"),
        ("a.yaml", "token: hunter2: x"),
    ],
)
def test_the_line_with_a_secret_is_not_shown(validate, name, text):
    status, out, err = validate("Note", files={name: text})
    assert status != 0
    assert f"{name}:1:" in out + err
    assert "hunter2" not in out + err


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        ([], {}, "no type is named"),
        (["Not"], {}, "Did you mean `Note`"),
        ([], {"a.json": "{}"}, "`a.json` is a file, not a type"),
        (["--log", "Note"], {"a.json": "{}"}, "--log takes no type"),
        (["--log", "--exclude", "CommandMap"], {}, "--log needs a source with a method map"),
        (["Note"], {"a.json": " \n"}, "a.json is empty"),
        (["Note"], {"a.yaml": "# nothing\n"}, "a.yaml is empty"),
        (["Note"], {"a.json": "```json\n{}\n```"}, "a.json:1:1: error: this is a Markdown"),
        (["Note", "."], {}, "cannot read ."),
        (["Note"], {"a.gz": gzip.compress(b"{}")}, "a.gz is compressed"),
        (["Note"], {"a.json": "[" * 100_000}, "nested more than 200 deep"),
    ],
)
def test_bad_input_exits_with_2(validate, arguments, files, message):
    status, out, err = validate(*arguments, files=files)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_value_over_the_limit_is_refused(validate, monkeypatch, separator):
    monkeypatch.setattr(payloads, "MAX_VALUE_CHARACTERS", 100)
    status, _, err = validate("Note", files={"a.json": f"[{f'1,{separator}' * 100}1]"})
    assert status == 2
    assert "a.json:1:1: error: this value is larger than" in err


def test_a_fault_is_found_at_the_greatest_depth(validate):
    status, out, _ = validate("Note", stdin=b'{"id":"","next":' * 199 + b"{}" + b"}" * 199)
    assert status == 1
    assert f'${".next" * 199}: missing required key "id"' in out


def saves(number):
    for id_ in range(number):
        yield {"jsonrpc": "2.0", "id": id_, "method": "save", "params": {"id": "x" * 1000}}
        yield {"jsonrpc": "2.0", "id": id_, "result": {"id": ""}}


def test_a_log_may_span_files_and_says_what_it_could_not_pair(validate):
    request, response = saves(1)
    answers = [{**response, "result": {"id": 1}}, response]
    files = {"1.log": json.dumps(request), "2.log": "\n".join(map(json.dumps, answers))}
    status, out, err = validate("--log", files=files)
    assert status == 1
    assert out.startswith("2.log:1:46: error: $.result.id: expected a string, got a number (in")
    assert err == "ahpgen: warning: 1 result not checked: no request has the id\n"


def test_memory_does_not_grow_with_the_log(validate):
    Path("a.jsonl").write_text("\n".join(map(json.dumps, saves(5000))))
    run = Run(LogChecker(load_protocol([Path("note.ts")])).faults, print, print)
    tracemalloc.start()
    try:
        run.check_file("a.jsonl")
        assert tracemalloc.get_traced_memory()[1] < Path("a.jsonl").stat().st_size / 10
    finally:
        tracemalloc.stop()
    assert (run.checked, run.invalid) == (10_000, 0)


def test_progress_shows_only_on_a_terminal_and_is_wiped(validate, monkeypatch):
    monkeypatch.setattr(progress, "_DELAY", 0)
    files = {"a.json": '{"id": ""}'}
    assert validate("Note", files=files)[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    line = "1 value checked, 100% of this file"
    assert validate("Note", files=files)[2] == f"\r{line}\r{' ' * len(line)}\r"
