"""What pydantic and `typing` look for, added once all models are defined."""

import enum
import sys
from typing import Any

from ._runtime import Unset, WireValue

_PYDANTIC_HOOKS = ("__get_pydantic_core_schema__", "__get_pydantic_json_schema__")


class AsWire:
    """In `Annotated[T, AsWire]`, it has pydantic leave all of `T` to this package's codecs.

    Every model and enum has these hooks too.
    """

    __slots__ = ()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from ._pydantic import core_schema

        return core_schema(source, whole=cls is AsWire)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Any:
        from ._pydantic_schema import wire_shape

        return handler(wire_shape(schema))


class _Serializer:
    """pydantic asks a value for this where a type says `Any`. Else it writes the attributes."""

    def __get__(self, instance: object, model: Any) -> Any:
        if instance is None:
            raise AttributeError("__pydantic_serializer__")
        from ._pydantic import serializer

        return serializer(model)


def _link(package: str, modules: tuple[str, ...]) -> None:
    exported = vars(sys.modules[package])
    shared = {name: exported[name] for name in exported["__all__"]}
    for module in modules:
        # So that `typing.get_type_hints` finds the names that only type checkers import.
        vars(sys.modules[f"{package}.{module}"]).update(shared)
    base: Any = WireValue
    base.__pydantic_serializer__ = _Serializer()
    enums = [each for each in shared.values() if isinstance(each, enum.EnumType)]
    for hooked in {base, *enums} - {Unset}:
        for hook in _PYDANTIC_HOOKS:
            setattr(hooked, hook, vars(AsWire)[hook])
