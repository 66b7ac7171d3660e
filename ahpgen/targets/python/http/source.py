"""Calls of the runtime's classes, as source text. The formatter lays them out."""

from collections.abc import Iterable, Mapping


def construct(class_name: str, *arguments: str, **keywords: str | None) -> str:
    """A keyword whose text is empty or `None` is left to its default."""
    given = (f"{name}={text}" for name, text in keywords.items() if text)
    return f"_http.{class_name}({', '.join([*arguments, *given])})"


def list_of(items: Iterable[str]) -> str:
    """Empty if there are no items, so that `construct` leaves it out."""
    text = ", ".join(items)
    return f"[{text}]" if text else ""


def dict_of(entries: Mapping[str, str]) -> str:
    """The same for a dictionary."""
    text = ", ".join(f"{key}: {value}" for key, value in entries.items())
    return f"{{{text}}}" if text else ""


def if_true(flag: bool) -> str | None:
    return "True" if flag else None
