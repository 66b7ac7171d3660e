"""Finding credentials inside text: by the name in front of them, or by their own form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ahp_types._secrets import is_secret_name

Span = tuple[int, int]

_BY_FORM = [
    re.compile(pattern)
    for pattern in (
        r"://[^\s/:@]*:([^\s/]+)@",
        r"(?i)\A\s*Bearer +(\S+)\s*\Z",
        # In running text, only the digit tells it from a phrase such as "Basic authentication".
        r"\b(?:[Bb]earer|Basic) +((?=[\w.~+/-]*\d)[\w.~+/-]{8,}=*)",
        r"(?i)\bAuthorization: *(?:[a-z]+ +)?([^\s\"']+)",
        r"(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)",
        r"(?<![\w-])((?:gh[opsur]_|github_pat_|glpat-|xox[abp]-|[sr]k_live_|AIza)[\w-]{16,})",
        r"(?<![\w-])(sk-(?=[\w-]*\d)[\w-]{20,})",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----((?:[^-]|-(?!----))+)",
    )
]
# As in `NAME=x`, `--name=x`, `--name x` and `"name": "x"`.
_LABEL = re.compile(
    r"""(?<![\w.-])(?:
        (?P<assigned>[\w.-]{1,80})=(?!=)
        | (?P<option>--[\w-]{1,80})\ +(?!-)
        | "(?P<member>[\w.-]{1,80})":\s*(?=")
    )""",
    re.VERBOSE,
)
_VALUE = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s"'&;]+)""")
_OPTION = re.compile(r"--?[A-Za-z][\w-]*")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TOKEN_CHARACTERS = re.compile(r"[\w+=-][\w+=/.~-]*", re.ASCII)
# `OPENAI_KEY` holds a secret and `SORT_KEY` does not, so only the value can tell.
_KEY_NAME = re.compile(r"(?:(?<![A-Za-z])(?i:key|pat|auth)|(?<=[a-z])Key)\Z")
_WORDS = re.compile(r"(?:[a-z]{0,15}(?:[A-Z][a-z]{1,15})*(?:ID)?|[A-Z]{1,15})\d{0,4}")
_SHORTEST_KEY = 8


def credential_spans(text: str) -> Iterator[Span]:
    for pattern in _BY_FORM:
        yield from (found.span(1) for found in pattern.finditer(text))
    position = 0
    while label := _LABEL.search(text, position):
        name = label["assigned"] or label["option"] or label["member"]
        position = label.end()
        is_named = _names_secret(name)
        is_in_query = text.endswith(("?", "&"), 0, label.start())
        if (is_named or is_in_query) and (value := _VALUE.match(text, position)):
            group = value.lastindex or 0
            if value[group] and (is_named or is_likely_key(name, value[group])):
                yield value.span(group)
                position = value.end()


def option_values(arguments: Sequence[object]) -> Iterator[tuple[int, str]]:
    """The index of each argument of a command line that follows an option, and that option."""
    for index, (option, value) in enumerate(pairwise(arguments), start=1):
        if not (isinstance(option, str) and isinstance(value, str)):
            continue
        if _OPTION.fullmatch(option) and not (option.startswith("--no-") or value.startswith("--")):
            yield index, option


def is_likely_key(name: str, value: str) -> bool:
    """Whether a value looks random, and its name does not call it an id, a path or the like."""
    return is_named_key(name, value) or (is_secret_name(f"secret {name}") and _looks_random(value))


def is_named_key(name: str, value: str) -> bool:
    """Whether a name ends in "key" or the like, and its value does not read as words."""
    if len(value) < _SHORTEST_KEY or not _KEY_NAME.search(name):
        return False
    return not all(map(_WORDS.fullmatch, re.findall(r"[A-Za-z0-9]+", value)))


def replace_spans(text: str, spans: Iterable[Span], mark: str) -> str:
    """Spans that overlap go under one mark, so that no part of either is left."""
    kept = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], mark]
        position = max(position, end)
    return "".join(kept) + text[position:]


def _names_secret(name: str) -> bool:
    return is_secret_name(name) and not name.startswith("--no-")


def _looks_random(value: str) -> bool:
    if _UUID.fullmatch(value):
        return True
    is_host_or_path = value.islower() and ("." in value or "/" in value)
    if is_host_or_path or not _TOKEN_CHARACTERS.fullmatch(value):
        return False
    runs = re.findall(r"[A-Za-z0-9]{16,}", value)
    return any(sum(map(str.isdigit, run)) >= 2 and not run.isdigit() for run in runs)
