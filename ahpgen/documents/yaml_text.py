"""YAML as JSON data, by the YAML 1.2 core schema.

Values are built from the parser's events. PyYAML's own builder follows YAML 1.1, where `no` is a
boolean; it also takes duplicate keys, and its C version overflows the stack on deep nesting.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import yaml

from ahpgen.diagnostics import Source, Span
from ahpgen.documents.document import (
    MAX_DEPTH,
    TOO_DEEP,
    Document,
    Leniency,
    Locator,
    finite_float,
    is_same_json,
)

MAX_ALIASED_VALUES = 200_000

_TAG_PREFIX = "tag:yaml.org,2002:"
_CONTAINER_TAGS = (None, "!", f"{_TAG_PREFIX}seq", f"{_TAG_PREFIX}map")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_NO_BREAK_SPACE = re.compile(r"(^ *-?|:)\xa0", re.MULTILINE)
_CORE_SCALARS: tuple[tuple[str, re.Pattern[str], Callable[[str], Any]], ...] = (
    ("null", re.compile("~|null|Null|NULL|"), lambda _: None),
    ("bool", re.compile("true|True|TRUE|false|False|FALSE"), lambda text: text[0] in "tT"),
    ("int", re.compile("[-+]?[0-9]+"), int),
    ("int", re.compile("0o[0-7]{1,1000}|0x[0-9a-fA-F]{1,1000}"), lambda text: int(text, 0)),
    ("float", re.compile(r"[-+]?(\.[0-9]+|[0-9]++(\.[0-9]*)?)([eE][-+]?[0-9]+)?"), finite_float),
    ("float", re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"), finite_float),
)
_MAY_BE_CORE = re.compile("|".join(pattern.pattern for _, pattern, _ in _CORE_SCALARS))


@dataclass(slots=True)
class _Node:
    value: Any
    offset: int
    entries: dict[str | int, tuple[int, "_Node"]] = field(default_factory=dict)
    """For each key or index, the offset of the key and the node of the value."""
    size: int = 1
    height: int = 0

    def adopt(self, step: str | int, key_offset: int, child: "_Node") -> None:
        self.entries[step] = key_offset, child
        self.size += child.size
        if child.height >= self.height:
            self.height = child.height + 1


def load_yaml(source: Source, is_lenient: Leniency) -> Document:
    """Parse one YAML document, or raise a located `InputError`. An empty one is `None`."""
    locator = Locator(source)
    if bad := _UNPRINTABLE.search(source.text):
        raise locator.error(bad.start(), f"invalid YAML: U+{ord(bad[0]):04X} is not allowed")
    try:
        root = _Builder(_events(source.text), locator, is_lenient).document()
    except yaml.MarkedYAMLError as error:
        offset = min(error.problem_mark.index, len(source.text)) if error.problem_mark else 0
        if error.problem == "exceeded maximum nesting depth":  # libyaml reads ahead of us.
            raise locator.error(offset, TOO_DEEP) from None
        hint = _syntax_hint(error, offset, locator)
        raise locator.error(offset, f"invalid YAML: {error.problem}", hint) from None

    def locate(path: Sequence[str | int], key: bool) -> Span:
        key_offset = root.offset
        node = root
        for step in path:
            if step not in node.entries:
                break
            key_offset, node = node.entries[step]
        return locator.span(key_offset if key else node.offset)

    return Document(root.value, locate)


def _events(text: str) -> Iterator[Any]:
    if not _SURROGATE_ESCAPE.search(text):
        yield from yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return
    # libyaml refuses the escapes that JSON has for an emoji, and PyYAML leaves the halves apart.
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.ScalarEvent):
            halves = event.value.encode("utf-16", "surrogatepass")
            event.value = halves.decode("utf-16", "surrogatepass")
        yield event


def _syntax_hint(error: yaml.MarkedYAMLError, offset: int, locator: Locator) -> str:
    text = locator.source.text
    if text[offset : offset + 1] == "\t":
        return "Indent with spaces, not tabs."
    if pasted := _NO_BREAK_SPACE.search(text, 0, offset + 2):
        return f"Line {locator.span(pasted.start()).line} has a no-break space. Use a plain one."
    if error.context and error.context_mark:
        return f"Found {error.context} on line {locator.span(error.context_mark.index).line}."
    return ""


class _Builder:
    def __init__(self, events: Iterator[Any], locator: Locator, is_lenient: Leniency) -> None:
        self._events = events
        self._is_lenient = is_lenient
        self._path: list[str | int] = []
        self._locator = locator
        self._anchors: dict[str, _Node | None] = {}
        self._aliased = 0

    def document(self) -> _Node:
        root = _Node(None, 0)
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), 0)
                if root.value is None:
                    root = node
                elif node.value is not None:
                    message = "a second YAML document starts here"
                    raise self._locator.error(node.offset, message, "Keep one in each file.")
        return root

    def _node(self, event: Any, depth: int) -> _Node:
        offset = event.start_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", offset, depth)
        anchor = event.anchor
        if anchor:
            self._anchors[anchor] = None
        if isinstance(event, yaml.ScalarEvent):
            node = _Node(self._scalar(event, offset), offset)
        elif depth >= MAX_DEPTH:
            raise self._locator.error(offset, TOO_DEEP)
        elif event.tag not in _CONTAINER_TAGS and not self._is_lenient(self._path):
            raise self._bad_tag(event.tag, offset)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = self._sequence(offset, depth + 1)
        else:
            node = self._mapping(offset, depth + 1)
        if anchor:
            self._anchors[anchor] = node
        return node

    def _child(self, step: str | int, event: Any, depth: int) -> _Node:
        self._path.append(step)
        node = self._node(event, depth)
        self._path.pop()
        return node

    def _may_repeat(self, key: str, mapping: _Node, again: _Node) -> bool:
        return is_same_json(mapping.value[key], again.value) or self._is_lenient([*self._path, key])

    def _alias(self, name: str, offset: int, depth: int) -> _Node:
        if name not in self._anchors:
            hint = "If this is text, put it in quotes."
            raise self._locator.error(offset, f"the alias *{name} has no anchor", hint)
        target = self._anchors[name]
        if target is None:
            raise self._locator.error(offset, f"the alias *{name} is inside its own anchor")
        self._aliased += target.size
        if self._aliased > MAX_ALIASED_VALUES:
            message = f"aliases expand to more than {MAX_ALIASED_VALUES:,} values"
            raise self._locator.error(offset, message)
        if depth + target.height > MAX_DEPTH:
            raise self._locator.error(offset, TOO_DEEP)
        return _Node(deepcopy(target.value), offset, target.entries, target.size, target.height)

    def _scalar(self, event: yaml.ScalarEvent, offset: int) -> Any:
        tag = event.tag
        text = event.value
        if tag is None and (event.style or not _MAY_BE_CORE.fullmatch(text)):
            return text
        if tag in ("!", f"{_TAG_PREFIX}str"):
            return text
        for name, pattern, convert in _CORE_SCALARS:
            if (tag is None or tag == _TAG_PREFIX + name) and pattern.fullmatch(text):
                try:
                    return convert(text)
                except ValueError:
                    if self._is_lenient(self._path):
                        return text
                    message = "JSON has no such number: it is too large, infinite or NaN"
                    hint = "If this is text, put it in quotes."
                    raise self._locator.error(offset, message, hint) from None
        if tag is not None and not self._is_lenient(self._path):
            raise self._bad_tag(tag, offset)
        return text

    def _bad_tag(self, tag: str, offset: int) -> Exception:
        message = f"the tag {tag.replace(_TAG_PREFIX, '!!')} gives no JSON value here"
        return self._locator.error(offset, message, "Remove it, or put the text in quotes.")

    def _sequence(self, offset: int, depth: int) -> _Node:
        node = _Node([], offset, height=1)
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            item = self._child(len(node.value), event, depth)
            node.adopt(len(node.value), item.offset, item)
            node.value.append(item.value)
        return node

    def _mapping(self, offset: int, depth: int) -> _Node:
        node = _Node({}, offset, height=1)
        merged: list[_Node] = []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key_offset = event.start_mark.index
            key = self._key(event, key_offset, depth)
            child = self._child(key, next(self._events), depth)
            if key == "<<" and isinstance(event, yaml.ScalarEvent) and not event.style:
                merged += self._merged_mappings(child)
            elif key in node.entries and not self._may_repeat(key, node, child):
                raise self._locator.duplicate(key, node.entries[key][0], key_offset)
            else:
                node.adopt(key, key_offset, child)
                node.value[key] = child.value
        for other in merged:
            for name, value in other.value.items():
                if name not in node.entries:
                    node.adopt(name, *other.entries[name])
                    node.value[name] = deepcopy(value)
        return node

    def _key(self, event: Any, offset: int, depth: int) -> str:
        """A key is its text, so `200:` and `null:` name properties as they do in JSON."""
        if isinstance(event, yaml.ScalarEvent):
            if event.anchor:
                self._node(event, depth)
            return event.value
        if not isinstance(key := self._node(event, depth).value, str):
            raise self._locator.error(offset, "a key must be text", "Put it in quotes.")
        return key

    def _merged_mappings(self, node: _Node) -> list[_Node]:
        is_list = isinstance(node.value, list)
        mappings = [child for _, child in node.entries.values()] if is_list else [node]
        for each in mappings:
            if not isinstance(each.value, dict):
                raise self._locator.error(each.offset, "only mappings can be merged with <<")
        return mappings
