"""Where each name of the package lives, and the description of each type.

A model module is imported only when one of its names is used.
"""

import json
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias, get_origin

from . import _descriptions

Type: TypeAlias = Any
"""A type expression. `_descriptions` lists their forms."""
Description: TypeAlias = dict[str, Any]

PACKAGE = __name__.rpartition(".")[0]
TYPED_FORMATS: bool = _descriptions.TYPED_FORMATS

ALIASES_BY_ID: dict[int, str] = {}
"""The name of each loaded alias. Equal ones may differ on the wire, and a hash is slow."""


@cache
def _entries() -> dict[str, tuple[str, str, str]]:
    """The module, the kind and the unparsed description of each name."""
    entries = {}
    for module, text in _descriptions.MODULES.items():
        for line in text.strip().split("\n"):
            head, _, description = line.partition("\t")
            name, kind = head.split(" ")
            entries[name] = (module, kind, description)
    return entries


def kind_of(type_: Type) -> str | None:
    """Such as `struct` or `union`, if the type is a declared one."""
    if not isinstance(type_, str):
        return None
    if ":" in type_:
        return "alias"
    entry = _entries().get(type_)
    return entry[1] if entry else None


def names_of(*kinds: str) -> list[str]:
    return [name for name, (_, kind, _) in _entries().items() if kind in kinds]


@cache
def describe(name: str) -> Description:
    if ":" in name:
        primitive, _, format_ = name.partition(":")
        return {"type": ["checked", primitive, [{"format": format_}]]}
    shared = _by_first_word(_descriptions.SHARED)
    items = (shared.get(each, each) for each in _entries()[name][2].split("\t"))
    description: Description = json.loads(f"{{{','.join(items)}}}".replace("§", name))
    return description


@cache
def schema(name: str) -> Any:
    """A schema that a constraint refers to."""
    return json.loads(_by_first_word(_descriptions.SCHEMAS)[name])


@cache
def pattern(source: str) -> re.Pattern[str]:
    """An ECMA-262 pattern, as the generator translated it."""
    return re.compile(_pairs(_descriptions.PATTERNS)[source])


@cache
def _by_first_word(text: str) -> dict[str, str]:
    return dict(line.split(" ", 1) for line in text.strip().splitlines())


@cache
def _pairs(text: str) -> dict[str, str]:
    return dict(map(json.loads, text.strip().splitlines()))


def module_of(name: str) -> str:
    return f"{PACKAGE}.{_entries()[name][0]}"


@cache
def load(name: str) -> Any:
    """The class, alias or constant of this name."""
    return getattr(import_module(module_of(name)), name)


def declared_name(class_: type) -> str | None:
    """The name of a generated class, or of the one that a user's subclass extends."""
    for base in class_.__mro__:
        if base.__name__ in _entries() and base.__module__ == module_of(base.__name__):
            return base.__name__
    return None


def find(name: str) -> str:
    """The type that has this name in the source, or else in Python."""
    renamed = _pairs(_descriptions.SOURCE_NAMES)
    found = renamed.get(name, name)
    if found in _entries() and kind_of(found) not in ("value", "unknown"):
        return found
    from difflib import get_close_matches

    known = names_of("struct", "enum", "flags", "alias", "union")
    near = get_close_matches(name, [*renamed, *known], 1)
    hint = f"; did you mean {near[0]!r}?" if near else ""
    raise LookupError(f"{name!r} is not a type of this protocol{hint}")


def note_aliases(namespace: dict[str, Any]) -> None:
    """Called at the end of a model module. An alias of one class is just that class."""
    for name, value in [*namespace.items()]:
        if kind_of(name) in ("alias", "union") and get_origin(value):
            ALIASES_BY_ID.setdefault(id(value), name)


@cache
def resolve_annotations() -> None:
    """Load every model, and give each module the names that only type checkers import."""
    modules = [import_module(f"{PACKAGE}.{name}") for name in _descriptions.MODULES]
    shared = {name: load(name) for name in _exported(PACKAGE)}
    for module in modules:
        vars(module).update(shared)


def _is_exported(name: str, package: str) -> bool:
    if name not in _entries() or kind_of(name) == "inline":
        return False
    return module_of(name).startswith(f"{package}.")


def _exported(package: str) -> list[str]:
    return [name for name in _entries() if _is_exported(name, package)]


def lazy_exports(
    package: str, *loaded: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. `loaded` has the names that it imports itself."""
    namespace = vars(sys.modules[package])

    def get(name: str) -> Any:
        if name == "__all__":
            namespace[name] = sorted([*loaded, *_exported(package)])
        elif _is_exported(name, package):
            namespace[name] = load(name)
        elif package == PACKAGE and name in _descriptions.PUBLIC_MODULES:
            namespace[name] = import_module(f"{package}.{name}")
        else:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return namespace[name]

    def names() -> list[str]:
        return sorted({*namespace, *_exported(package)})

    return get, names
