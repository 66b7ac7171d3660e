"""What pydantic looks for. The package imports pydantic only when one of these is called."""

from typing import Any

from ._runtime import WireValue

_PYDANTIC_HOOKS = ("__get_pydantic_core_schema__", "__get_pydantic_json_schema__")


class AsWire:
    """In `Annotated[T, AsWire]`, it has pydantic leave all of `T` to this package's codecs.

    Every model and enum has these hooks too.
    """

    __slots__ = ()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from ._pydantic import class_schema, whole_schema

        if issubclass(cls, AsWire):
            return whole_schema(source, strict=cls is not Tolerant)
        return class_schema(source)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Any:
        from ._pydantic_schema import wire_shape

        return handler(wire_shape(schema))


class Tolerant(AsWire):
    """`Annotated[T, Tolerant]` has pydantic read `T` as `loads` does, which suits a relay.

    No constraint is applied, and unknown keys, tags and enum values pass in both directions.
    """

    __slots__ = ()


class _Serializer:
    """pydantic asks a value for this where a type says `Any`. Else it writes the attributes."""

    def __get__(self, instance: object, model: Any) -> Any:
        if instance is None:
            raise AttributeError("__pydantic_serializer__")
        from ._pydantic import serializer

        return serializer(model)


def add_pydantic_hooks(class_: Any) -> None:
    for hook in _PYDANTIC_HOOKS:
        setattr(class_, hook, vars(AsWire)[hook])


_base: Any = WireValue
_base.__pydantic_serializer__ = _Serializer()
add_pydantic_hooks(_base)
