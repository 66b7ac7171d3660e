"""Rewrites valid TypeScript that tree-sitter's grammar refuses or misreads.

Every rewrite keeps the text's length, and names and values are read from the original text. So the
copy that tree-sitter sees needs only the right shape.
"""

import re

_UNUSUAL = re.compile(r"[^\x01-\x7e]")
_NOT_IN_NAMES = "\x01"
"""The grammar takes this in strings and comments only. It takes `\\x7f` for a letter."""
_READONLY_OPERAND = re.compile(r"readonly\s")
_LONE_EXPORT = re.compile(r"export(?: default)?[ \t]*(?:\n|//|/\*)")
_TOKEN = re.compile(
    r"""
      (?P<skip>\s+|//.*|/\*(?s:.*?)(?:\*/|\Z))
    | "(?:[^"\\\n]|\\(?s:.))*" | '(?:[^'\\\n]|\\(?s:.))*'
    | [\w$]+ | => | \.\.\. | .
    """,
    re.VERBOSE,
)
_REGEX = re.compile(r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/")
_TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]|\\.|\$(?!\{))*(?:`|\$\{)?", re.DOTALL)
_OPERATOR_PREFIX = re.compile(r"(?:in|instanceof)[\d_$]")

_BEFORE_REGEX = frozenset({*"(,=:[!&|?{};+-*%<>~^", "=>", "return", "typeof", "case"})
_BEFORE_TYPE = frozenset({*":|&<,?=", "=>", "extends", "is", "keyof"})
_BEFORE_NAME = frozenset({*"{[,;", "...", "readonly"})
_DECLARING = frozenset({"interface", "type", "enum", "namespace", "class", "function"})
_STATEMENT_START = _DECLARING | {";", "}", "export", "declare", "import"}
_MISREAD_NAMES = frozenset(
    {"abstract", "in", "instanceof", "extends", "as", "is", "satisfies", "keyof", "infer"}
    | {"typeof", "unique", "asserts", "string", "number", "boolean", "symbol", "object", "any"}
    | {"unknown", "never", "void", "null", "undefined", "this", "new", "readonly", "const"}
)
_CLOSERS = {"(": ")", "{": "}", "[": "]"}


def simplify(text: str) -> str:
    """An ASCII copy, in which offsets count characters, cured of what is misread silently."""
    plain = _UNUSUAL.sub(_stand_in, text)

    def unbind(match: re.Match[str]) -> str:
        # The grammar lets `readonly` swallow the operators after it, even after a tighter one.
        before = plain[max(0, match.start() - 80) : match.start()].rstrip()
        return " " * len(match[0]) if before.endswith(("&", "|", "keyof")) else match[0]

    return _READONLY_OPERAND.sub(unbind, plain)


def _stand_in(match: re.Match[str]) -> str:
    character = match[0]
    if character.isspace() or character in "\u200b\ufeff":
        return " "
    in_names = f"a{character}".isidentifier() or character in "\u200c\u200d"
    return "Z" if in_names else _NOT_IN_NAMES


def may_be_misread(text: str) -> bool:
    """Whether it needs repair even with no error: the grammar ends a statement after `export`."""
    return bool(_LONE_EXPORT.search(text))


def repair(text: str, keep_code: bool = False) -> str:
    """Close the grammar's gaps in a simplified text, and empty its functions and classes."""
    return _Repair(text).run(keep_code)


class _Repair:
    def __init__(self, text: str) -> None:
        self._text = text
        self._copy = list(text)
        self._words: list[str] = []
        self._starts: list[int] = []
        self._scan()
        self._partners = self._pair_brackets()

    def run(self, keep_code: bool) -> str:
        position = 0
        while position < len(self._words):
            self._rewrite(position)
            position = (position if keep_code else self._empty_code(position)) + 1
        return "".join(self._copy)

    def _scan(self) -> None:
        text = self._text
        offset = 0
        in_template: list[bool] = []
        while match := _TOKEN.match(text, offset):
            word = match[0]
            start = offset
            offset = match.end()
            if match["skip"]:
                continue
            if word == "{":
                in_template.append(False)
            elif word == "`" or (word == "}" and in_template and in_template.pop()):
                rest = _TEMPLATE_TEXT.match(text, offset)
                assert rest
                # Template literal types cannot hold escapes.
                self._copy[offset : rest.end()] = re.sub(r"(?s)\\.", "__", rest[0])
                word = "`"
                offset = rest.end()
                if rest[0].endswith("${"):
                    in_template.append(True)
            elif word == "/" and self._word(len(self._words) - 1) in _BEFORE_REGEX:
                regex = _REGEX.match(text, start)
                offset = regex.end() if regex else offset
            self._words.append(word)
            self._starts.append(start)

    def _pair_brackets(self) -> dict[int, int]:
        partners: dict[int, int] = {}
        for opener, closer in _CLOSERS.items():
            unclosed = []
            for position, word in enumerate(self._words):
                if word == opener:
                    unclosed.append(position)
                elif word == closer and unclosed:
                    partners[unclosed.pop()] = position
        return partners

    def _word(self, position: int) -> str:
        return self._words[position] if 0 <= position < len(self._words) else ""

    def _fill(self, first: int, last: int, character: str) -> None:
        start = self._starts[first]
        end = self._starts[last] + len(self._words[last])
        self._copy[start:end] = character * (end - start)

    def _starts_line(self, position: int) -> bool:
        return "\n" in self._text[self._starts[position - 1] : self._starts[position]]

    def _rewrite(self, at: int) -> None:
        before = self._word(at - 1)
        word = self._word(at)
        after = self._word(at + 1)
        if before == "export" or (before == "default" and self._word(at - 2) == "export"):
            start = self._starts[at - 1] + len(before)
            end = self._starts[at]
            self._copy[start:end] = " " * (end - start)
        if self._is_misread_name(at):
            self._fill(at, at, "_")
        elif (before, word, after) == ("export", "type", "*"):
            self._fill(at, at, " ")
        elif word in ("in", "out") and before in ("<", ",", "in", "const"):
            if after.replace("$", "_").isidentifier() and after not in ("extends", "as"):
                self._fill(at, at, " ")
        elif word == "import" and after == "(" and at + 1 in self._partners:
            self._fill(at, self._partners[at + 1], "_")
        elif word in ("with", "assert") and before[-1:] in ("'", '"') and at + 1 in self._partners:
            if self._word(at - 2) in ("from", "import"):
                self._fill(at, self._partners[at + 1], " ")
        elif word == "global" and after == "{" and self._starts_statement(at):
            # Inside `declare module` it has no `declare` of its own. It becomes a label.
            self._copy[self._starts[at] + len(word) - 1] = ":"
        elif word == "[" and before in ("{", "readonly") and self._word(at + 2) == "in":
            self._rewrite_untyped_mapping(at)
        elif word == "<" and self._starts_member(at):
            self._copy[self._starts[at] - 1] = ";"

    def _starts_statement(self, at: int) -> bool:
        before = self._word(at - 1)
        continues = before in _DECLARING | _BEFORE_TYPE | {"declare", "module", "."}
        return before in ("{", "}", ";") or (self._starts_line(at) and not continues)

    def _rewrite_untyped_mapping(self, opener: int) -> None:
        """`{ [K in Keys]? }` has no room for a type, so it becomes the field `{ K: Keys }`."""
        closer = last = self._partners.get(opener, opener)
        while self._word(last + 1) in ("+", "-", "?"):
            last += 1
        if closer != opener and self._word(last + 1) in ("}", ";"):
            for first, final in ((opener, opener), (opener + 2, opener + 2), (closer, last)):
                self._fill(first, final, " ")
            self._copy[self._starts[opener + 2]] = ":"

    def _starts_member(self, at: int) -> bool:
        """Whether `<` opens a generic call signature after a member with no semicolon."""
        return (
            self._starts_line(at)
            and self._text[self._starts[at] - 1].isspace()
            and self._word(at - 1) not in _BEFORE_TYPE | _BEFORE_NAME | {"("}
            and self._word(at - 2) not in _DECLARING
        )

    def _is_misread_name(self, at: int) -> bool:
        before = self._word(at - 1)
        word = self._word(at)
        after = self._word(at + 1)
        if word not in _MISREAD_NAMES:
            return bool(_OPERATOR_PREFIX.match(word))
        if before == "." or (before == "type" and after == "="):
            return True
        labelled = after == ":" or (after == "?" and self._word(at + 2) in (":", "("))
        if labelled or (word == "abstract" and after in ("(", "<", ";")):
            return before in _BEFORE_NAME or (self._starts_line(at) and before not in _BEFORE_TYPE)
        return False

    def _empty_code(self, at: int) -> int:
        """Empty the code that starts at this token, if any does. Returns its last token."""
        word = self._word(at)
        after = self._word(at + 1)
        if word in ("=>", ")") and after == "{" and at + 1 in self._partners:
            return self._empty_brackets(at + 1)
        if word not in ("function", "class") or self._word(at - 1) == ".":
            return at
        if after in (*":?,;}=)]>|&", "as"):
            return at
        while (word := self._word(at + 1)) and word not in _STATEMENT_START:
            at += 1
            if word != "[" and at in self._partners:
                is_body = word == "{" and self._word(at - 1) not in _BEFORE_TYPE
                at = self._empty_brackets(at)
                if is_body:
                    break
        return at

    def _empty_brackets(self, opener: int) -> int:
        closer = self._partners[opener]
        start = self._starts[opener] + 1
        end = self._starts[closer]
        self._copy[start:end] = " " * (end - start)
        return closer
