"""The one loader of JSON and YAML: plain JSON data, and the place that each value came from."""

from ahpgen.diagnostics import InputError, Source
from ahpgen.documents.document import Document, Leniency, nowhere
from ahpgen.documents.json_text import load_json

__all__ = ["Document", "load_document", "load_json"]


def load_document(source: Source, is_lenient: Leniency = nowhere) -> Document:
    """Parse JSON or YAML, or raise a located `InputError`.

    The file's suffix chooses the syntax. Without a telling one, the text does.
    """
    name = source.path.lower()
    if name.endswith(".json"):
        return load_json(source, is_lenient)
    if name.endswith((".yaml", ".yml")) or not source.text.lstrip().startswith(("{", "[")):
        return _load_yaml(source, is_lenient)
    try:
        return load_json(source, is_lenient)
    except InputError as not_json:
        try:
            return _load_yaml(source, is_lenient)
        except InputError:
            raise not_json from None


def _load_yaml(source: Source, is_lenient: Leniency) -> Document:
    from ahpgen.documents.yaml_text import load_yaml

    return load_yaml(source, is_lenient)
