"""What the client calls each tag and each operation."""

import re
from typing import NamedTuple

from ahpgen import ir
from ahpgen.backend.language import Naming
from ahpgen.backend.python.syntax import KEYWORDS, identifier, type_name
from ahpgen.backend.symbols import Symbols
from ahpgen.naming import WINDOWS_DEVICES, Scope, snake_case

# The last two are what the class's own body uses.
_CLIENT_ATTRIBUTES = "aclose close paginate with_options with_response cached_property overload"
_METHODS = Naming(
    lambda name: identifier(snake_case(name), "call_"), f"{KEYWORDS} builtins overload"
)
_TAGS = Naming(lambda tag: identifier(snake_case(tag), "tag_"), f"{KEYWORDS} {_CLIENT_ATTRIBUTES}")
_LONGEST_FILE_NAME = 50


class Call(NamedTuple):
    name: str
    operation: ir.Operation


class Group(NamedTuple):
    """The operations whose first tag is the same. Those with no tag are the client's own."""

    tag: str | None
    attribute: str
    module: str
    class_name: str
    async_class_name: str
    calls: list[Call]


def groups_of(names: Symbols) -> list[Group]:
    """Webhooks and callbacks are not among them: the client does not send those."""
    by_tag: dict[str | None, list[ir.Operation]] = {}
    for each in names.protocol.operations:
        if each.trigger is ir.Trigger.PATH:
            by_tag.setdefault(each.tags[0] if each.tags else None, []).append(each)
    tags = sorted(tag for tag in by_tag if tag is not None)
    attributes = _TAGS.each(tags)
    classes = Scope(names.types.values())
    files = Scope(WINDOWS_DEVICES, str.casefold)

    def group(tag: str | None, attribute: str, module: str, taken: list[str]) -> Group:
        operations = by_tag[tag]
        methods = _METHODS.each([_without_tag(each.name, tag) for each in operations], taken)
        class_name = classes.claim(f"{type_name(attribute or 'untagged')}Operations")
        async_name = classes.claim(f"Async{class_name}")
        calls = list(map(Call, methods, operations))
        return Group(tag, attribute, module, class_name, async_name, calls)

    groups = [
        group(tag, attribute, files.claim(_file_name(attribute), separator="_"), [])
        for tag, attribute in zip(tags, attributes, strict=True)
    ]
    if None in by_tag:
        groups.append(group(None, "", "_untagged", [*attributes, *_CLIENT_ATTRIBUTES.split()]))
    return groups


def _without_tag(name: str, tag: str | None) -> str:
    """`issues/get` under `issues` is `get`. Only `/`, `.` and `:` set a namespace apart."""
    for mark in re.finditer(r"[/.:]+(?=.)", name) if tag else ():
        if snake_case(name[: mark.start()]) == snake_case(tag or ""):
            return name[mark.end() :]
    return name


def _file_name(attribute: str) -> str:
    """ASCII only: file systems disagree on how other letters are stored."""
    name = attribute.encode("ascii", "ignore").decode().lstrip("_")[:_LONGEST_FILE_NAME]
    # A submodule is also an attribute of `http`, which has names of its own.
    is_usable = name.isidentifier() and name not in (*KEYWORDS.split(), *_MODULE_NAMES)
    return name if is_usable else f"tag_{name}".rstrip("_")


_MODULE_NAMES = ("annotations", "cached_property", "read_headers")
