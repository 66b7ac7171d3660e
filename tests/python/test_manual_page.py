"""The programs in docs/python.md, which continue one another."""

import re
import runpy

from tests.support import REPO


def test_the_examples_run(capsys, tmp_path):
    page = (REPO / "docs" / "python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    (tmp_path / "page.py").write_text("\n".join(blocks), encoding="utf-8")
    runpy.run_path(str(tmp_path / "page.py"))
    assert capsys.readouterr().out == "hi\n"
