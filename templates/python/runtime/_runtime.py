"""What every model shares: base classes and the unset marker."""

import enum
from dataclasses import dataclass, field, fields, replace
from functools import cache
from reprlib import recursive_repr
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Final,
    Literal,
    NamedTuple,
    NoReturn,
    Self,
)

from ._catalog import resolve_annotations
from ._secrets import MASK, is_secret_name, masked


class Unset(enum.Enum):
    """The type of `UNSET`."""

    UNSET = "UNSET"

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET
"""A key that is left out, in a field where `None` means null."""


class _AsDictGuard:
    """`dataclasses.asdict` copies the value of each field, and this one refuses."""

    def __deepcopy__(self, memo: object) -> NoReturn:
        raise TypeError(
            "a model's attributes are not its JSON: call `encode` on it, or declare the"
            " response type of the route that returns it"
        )


class _ResolvesAnnotations:
    """`typing.get_type_hints` first asks a class for `__no_type_check__`.

    That is the time to load the classes that annotations name, which a module does not import.
    """

    def __get__(self, instance: object, owner: type) -> bool:
        resolve_annotations()
        return False


@dataclass(init=False, eq=False, repr=False, match_args=False)
class WireValue:
    """The base of models and unknown variants.

    FastAPI takes only a dataclass as a request body. But where a route declares no response type,
    it writes a dataclass with `asdict`, which has no tag, and Python's names for the wire's keys.
    """

    __slots__ = ()

    if not TYPE_CHECKING:
        NOT_FOR_ASDICT: object = field(default=_AsDictGuard(), init=False, repr=False)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not cls.__module__.startswith(f"{__package__}."):
            # `@dataclass` leaves these alone once a class has them. Its own would show secrets.
            for name in ("__eq__", "__repr__"):
                setattr(cls, name, getattr(cls, name))

    def __replace__(self, /, **changes: Any) -> Self:
        return replace(self, **changes)


@dataclass(init=False, eq=False, repr=False, match_args=False, kw_only=True)
class WireModel(WireValue):
    """A JSON object. A subclass's `__slots__` maps each attribute to its wire key."""

    __slots__ = ("extra_fields",)
    __no_type_check__ = _ResolvesAnnotations()
    _defaults: ClassVar[dict[str, Any]] = {}
    _absent: ClassVar[tuple[tuple[str, Any], ...]] = ()
    """What stands for a missing key in each optional field that has another default."""
    _fixed_keys: ClassVar[tuple[str, ...]] = ()
    _secrets: ClassVar[tuple[str, ...]] = ()
    _only_keys: ClassVar[tuple[str, ...] | None] = None
    """If the source closes the object, the patterns of the other keys that it allows."""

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
        shown: dict[str, object] = {}
        attributes, _, absent = _layout(self)
        for name in attributes:
            value = getattr(self, name)
            if name in absent and value is absent[name]:
                continue
            is_own_secret = name in _own_fields(type(self)) and is_secret_name(name)
            is_secret = is_own_secret or name in self._secrets
            shown[name] = MASK if is_secret else masked(value)
        if extras := _written_extras(self):
            shown["extra_fields"] = masked(extras)
        arguments = ", ".join(f"{name}={value!r}" for name, value in shown.items())
        return f"{type(self).__name__}({arguments})"


@dataclass(repr=False, match_args=False)
class UnknownVariant(WireValue):
    """A member of a union that these models do not know."""

    __slots__ = ("raw",)
    _tag_key: ClassVar[str | None]

    raw: dict[str, Any]
    """The whole object, as it came."""

    @property
    def raw_tag(self) -> Any:
        """The value of the tag, or `None` in a union that has none."""
        return self.raw.get(self._tag_key) if self._tag_key is not None else None

    def __repr__(self) -> str:
        return f"{type(self).__name__}(raw={masked(self.raw)!r})"


class Verbatim(UnknownVariant):
    """An object that is written in a union's place even if the union would refuse it.

    A server that echoes a malformed message needs that, and so does a test.
    """

    __slots__ = ()
    _tag_key = None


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
    absent: dict[str, Any]
    """What stands for a missing key in each optional attribute: `None` or `UNSET`."""


def _layout(model: WireModel) -> _Layout:
    model_class: Any = type(model)
    return _class_layout(model_class)


@cache
def _class_layout(model: Any) -> _Layout:
    by_key: dict[str, str] = {}
    for base in model.__mro__:
        if isinstance(slots := vars(base).get("__slots__"), dict):
            by_key = {key: name for name, key in slots.items()}
    by_key |= {name: name for name in _own_fields(model)}
    defaults = model._defaults.items()
    absent = {name: each for name, each in defaults if each is None or each is UNSET}
    return _Layout(tuple(by_key.values()), by_key, absent | dict(model._absent))


def _own_fields(model: Any) -> tuple[str, ...]:
    """The fields that a user's subclass adds, less those that `_` keeps off the wire."""
    return _class_own_fields(model)


@cache
def _class_own_fields(model: Any) -> tuple[str, ...]:
    if isinstance(vars(model).get("__slots__"), dict):
        return ()  # It is a generated class, and `fields` would have to compile it.
    inherited = {each.name for each in fields(WireModel)}
    for base in model.__mro__:
        if isinstance(slots := vars(base).get("__slots__"), dict):
            inherited.update(slots)
    names = (each.name for each in fields(model))
    return tuple(name for name in names if name not in inherited and name[0] != "_")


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
