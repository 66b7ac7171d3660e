"""JSDoc comments: Markdown text, then block tags."""

import re
from textwrap import dedent

from ahpgen.ir import NO_DOC, Doc

_MARGIN = re.compile(r"\n[ \t]*\*(?!\*\w) ?")
_TAG_OR_CODE = re.compile(
    r"""
      ^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)
    | (?P<ticks>`+)(?:[^\n]|\n(?![ \t]*[@\n]))*?(?P=ticks)
    | \{@[^{}]*\}
    | (?<!\S)@(?P<tag>[A-Za-z][\w-]*)(?=[\s:{]|\Z)
    """,
    re.MULTILINE | re.VERBOSE,
)
_FILE_TAGS = frozenset({"module", "file", "fileoverview", "packageDocumentation", "license"})


def parse_doc(comment: str, at_top_level: bool = True) -> Doc:
    """Read a `/** ... */` comment. One that describes the whole file counts as none."""
    body = comment[3:-2].rstrip("*") if comment.endswith((" **/", "\n**/")) else comment[3:-2]
    if "\n" in body:
        body = _without_margin(body)
    body = body.replace("*\\/", "*/")
    marks = [mark for mark in _TAG_OR_CODE.finditer(body) if _is_tag(mark)] if "@" in body else []
    if not marks:
        return Doc(body.strip())
    ends = [mark.start() for mark in marks[1:]] + [len(body)]
    tags = tuple(
        (mark["tag"], body[mark.end() : end].removeprefix(":").strip())
        for mark, end in zip(marks, ends, strict=True)
    )
    if at_top_level and any(name in _FILE_TAGS for name, _ in tags):
        return NO_DOC
    return Doc(body[: marks[0].start()].strip(), tags)


def _is_tag(mark: re.Match[str]) -> bool:
    """A tag of the file must start its line. In a sentence, it is a word."""
    if mark["tag"] in _FILE_TAGS:
        return not mark.string[: mark.start()].rpartition("\n")[2].strip()
    return bool(mark["tag"])


def _without_margin(body: str) -> str:
    body = body.rstrip()
    stripped, starred = _MARGIN.subn("\n", body)
    if 2 * starred <= body.count("\n"):
        # Most lines have no star, so those that do are items of a list.
        first, _, rest = body.partition("\n")
        stripped = f"{first}\n{dedent(rest)}"
    return "\n".join(map(str.rstrip, stripped.split("\n"))) if " \n" in stripped else stripped
