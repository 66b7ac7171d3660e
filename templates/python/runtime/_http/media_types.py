"""Comparing media types."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from .description import Content


def essence(media_type: str) -> str:
    """Without parameters such as `charset`, and in lower case."""
    return media_type.partition(";")[0].strip().lower()


def is_json(media_type: str) -> bool:
    return essence(media_type).endswith(("/json", "+json"))


def is_json_sequence(media_type: str) -> bool:
    return essence(media_type).endswith(("jsonl", "ndjson", "jsonlines", "json-seq"))


def is_text(media_type: str) -> bool:
    name = essence(media_type)
    return name.startswith("text/") or name.endswith(("/xml", "+xml", "/yaml"))


def is_range(media_type: str) -> bool:
    return "*" in essence(media_type)


def best_match(contents: Sequence[Content], media_type: str) -> Content | None:
    """The content of this very type, or else that of the narrowest range that has it."""
    matching = [
        each
        for each in contents
        if fnmatchcase(essence(media_type), essence(each.media_type))
    ]
    return min(matching, key=lambda each: each.media_type.count("*"), default=None)


def record_separator(media_type: str) -> bytes:
    """What parts the values of a sequence: RFC 7464's mark, or a line break."""
    return b"\x1e" if essence(media_type).endswith("json-seq") else b"\n"
