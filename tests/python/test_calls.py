"""The typed methods that are generated from a method map."""

import asyncio
import importlib
import inspect
import sys

import pytest

from tests.support.packages import package_from_typescript

SOURCE = """
export interface ReadParams {
  scope: "all";
  limit?: number;
  /** Where to look. */
  from: string;
  mark?: string | null;
}
export interface ReadResult { text: string }
export interface FileMap {
  /**
   * Reads a file.
   * @readonly
   * @throws Missing when there is no {@link ReadParams.from}.
   */
  "file/read": { params: ReadParams; result: ReadResult };
  "list": { params: string[]; result: string[] };
  "request": { params?: ReadParams; result: null };
  "2fa": { result: boolean };
  "file/changed": { params: ReadParams };
}
export interface NewsMap { "news/flash": { params: ReadParams } }
"""


@pytest.fixture
def wire(tmp_path):
    return package_from_typescript(SOURCE, tmp_path)


def calls_of(wire):
    return importlib.import_module(f"{wire.__name__}.calls")


def test_each_request_sends_its_params(wire):
    class Echo(calls_of(wire).FileSender):
        async def request(self, method, params, /):
            sent.append((method.name, wire.encode(params)))
            return len(sent)

    async def send(files):
        return [
            await files.file_read(from_="a"),
            await files.file_read(from_="a", limit=1, mark=None, extra_fields={"x": 2}),
            await files.list(["a"]),
            await files.request_(),
            await files.call_2fa(),
        ]

    sent = []
    assert asyncio.run(send(Echo())) == [1, 2, 3, None, 5]
    assert sent == [
        ("file/read", {"scope": "all", "from": "a"}),
        ("file/read", {"scope": "all", "from": "a", "limit": 1, "mark": None, "x": 2}),
        ("list", ["a"]),
        ("request", None),
        ("2fa", None),
    ]


def test_notifications_get_no_method(wire):
    calls = calls_of(wire)
    assert not hasattr(calls, "NewsSender")
    assert not hasattr(calls.FileSender, "file_changed")


def test_the_docs_and_tags_of_a_method_carry_over(wire):
    assert inspect.getdoc(calls_of(wire).FileSender.file_read) == (
        "Reads a file.\n\nArgs:\n    from_: Where to look.\n\n"
        "Errors:\n    Missing: when there is no `ReadParams.from_`."
    )
    assert [name for name, method in wire.FILE_MAP.items() if method.is_read_only] == ["file/read"]


def test_the_package_does_not_import_the_methods(wire):
    assert f"{wire.__name__}.calls" not in sys.modules
