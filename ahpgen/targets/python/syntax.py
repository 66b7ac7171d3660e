"""Python source text: literals, docstrings, and the orders that linters expect."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from ahpgen.backend.comments import visible

LINE_LENGTH = 88

_NUMBER = re.compile("0|[0-9]+")


def literal(value: object) -> str:
    """JSON data as an expression, with tuples for arrays."""
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return tuple_of([literal(item) for item in value])
    return repr(value)


def tuple_of(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def docstring(text: str, indent: int = 0) -> str:
    """Any text as a docstring that it cannot end, for a line that is indented this far."""
    if not (text := text.expandtabs(4).strip()):
        return ""
    # Python cannot create a class whose docstring holds half of a surrogate pair.
    text = text.encode(errors="backslashreplace").decode()
    lines = text.replace("\\", "\\\\").split("\n")
    body = "\n".join([visible(line.rstrip(), lambda char: ascii(char)[1:-1]) for line in lines])
    if '"' in body:
        body = re.sub(r'"(?="")|^"', r'\\"', body)
    if body.endswith('"'):
        # Black would put a space after a closing quote, escaped or not.
        body = re.sub(r'^\\"$|"$', r"\\x22", body)
    # Formatters differ on where the quotes go after an overlong line, so settle that here.
    if len(lines) > 1 or indent + len(body) + 6 > LINE_LENGTH:
        body += "\n" if len(lines) > 1 or indent + len(body) + 3 <= LINE_LENGTH else ""
    if "\n" in body:
        body = re.sub(r"\n(?!\n)", "\n" + " " * indent, body)
    return f'"""{body}"""'


@cache
def natural_order(name: str) -> str:
    """A sort key that compares runs of digits by their value: by length first."""
    return _NUMBER.sub(lambda digits: f"0{chr(len(digits[0]))}{digits[0]}", name)


def sorted_names(names: Iterable[str]) -> list[str]:
    """In the order of an import: constants, then classes, then the rest."""
    return sorted(set(names), key=lambda n: (_category(n), natural_order(n.lower()), n))


def sorted_exports(names: Iterable[str]) -> list[str]:
    """In the order of `__all__`, where case counts."""
    return sorted(names, key=lambda name: (_category(name), natural_order(name)))


def _category(name: str) -> int:
    if len(name) > 1 and name.isupper():
        return 0
    return 1 if name[0].isupper() else 2


def import_lines(imports: Mapping[str, Iterable[str]]) -> list[str]:
    """One statement per module, the furthest first."""

    def order(module: str) -> tuple[int, str]:
        return len(module.lstrip(".")) - len(module), natural_order(module)

    named = {module: sorted_names(imports[module]) for module in sorted(imports, key=order)}
    return [f"from {module} import {', '.join(names)}" for module, names in named.items() if names]
