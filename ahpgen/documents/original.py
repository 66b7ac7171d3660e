"""A schema as its author wrote it, for a validator to apply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ahpgen.diagnostics import Diagnostic
from ahpgen.documents.document import Document


@dataclass(frozen=True)
class Original:
    schema: Any
    """It refers into `document`."""
    document: Document
    uri: str
    format: str
    """The kind of API document, such as `openapi`, or nothing for a JSON Schema."""
    find: Callable[[str], Any]
    """The local document that has a URI, or `None`. It fetches nothing."""
    problems: Sequence[Diagnostic]
    """What reading it found wrong, which matters only if a value leads there."""
