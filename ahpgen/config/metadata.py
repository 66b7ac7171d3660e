"""The config's `metadata`, held to forms that every registry's manifest takes."""

import re
from typing import Any

from ahpgen.diagnostics import Report
from ahpgen.documents import Document
from ahpgen.options import Author, Metadata

_LABEL = r"[0-9A-Za-z]+([.-][0-9A-Za-z]+)*"
_LICENSE = r"\(*[A-Za-z0-9][A-Za-z0-9.:-]*\+?\)*"
_ANY_LINE = r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+"
_FORMS = {
    "version": (
        rf"v?[0-9]{{1,9}}(\.[0-9]{{1,9}})*((-|\.?(?=[A-Za-z])){_LABEL})?(\+{_LABEL})?",
        "a version, such as 1.4.0 or 2.0.0-beta.1",
    ),
    "description": (_ANY_LINE, "printable text"),
    "license": (
        rf"{_LICENSE}( (AND|OR|WITH) {_LICENSE})*",
        "an SPDX expression, such as MIT or Apache-2.0",
    ),
    "url": (r"https?://\S+", "a URL that starts with https:// or http://"),
    "authors": (
        r"(?P<name>[^<>]+?)( ?<(?P<email>[^<>@ ]+@[^<>@ ]+)>)?",
        "a name, or a name and an <email> in angle brackets",
    ),
}


def read_metadata(section: dict[str, Any], document: Document, report: Report) -> Metadata:
    def checked(text: str, key: str, *index: int) -> re.Match[str] | None:
        pattern, wanted = _FORMS[key]
        line = " ".join(text.split())  # A manifest has room for one line.
        found = re.fullmatch(_ANY_LINE, line) and re.fullmatch(pattern, line)
        if not found:
            span = document.span(["metadata", key, *index])
            report.error(f"`metadata.{key}` must be {wanted}", span)
        return found

    listed = section.get("authors", [])
    names = [listed] if isinstance(listed, str) else listed
    authors = (checked(name, "authors", index) for index, name in enumerate(names))
    texts = {key: checked(text, key) for key, text in section.items() if key != "authors"}
    return Metadata(
        authors=tuple(Author(each["name"], each["email"]) for each in authors if each),
        **{key: found[0] for key, found in texts.items() if found},
    )
