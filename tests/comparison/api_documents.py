"""The findings for an edit of an API document."""

from ahpgen.comparison.compare import compare
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from tests.comparison.pairs import edit


def changes(template, folder, header="openapi: 3.2.0"):
    protocols = []
    for text in edit(template):
        (folder / "api.yaml").write_text(f"{header}\n{text}\n", encoding="utf-8")
        protocols.append(load_protocol([folder / "api.yaml"], ReadOptions(keep_unmodelled=True)))
    return compare(*protocols)
