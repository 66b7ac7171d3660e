"""The programs in docs/python.md, which continue one another."""

import runpy

from tests.support.markdown import code_blocks


def test_the_examples_run(capsys, tmp_path):
    blocks = code_blocks("docs/python.md", "python")
    (tmp_path / "page.py").write_text("\n".join(blocks), encoding="utf-8")
    runpy.run_path(str(tmp_path / "page.py"))
    assert capsys.readouterr().out == "hi\n"
