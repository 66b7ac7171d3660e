"""The decorators that make model and enum classes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast, dataclass_transform

from ._hooks import add_pydantic_hooks
from ._runtime import WireValue

Model = TypeVar("Model", bound=type)

# What `dataclass` adds to a class, and `fields` and `replace` then read.
_DEFERRED = ("__init__", "__dataclass_fields__", "__dataclass_params__")


@dataclass_transform(kw_only_default=True, eq_default=False)
def wire_model(keys: dict[str, str] | None = None, /) -> Callable[[Model], Model]:
    """Like `dataclass(slots=True, kw_only=True)`, with most of the work left until it is needed.

    `dataclass` compiles code for each class, and a program builds few of its models by hand.
    `keys` has the wire key of each attribute that is spelled otherwise.
    """

    def decorate(declared: Model) -> Model:
        return cast(Model, _with_slots(declared, keys or {}))

    return decorate


def wire_enum(declared: Model, /) -> Model:
    add_pydantic_hooks(declared)
    return declared


def _with_slots(declared: type, keys: dict[str, str]) -> type:
    body = dict(vars(declared))
    annotations = body.get("__annotations__", {})
    # A class lists its tags first, and they stay class attributes.
    names = [*annotations][len(body.get("_fixed_keys", ())) :]
    body["_defaults"] = {name: body.pop(name) for name in names if name in body}
    del body["__dict__"], body["__weakref__"]
    body["__slots__"] = {name: keys.get(name, name) for name in names}
    model = type(declared.__name__, declared.__bases__, body)
    for name in _DEFERRED:
        setattr(model, name, _Deferred(model, name))
    return model


class _Deferred:
    """Stands in for one of a model's dataclass attributes. Its first use replaces them all."""

    __slots__ = ("_model", "_name")

    def __init__(self, model: Any, name: str) -> None:
        self._model = model
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        model = self._model
        annotations = {"extra_fields": dict[str, Any] | None, **model.__annotations__}
        # Slots and defaults cannot share a class, so the defaults go on a twin.
        body = {
            "__module__": model.__module__,
            "__doc__": model.__doc__,
            "extra_fields": None,
        }
        twin = type(
            model.__name__,
            (WireValue,),
            {**body, **model._defaults, "__annotations__": annotations},
        )
        dataclass(twin, kw_only=True, eq=False, repr=False, match_args=False)
        for name in _DEFERRED:
            setattr(model, name, vars(twin)[name])
        made = vars(twin)[self._name]
        return made.__get__(instance, owner) if callable(made) else made
