"""Tells the code of a generated file from its comments and strings, by each language's rules."""

import re
from typing import NamedTuple


class Language(NamedTuple):
    line_ends: str
    string: str
    """A whole literal. One that interpolates does not match, so its text counts as code."""
    nested_comments: bool = False


_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"
_SCRIPT_ENDS = "\n\r\u2028\u2029"
_CSHARP_ENDS = _SCRIPT_ENDS + "\x85"

LANGUAGES = {
    "ts": Language(_SCRIPT_ENDS, r'"(?:[^"\\\n\r]|\\.)*"'),
    "cs": Language(_CSHARP_ENDS, rf'"(?:[^"\\{_CSHARP_ENDS}]|\\.)*"|{_CHARACTER}'),
    "go": Language("\n", rf'"(?:[^"\\\n]|\\.)*"|`[^`]*`|{_CHARACTER}'),
    "rs": Language("\n", rf'r(#*)"(?s:.*?)"\1|"(?:[^"\\]|\\(?s:.))*"|{_CHARACTER}', True),
    "kt": Language("\n\r", rf'"(?:[^"\\$\n\r]|\\.|\$(?![\w{{`]))*"|{_CHARACTER}', True),
    "swift": Language("\n\r", r'(#+)"[^\n\r]*?"\1|"(?:[^"\\\n\r]|\\[^(])*"', True),
}


def code_only(text, suffix):
    """The text less its comments and strings. A comment that never ends is an error."""
    language = LANGUAGES[suffix]
    token = re.compile(rf"{language.string}|//[^{language.line_ends}]*|(?P<block>/\*)")
    marks = re.compile(r"/\*|\*/" if language.nested_comments else r"\*/")
    code, offset = [], 0
    while found := token.search(text, offset):
        code.append(text[offset : found.start()])
        offset, depth = found.end(), int(bool(found["block"]))
        while depth:
            mark = marks.search(text, offset)
            assert mark, f"a comment never ends: {text[found.start() :][:200]!r}"
            offset, depth = mark.end(), depth + (1 if mark[0] == "/*" else -1)
    return " ".join([*code, text[offset:]])
