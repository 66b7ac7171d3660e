"""A doc comment as the text of a comment in generated code."""

import re
from collections.abc import Callable, Iterable

from ahpgen.ir import Doc, Field, Member, Method, Named, NamedType

LINK = re.compile(r"\{@link(?:code|plain)?\s+([^\s|{}]+)[\s|]*([^{}]*)\}")
"""Matches `{@link Target}`, `{@link Target label}` and `{@link Target | label}`."""

NOTES = ("deprecated", "stability", "since", "default", "see")
"""The tags that a reader cares about. Each is shown behind its name."""


def doc_of(subject: Named | Field | Member | Method) -> Doc:
    """Its doc comment, with a note on its default."""
    doc = subject.doc
    if isinstance(subject, Field | NamedType) and (default := subject.usage.default):
        return Doc(doc.text, (*doc.tags, ("default", default.text)))
    return doc


def comment_text(doc: Doc, rename: Callable[[str], str] = str) -> str:
    """The description, then the tags that a reader cares about, with links as code spans.

    `rename` spells a link's target in the language at hand. Nothing is escaped.
    """
    if not doc.tags and "{@link" not in doc.text:
        return doc.text.strip()
    paragraphs = [doc.text]
    for tag, body in doc.tags:
        if tag == "default" and re.fullmatch(r'"[^`\n]*"', body):
            # As code. A Python docstring could not end in the bare quote without an escape.
            paragraphs.append(f"Default: `{body}`")
        elif tag in NOTES:
            paragraphs.append(f"{tag.title()}: {body}" if body else f"{tag.title()}.")
        elif tag == "remarks":
            paragraphs.append(body)

    def link(match: re.Match[str]) -> str:
        target = match[1]
        label = " ".join(match[2].split())
        if "://" in target:
            return f"{label} ({target})" if label else target
        return label or f"`{rename(target)}`"

    return LINK.sub(link, "\n\n".join(filter(None, paragraphs))).strip()


def visible(text: str, escape: Callable[[str], str] = lambda char: f"\\u{{{ord(char):x}}}") -> str:
    """Escape what cannot be seen. Some compilers reject it even in a comment."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else escape(char) for char in text)


def prefixed(prefix: str, lines: Iterable[str]) -> str:
    """Whole lines of a comment, with no space at their ends."""
    return "".join((prefix + line).rstrip() + "\n" for line in lines)
