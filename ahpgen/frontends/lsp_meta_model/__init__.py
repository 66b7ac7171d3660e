"""The front end for the meta model in which the Language Server Protocol describes itself.

`entries` checks the document as it is read, `shapes` translates its types, and `reader` makes the
definitions and the method maps.
"""

from pathlib import Path

from ahpgen.diagnostics import InputError, Report, Source
from ahpgen.documents import Document, load_document
from ahpgen.draft import Draft
from ahpgen.options import ReadOptions

_SECTIONS = ("requests", "notifications", "structures")


def load_meta_model(source: Source) -> Document | None:
    """The file's document, if it is a meta model. The schema front end reports on the others."""
    text = source.text
    # A large schema should not be parsed twice.
    if "metaData" not in text or not ("messageDirection" in text or "typeAliases" in text):
        return None
    try:
        document = load_document(source)
    except InputError:
        return None
    top = document.value
    if isinstance(top, dict) and "metaData" in top and any(key in top for key in _SECTIONS):
        return document
    return None


def read_meta_model(path: Path, document: Document, options: ReadOptions, report: Report) -> Draft:
    """Problems go to `report`."""
    from ahpgen.frontends.lsp_meta_model.reader import Reader

    try:
        return Reader(path, document, options, report).draft()
    except InputError as error:
        report.extend(error.diagnostics)
        return Draft()
