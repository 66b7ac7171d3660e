"""The links that compare a changelog's versions, as in `.../compare/v1.0.0...HEAD`."""

import re

_COMPARISON = re.compile(r"(?P<base>\S*/compare/)(?P<old>\S+?)(?P<dots>\.{2,3})(?P<new>[^\s?#)>]+)")
_VERSION_IN_TAG = re.compile(
    r"(?:\d{4}-\d\d-\d\d(?:[.+-][\w.+-]*)?|\d+(?:\.\d+)+(?:[-+][\w.+-]*)?)$"
)


def with_release_links(text: str, version: str) -> str:
    """Start the unreleased link at this version, and end the version's own link at it."""
    lines = text.split("\n")
    own = re.compile(rf"\[v?{re.escape(version)}\]:\s")
    has_own = any(map(own.match, lines))
    for index, line in enumerate(lines):
        found = _COMPARISON.search(line)
        if not found or not _VERSION_IN_TAG.search(found["old"]):
            continue
        tag = _VERSION_IN_TAG.sub(version, found["old"])
        ended = line[: found.start("new")] + tag + line[found.end("new") :]
        if own.match(line):
            lines[index] = ended
        elif label := re.match(r"(## +)?\[unreleased\][:(]", line, re.IGNORECASE):
            lines[index] = line[: found.start("old")] + tag + line[found.end("old") :]
            if not label[1] and not has_own:
                lines[index] += f"\n[{version}]:{ended[label.end() :]}"
    return "\n".join(lines)
