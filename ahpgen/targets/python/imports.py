"""Import statements and lists of names, in the orders that linters expect."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

_NUMBER = re.compile("0|[0-9]+")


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
