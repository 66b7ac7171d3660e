"""Sentences in Markdown, where only code spans are markup."""

import re

from ahpgen.backend import markdown

_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")
# A word joiner keeps GitHub from notifying whoever has that name.
_MENTION = re.compile(r"(?<!\w)@(?=\w)")


def sentence(raw: str) -> str:
    line = markdown.visible(raw).replace("\n", " ")
    parts = []
    start = 0
    for span in _CODE_SPAN.finditer(line):
        parts += [_plain(line[start : span.start()]), span[0]]
        start = span.end()
    return "".join([*parts, _plain(line[start:])])


def _plain(raw: str) -> str:
    return _MENTION.sub("@&#8288;", markdown.text(raw))
