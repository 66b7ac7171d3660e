"""Lists what a program can name in `ahp_types` and `ahp_client`.

`python.txt` is this module's output at the first release. It is frozen: add nothing, drop nothing.
"""

import dataclasses
import enum
import importlib
import inspect

MODULES = (
    "ahp_types",
    "ahp_types.calls",
    "ahp_client",
    "ahp_client.canvas",
    "ahp_client.mcp",
    "ahp_client.reducers",
    "ahp_client.testing",
    "ahp_client.transports",
)


def surface():
    """For each name its members, and for each `name()` its parameters in order."""
    found, seen = {}, set()
    for module in map(importlib.import_module, MODULES):
        for name in sorted(_exported(module)):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if (id(value), name) in seen:
                found[path] = []
                continue
            seen.add((id(value), name))
            found |= _describe(path, value)
    return found


def _exported(module):
    if hasattr(module, "__all__"):
        return module.__all__
    own = (n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__)
    return [name for name in own if not name.startswith("_")]


def _describe(path, value):
    if inspect.isfunction(value):
        return {f"{path}()": _parameters(value)}
    if isinstance(value, enum.EnumType):
        return {path: [f"{name}={each.value}" for name, each in value.__members__.items()]}
    if not inspect.isclass(value) or not value.__module__.startswith("ahp_"):
        return {path: []}
    bases = [base for base in value.__mro__ if base.__module__.startswith("ahp_")]
    names = {name for base in bases for name in vars(base) if not name.startswith("_")}
    if dataclasses.is_dataclass(value):
        names |= {field.name for field in dataclasses.fields(value)}
    found = {}
    if inspect.isfunction(value.__init__):
        found[f"{path}()"] = _parameters(value.__init__)
    for name in sorted(names):
        if inspect.isfunction(method := getattr(value, name, None)):
            found[f"{path}.{name}()"] = _parameters(method)
    # A model's fields are its parameters, so they are not listed twice.
    if "WireModel" in (base.__name__ for base in bases):
        names -= {each.rstrip("?") for each in found[f"{path}()"]}
    if others := [name for name in sorted(names) if f"{path}.{name}()" not in found]:
        found[path] = others
    return found or {path: []}


def _parameters(function):
    """An optional one ends in `?`, and those after `*` go by keyword."""
    words = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        is_optional = each.default is not each.empty or each.kind.name.startswith("VAR_")
        if each.name != "self":
            words.append(each.name + "?" * is_optional)
    return words


if __name__ == "__main__":
    for path, words in surface().items():
        print(path, *words)
