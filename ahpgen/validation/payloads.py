"""The values in a stream of JSON, JSON Lines or YAML, held in memory one at a time."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeAlias

from ahpgen.diagnostics import Diagnostic, InputError, Source, Span
from ahpgen.documents import Document, load_document, load_json
from ahpgen.documents.document import Locator

MAX_VALUE_CHARACTERS = 128 * 1024 * 1024

_LINES_SUFFIXES = (".jsonl", ".ndjson")
_YAML_SUFFIXES = (".yaml", ".yml")
_GZIP = b"\x1f\x8b"
_YAML_START = re.compile(r"---(\s|$)")
_YAML_PREAMBLE = re.compile(r"\s*(#|$)|%|(---|\.\.\.)\s*(#|$)")
_YAML_NAME = re.compile(r"(?<=^the alias )\S+ |(?<=^the tag )\S+ ")
_LINE_NUMBER = re.compile(r"(?<=[Ll]ine )\d+")

# No valid text decodes to a lone surrogate, which is how `surrogateescape` marks a bad byte.
_UNDECODED = re.compile("[\udc80-\udcff]")

_Text: TypeAlias = tuple[int, str]
"""Whole lines, and the number of the first."""


@dataclass(frozen=True, slots=True)
class Payload:
    document: Document
    first_line: int

    def span(self, path: Sequence[str | int], *, key: bool = False) -> Span:
        return _in_file(self.document.span(path, key=key), self.first_line)


def _in_file(span: Span, first_line: int) -> Span:
    """The source's text is left out, so that no message shows a line that may hold a secret."""
    return Span(Source(span.source.path, ""), span.line + first_line - 1, span.column)


def read_payloads(name: str, stream: io.BufferedReader) -> Iterator[Payload | Diagnostic]:
    """Each value, or the reason that it cannot be parsed. Reading goes on after such a one."""
    head = stream.peek(4)[:4]
    if head.startswith(_GZIP):
        raise InputError(Diagnostic(f"{name} is compressed", hint="Pipe it in through `gzip -dc`."))
    encoding = json.detect_encoding(head)
    text = io.TextIOWrapper(stream, encoding, "surrogateescape")
    try:
        texts, load = _split(name, _lines(name, text))
        for first_line, each in texts:
            try:
                if not each.isascii() and (bad := _UNDECODED.search(each)):
                    span = Locator(Source(name, each)).span(bad.start())
                    raise InputError(_undecoded(encoding, span))
                yield Payload(load(Source(name, each)), first_line)
            except InputError as error:
                yield from (_moved(found, first_line) for found in error.diagnostics)
    except UnicodeDecodeError:
        # Only some bad bytes of UTF-16 and UTF-32 can be marked. The others end the reading.
        message = f"{name} has bytes that are not valid {encoding.upper()}, so not all was checked"
        raise InputError(Diagnostic(message, hint="Save the file as UTF-8.")) from None
    finally:
        text.detach()


def _lines(name: str, text: io.TextIOWrapper) -> Iterator[_Text]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_VALUE_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_VALUE_CHARACTERS:
            raise _too_large(name, number)
        # Files that were joined end to end each bring their own byte order mark.
        yield number, line.removeprefix("\ufeff")


def _split(
    name: str, lines: Iterator[_Text]
) -> tuple[Iterable[_Text], Callable[[Source], Document]]:
    """Tell the format by the file's suffix, or else by its first line."""
    first = next((each for each in lines if each[1].strip()), None)
    if first is None:
        return (), load_json
    if first[1].startswith("```"):
        span = Span(Source(name, ""), first[0])
        raise InputError(Diagnostic("this is a Markdown code fence", span, "Remove both fences."))
    lines = chain([first], lines)
    suffix = name.lower()
    if not suffix.endswith(_YAML_SUFFIXES):
        is_indented = first[1].strip() in ("{", "[")
        if (suffix.endswith(_LINES_SUFFIXES) and not is_indented) or _is_json(first[1]):
            return (each for each in lines if each[1].strip()), load_json
        if suffix.endswith(".json") or first[1].lstrip().startswith(("{", "[")):
            return _grouped(name, lines, _starts_json), load_document
    documents = _grouped(name, lines, _starts_yaml)
    return (each for each in documents if _has_yaml(each[1].split("\n"))), load_document


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _starts_json(before: list[str], line: str) -> bool:
    """As in the output of `jq`. Inside one value, a comma would lie between the two brackets."""
    if not line.startswith(("{", "[")):
        return False
    last = next((each for each in reversed(before) if each.strip()), "")
    return last.startswith(("}", "]", "{", "[")) and last.rstrip().endswith(("}", "]"))


def _starts_yaml(before: list[str], line: str) -> bool:
    return bool(_YAML_START.match(line)) and _has_yaml(before)


def _has_yaml(lines: list[str]) -> bool:
    return not all(map(_YAML_PREAMBLE.match, reversed(lines)))


def _grouped(
    name: str, lines: Iterable[_Text], starts_next: Callable[[list[str], str], bool]
) -> Iterator[_Text]:
    group: list[str] = []
    first_line = size = 0
    for number, line in lines:
        if starts_next(group, line):
            yield first_line, "".join(group)
            group = []
        if not group:
            first_line = number
            size = 0
        group.append(line)
        size += len(line)
        if size > MAX_VALUE_CHARACTERS:
            raise _too_large(name, first_line)
    yield first_line, "".join(group)


def _too_large(name: str, line: int) -> InputError:
    message = f"this value is larger than {MAX_VALUE_CHARACTERS >> 20} MiB"
    hint = "If it is a list, write one item on each line, as `jq -c '.[]'` does."
    return InputError(Diagnostic(message, Span(Source(name, ""), line), hint))


def _undecoded(encoding: str, span: Span) -> Diagnostic:
    message = f"these bytes are not valid {encoding.removesuffix('-sig').upper()}"
    return Diagnostic(message, span, "Save the file as UTF-8.")


def _moved(found: Diagnostic, first_line: int) -> Diagnostic:
    return replace(
        found,
        # YAML reads an unquoted password that starts with `*` or `!` as a name.
        message=_YAML_NAME.sub("", found.message),
        span=found.span and _in_file(found.span, first_line),
        hint=_LINE_NUMBER.sub(lambda line: str(int(line[0]) + first_line - 1), found.hint),
    )
