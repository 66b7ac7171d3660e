r"""Parses a pattern as ECMA-262 does under the `u` flag, which JSON Schema asks for.

Published schemas hold many patterns that this grammar refuses. Those with one clear meaning are
read too: Annex B's `\_`, `[\w-.]` and lone braces, and other dialects' `(?i)`, `\A`, `\z`,
`(?P<name>`, `a++` and `[[:alpha:]]`.
"""

import re
import sys
from dataclasses import dataclass
from typing import TypeAlias

from ahpgen.patterns import charsets
from ahpgen.patterns.charsets import Ranges, complement, union


class PatternError(ValueError):
    """A pattern that is malformed, or that `re` cannot express."""

    def __init__(self, pattern: str, reason: str) -> None:
        shown = "".join(it if it.isprintable() else ascii(it)[1:-1] for it in pattern)
        super().__init__(f"the pattern `{shown}` cannot be applied: {reason}")
        self.pattern = pattern
        self.reason = reason


@dataclass(frozen=True)
class Characters:
    ranges: Ranges


@dataclass(frozen=True)
class Assertion:
    python: str


@dataclass(frozen=True)
class Group:
    opening: str
    """As `re` writes it, such as `(?:` or `(?<!`."""
    branches: list[list["Node"]]
    number: int | None = None
    name: str | None = None


@dataclass(frozen=True)
class Repeat:
    body: "Node"
    least: int
    most: int | None
    manner: str
    """`?` if lazy, `+` if possessive."""


@dataclass(frozen=True)
class Backreference:
    group: int | str
    ignores_case: bool


Node: TypeAlias = Characters | Assertion | Group | Repeat | Backreference

_CONTROLS = {"f": 0x0C, "n": 0x0A, "r": 0x0D, "t": 0x09, "v": 0x0B}
_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_QUANTIFIER = r"(?:([*+?])|\{([0-9]{1,20})(,([0-9]{0,20}))?\})([?+]?)"
_HEX = "[0-9A-Fa-f]"
_ASSERTIONS = {
    r"\b": r"(?a:\b)",
    r"\B": r"(?!(?a:\b))",  # Before Python 3.14, `\B` does not match an empty string.
    r"\A": "^",
    r"\z": r"\Z",
    r"\Z": r"\Z",
    "^": "^",
    "$": r"\Z",
}
_MULTILINE_ASSERTIONS = {"^": r"(?<![^\n\r\u2028\u2029])", "$": r"(?![^\n\r\u2028\u2029])"}
# Two characters outside ASCII fold to `s` and `k`, and so count as a word's.
_WORD = r"[0-9A-Z_a-z\u017f\u212a]"
_CASELESS_ASSERTIONS = {
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
}


def parse(pattern: str) -> Group:
    # Whether `\12` is a backreference or an octal escape depends on groups that come after it.
    counter = _Parser(pattern, total_groups=0)
    counter.whole()
    return _Parser(pattern, counter.groups).whole()


class _Parser:
    def __init__(self, pattern: str, total_groups: int) -> None:
        self.groups = 0
        self._pattern = pattern
        self._total_groups = total_groups
        self._offset = 0
        self._flags: set[str] = set()

    def whole(self) -> Group:
        branches = self._branches()
        if self._sees(")"):
            raise self._error("a `)` closes no group")
        return Group("(?:", branches)

    def _branches(self) -> list[list[Node]]:
        branches: list[list[Node]] = [[]]
        while self._offset < len(self._pattern) and not self._sees(")"):
            if self._take(r"\|"):
                branches.append([])
            elif flags := self._take(r"\(\?(?=[-ims])([ims]*)(?:-([ims]+))?\)"):
                self._set_flags(flags)
            else:
                branches[-1].append(self._repeated(self._atom()))
        return branches

    def _repeated(self, atom: Node) -> Node:
        found = self._take(_QUANTIFIER)
        if not found:
            return atom
        symbol, least, comma, most, manner = found.groups()
        if symbol:
            return Repeat(atom, *_REPEATS[symbol], manner)
        if not comma:
            most = least
        if most and int(most) < int(least):
            raise self._error(f"the counts in `{found[0]}` are out of order")
        return Repeat(atom, int(least), int(most) if most else None, manner)

    def _atom(self) -> Node:
        if found := self._take(_QUANTIFIER):
            raise self._error(f"`{found[0]}` has nothing to repeat")
        if found := self._take(r"[$^]|\\[bBAzZ]"):
            if "m" in self._flags and found[0] in _MULTILINE_ASSERTIONS:
                return Assertion(_MULTILINE_ASSERTIONS[found[0]])
            if "i" in self._flags and found[0] in _CASELESS_ASSERTIONS:
                return Assertion(_CASELESS_ASSERTIONS[found[0]])
            return Assertion(_ASSERTIONS[found[0]])
        if self._take(r"\."):
            return Characters(complement(() if "s" in self._flags else charsets.LINE_END))
        if self._take(r"\["):
            return Characters(self._class())
        if reference := self._backreference():
            return reference
        if self._take(r"\("):
            return self._group()
        return Characters(self._cased(_as_ranges(self._characters())))

    def _backreference(self) -> Backreference | None:
        if found := self._take(r"\\k<([^>]+)>|\(\?P=(\w+)\)"):
            return Backreference(found[1] or found[2], "i" in self._flags)
        start = self._offset
        if (found := self._take(r"\\([1-9][0-9]{0,5})")) and int(found[1]) <= self._total_groups:
            return Backreference(int(found[1]), "i" in self._flags)
        self._offset = start
        return None

    def _group(self) -> Group:
        outer_flags = self._flags
        opening = "("
        name = None
        if found := self._take(r"\?(?:[=!>]|<[=!])"):
            opening += found[0]
        elif found := self._take(r"\?([ims]*)(?:-([ims]*))?:"):
            opening = "(?:"
            self._set_flags(found)
        elif found := self._take(r"\?P?<([\w$]+)>"):
            name = found[1]
        elif found := self._take(r"\?.?"):
            raise self._error(f"ECMA-262 has no group that starts with `({found[0]}`")
        number = None
        if opening == "(":
            self.groups += 1
            number = self.groups
        branches = self._branches()
        if not self._take(r"\)"):
            raise self._error("a `(` is never closed")
        self._flags = outer_flags
        return Group(opening, branches, number, name)

    def _set_flags(self, found: re.Match[str]) -> None:
        self._flags = (self._flags | set(found[1])) - set(found[2] or "")

    def _class(self) -> Ranges:
        is_negated = self._take(r"\^")
        members: list[tuple[int, int]] = []
        while not self._take(r"\]"):
            first = self._class_member()
            if not self._take(r"-(?!\])"):
                members += _as_ranges(first)
                continue
            last = self._class_member()
            if not isinstance(first, int) or not isinstance(last, int):
                members += [*_as_ranges(first), *_as_ranges(ord("-")), *_as_ranges(last)]
            elif first <= last:
                members.append((first, last))
            else:
                raise self._error(f"the range from {chr(first)!a} to {chr(last)!a} runs backwards")
        ranges = self._cased(union(members))
        return complement(ranges) if is_negated else ranges

    def _class_member(self) -> int | Ranges:
        if self._offset == len(self._pattern):
            raise self._error("a `[` is never closed")
        if self._sees("&&["):
            raise self._error("`&&` intersects classes in Java, but not in ECMA-262")
        if found := self._take(rf"\[:({'|'.join(charsets.POSIX)}):\]"):
            return charsets.POSIX[found[1]]
        if self._take(r"\\b"):
            return 0x08
        return self._characters()

    def _characters(self) -> int | Ranges:
        """One character, or an escape that stands for many."""
        if found := self._take(r"\\([dsw])|\\([DSW])"):
            classes = {"d": charsets.DIGIT, "s": charsets.SPACE, "w": charsets.WORD}
            ranges = self._cased(classes[found[0][1].lower()])
            return ranges if found[1] else complement(ranges)
        if found := self._take(r"\\([pP])(?:\{([\w=]+)\}|([CLMNPSZ]))"):
            having = charsets.with_property(found[2] or found[3])
            if having is None:
                raise self._error(f"`{found[0]}` is no Unicode property")
            return having if found[1] == "p" else complement(having)
        if self._take(r"\\"):
            return self._escaped()
        self._offset += 1
        return ord(self._pattern[self._offset - 1])

    def _escaped(self) -> int:
        if found := self._take(rf"u([dD][89abAB]{_HEX}{{2}})\\u([dD][c-fC-F]{_HEX}{{2}})"):
            return ord(bytes.fromhex(found[1] + found[2]).decode("utf-16-be"))
        if found := self._take(rf"x({_HEX}{{2}})|u({_HEX}{{4}})|[ux]\{{({_HEX}+)\}}"):
            code = int(found[1] or found[2] or found[3], 16)
            if code > sys.maxunicode:
                raise self._error(f"`\\{found[0]}` is beyond Unicode")
            return code
        if found := self._take("c([A-Za-z])"):
            return ord(found[1]) % 32
        if found := self._take("[fnrtv]"):
            return _CONTROLS[found[0]]
        if found := self._take("[0-3][0-7]{0,2}|[4-7][0-7]?"):
            return int(found[0], 8)
        if found := self._take("[A-Za-z]"):
            # Annex B reads the bare letter, which whoever wrote `\h` or `\Q` did not mean.
            raise self._error(f"ECMA-262 has no escape `\\{found[0]}` like this one")
        if found := self._take("(?s:.)"):
            return ord(found[0])
        raise self._error("it ends in a backslash")

    def _cased(self, ranges: Ranges) -> Ranges:
        return charsets.in_any_case(ranges) if "i" in self._flags else ranges

    def _sees(self, text: str) -> bool:
        return self._pattern.startswith(text, self._offset)

    def _take(self, expression: str) -> re.Match[str] | None:
        found = re.compile(expression).match(self._pattern, self._offset)
        if found:
            self._offset = found.end()
        return found

    def _error(self, reason: str) -> PatternError:
        return PatternError(self._pattern, reason)


def _as_ranges(member: int | Ranges) -> Ranges:
    return ((member, member),) if isinstance(member, int) else member
