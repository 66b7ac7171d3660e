"""What every model shares: base classes, the unset marker and the decoding error."""

import enum
import json
import sys
from dataclasses import dataclass, fields
from functools import cache
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any, ClassVar, Final, Literal, NamedTuple

_MASK = "***"
# Keys whose values are masked even where no model declares them.
_SENSITIVE_KEYS: tuple[str, ...] = ()


class Unset(enum.Enum):
    """The type of `UNSET`."""

    UNSET = "UNSET"

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET
"""A key that is left out, in a field where `None` means null."""


class DecodeError(ValueError):
    """A value does not fit the type that it is read as."""

    def __init__(self, expected: str, got: str, *steps: str | int) -> None:
        super().__init__(expected, got)
        self.expected = expected
        self.got = got
        # Innermost first: each container adds its own step as the error passes it.
        self._steps = list(steps)

    @property
    def path(self) -> str:
        """Where the value is, such as `$.turns[0].id`."""
        return "$" + "".join(map(_path_step, reversed(self._steps)))

    def __str__(self) -> str:
        return f"{self.path}: expected {self.expected}, got {self.got}"


def _path_step(step: str | int) -> str:
    if isinstance(step, str) and step.isidentifier():
        return f".{step}"
    return f"[{json.dumps(step, default=str)}]"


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


@dataclass(init=False, eq=False, repr=False, match_args=False, kw_only=True)
class WireModel(AsWire):
    """A JSON object. A subclass's `__slots__` maps each attribute to its wire key."""

    __slots__ = ("extra_fields",)
    _fixed_keys: ClassVar[tuple[str, ...]] = ()
    _secrets: ClassVar[tuple[str, ...]] = ()

    if TYPE_CHECKING:
        extra_fields: dict[str, Any] | None = None
        """Undeclared keys, and optional ones that came as null. All are written back."""
    else:
        # A slot cannot have a default.
        extra_fields: dict[str, Any] | None

    def __init__(self, *, extra_fields: dict[str, Any] | None = None) -> None:
        self.extra_fields = extra_fields

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WireModel) or type(other) is not type(self):
            return NotImplemented
        for name in _layout(self).attributes:
            mine, theirs = getattr(self, name), getattr(other, name)
            if mine is not theirs and mine != theirs:
                return False
        return _written_extras(self) == _written_extras(other)

    @recursive_repr()
    def __repr__(self) -> str:
        optional = _layout(self).defaults
        shown: dict[str, object] = {}
        for name in _layout(self).attributes:
            value = getattr(self, name)
            if name not in optional or value is not optional[name]:
                shown[name] = _MASK if name in self._secrets else _masked(value)
        if extras := _written_extras(self):
            shown["extra_fields"] = _masked(extras)
        arguments = ", ".join(f"{name}={value!r}" for name, value in shown.items())
        return f"{type(self).__name__}({arguments})"


@dataclass(repr=False, match_args=False, slots=True)
class UnknownVariant(AsWire):
    """A member of a union that these models do not know."""

    _tag_key: ClassVar[str | None]

    raw: dict[str, Any]
    """The whole object, as it came."""

    @property
    def raw_tag(self) -> Any:
        """The value of the tag, or `None` in a union that has none."""
        return self.raw.get(self._tag_key) if self._tag_key is not None else None

    def __repr__(self) -> str:
        return f"{type(self).__name__}(raw={_masked(self.raw)!r})"


class WireMethod(NamedTuple):
    """A JSON-RPC method. `params` and `result` are types that `decode` takes."""

    name: str
    params: Any
    result: Any = None
    is_notification: bool = False
    is_read_only: bool = False
    """It changes nothing, so it is safe to send twice."""


class _Layout(NamedTuple):
    attributes: tuple[str, ...]
    by_key: dict[str, str]
    """The attribute that holds each wire key."""
    defaults: dict[str, Any]


def _layout(model: WireModel) -> _Layout:
    model_class: Any = type(model)
    return _class_layout(model_class)


@cache
def _class_layout(model: Any) -> _Layout:
    by_key: dict[str, str] = {}
    defaults: dict[str, Any] = {}
    for base in model.__mro__:
        if isinstance(slots := vars(base).get("__slots__"), dict):
            by_key = {key: name for name, key in slots.items()}
            defaults = base.__init__.__kwdefaults__ or {}
    names = tuple(each.name for each in fields(model) if each.name != "extra_fields")
    return _Layout(names, by_key, defaults)


def _written_extras(model: WireModel) -> dict[str, Any]:
    """The extra fields, less any null that a field has since replaced."""
    if not model.extra_fields:
        return {}
    by_key = _layout(model).by_key
    return {
        key: value
        for key, value in model.extra_fields.items()
        if key not in by_key or getattr(model, by_key[key]) is None
    }


def _masked(value: Any) -> Any:
    """A copy of raw JSON that is fit for a log."""
    if type(value) is list:
        return [_masked(item) for item in value]
    if type(value) is dict:
        return {
            k: _MASK if k in _SENSITIVE_KEYS else _masked(v) for k, v in value.items()
        }
    return value


def _link(package: str, modules: tuple[str, ...]) -> None:
    """Let `typing.get_type_hints` resolve the names that only type checkers import.

    Also give the enums the hooks for pydantic, which a base class would make slower to define.
    """
    exported = vars(sys.modules[package])
    shared = {name: exported[name] for name in exported["__all__"]}
    for module in modules:
        vars(sys.modules[f"{package}.{module}"]).update(shared)
    for each in shared.values():
        if isinstance(each, enum.EnumType) and each is not Unset:
            for hook in (
                "__get_pydantic_core_schema__",
                "__get_pydantic_json_schema__",
            ):
                setattr(each, hook, vars(AsWire)[hook])
