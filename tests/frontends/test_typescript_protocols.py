"""Published protocols are read whole, with no config."""

import re

import pytest

from ahpgen.diagnostics import Report
from ahpgen.frontends.typescript import read_typescript
from ahpgen.options import ReadOptions
from tests.support.npm import npm_package

DECLARED = re.compile(r"(?m)^\s*export (?:declare )?(?:const )?(?:interface|type|enum) (\w+)")


@pytest.mark.interop
@pytest.mark.parametrize(
    ("package", "file", "left_out"),
    [
        ("@modelcontextprotocol/sdk", "dist/esm/spec.types.d.ts", set()),
        ("vscode-languageserver-types", "lib/esm/main.d.ts", {"TextDocument", "TextEditChange"}),
        ("@vscode/debugprotocol", "lib/debugProtocol.d.ts", set()),
        ("devtools-protocol", "types/protocol.d.ts", set()),
    ],
)
def test_every_exported_data_type_is_read(package, file, left_out):
    path, report = npm_package(package) / file, Report()
    draft = read_typescript([path], ReadOptions(), report)
    report.raise_on_error()
    names = {each.name for each in draft.definitions}
    assert len(names) > 100
    assert set(DECLARED.findall(path.read_text(encoding="utf-8"))) - names == left_out
