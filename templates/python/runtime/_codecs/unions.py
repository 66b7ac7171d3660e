"""Builders of union decoders: by JSON type, by tag and by best fit."""

from collections.abc import Mapping
from contextvars import ContextVar
from enum import Enum
from functools import lru_cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from .._errors import DecodeError
from .._runtime import UNSET, UnknownVariant, WireModel, _layout
from . import values
from .registry import DECODERS, DECODERS_BY_ID
from .values import Codec

_PYTHON_TYPES: Mapping[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}

# What each best fit made of each value, kept while an outer one tries its candidates.
# Without it, nested untagged unions would take time exponential in their depth.
_outcomes: ContextVar[dict[Any, Any] | None] = ContextVar("outcomes", default=None)
# The key and the usual cases of each decoder that `by_tag` has built.
_switches: dict[Codec, tuple[str, dict[str, Codec]]] = {}


def by_json_type(decoders: Mapping[str, Codec]) -> Codec:
    by_class = {t: each for name, each in decoders.items() for t in _PYTHON_TYPES[name]}
    expected = " or ".join(map(values.with_article, decoders))

    def decode(data: Any) -> Any:
        decoder = by_class.get(type(data)) or decoders.get(values.json_type(data))
        if decoder is None:
            raise values.mismatch(expected, data)
        return decoder(data)

    return decode


def by_tag(
    key: str,
    *cases: tuple[Any, Codec],
    absent: Codec | None = None,
    otherwise: Codec | None = None,
    unknown: type[UnknownVariant] | None = None,
    unknown_tags: tuple[type, ...] = (),
) -> Codec:
    by_text = {tag: decoder for tag, decoder in cases if type(tag) is str}
    # Keyed with the type too, because Python holds `True` and `1` equal.
    by_typed_tag = {(type(tag) is bool, tag): decoder for tag, decoder in cases}

    def decode(data: Any) -> Any:
        try:
            decoder = by_text[data[key]] if type(data) is dict else decode_other
        except (KeyError, TypeError):
            decoder = decode_other
        return decoder(data)

    def decode_other(data: Any) -> Any:
        data = values.json_object(data)
        tag = values.raw_value(data.get(key))
        is_scalar = isinstance(tag, str | int | float)
        decoder = by_typed_tag.get((type(tag) is bool, tag)) if is_scalar else None
        if decoder is None and unknown is not None and type(tag) in unknown_tags:
            return unknown(data)
        decoder = decoder or (absent if tag is None else otherwise)
        if decoder is not None:
            return decoder(data)
        error = values.not_among((case[0] for case in cases), tag)
        got = error.got if key in data else "an object without this key"
        raise DecodeError(error.expected, got, key)

    _switches[decode] = key, by_text
    return decode


def tagged_array(value: Any, decode_union: Codec) -> Any:
    """`array` with the dispatch of `by_tag` written in, which saves a call for each item."""
    if type(value) is not list:
        return values.array(value, decode_union)
    key, by_text = _switches[decode_union]
    items: list[Any] = []
    try:
        for item in value:
            try:
                decoder = by_text[item[key]] if type(item) is dict else decode_union
            except (KeyError, TypeError):
                decoder = decode_union
            items.append(decoder(item))
    except DecodeError as error:
        error._steps.append(len(items))
        raise
    return items


def best_fit(*candidates: tuple[Codec, tuple[str, ...]]) -> Codec:
    """Choose among decoders, each given with the keys that it requires."""
    required = [(decoder, frozenset(keys)) for decoder, keys in candidates]

    def decode(data: Any) -> Any:
        keys = data.keys() if isinstance(data, Mapping) else frozenset()
        viable = [decoder for decoder, needed in required if needed <= keys]
        if not viable:
            # The nearest candidate words the error best.
            nearest, needed = max(required, key=lambda found: len(found[1] & keys))
            if isinstance(data, Mapping) and 2 * len(needed & keys) < len(needed):
                got = "an object that no member fits, as each lacks required keys"
                raise DecodeError("a member of the union", got)
            viable = [nearest]
        if len(viable) == 1:
            return viable[0](data)
        outcomes = _outcomes.get()
        if outcomes is None:
            token = _outcomes.set({})
            try:
                return decode(data)
            finally:
                _outcomes.reset(token)
        if (decode, id(data)) not in outcomes:
            # Holding the data keeps its id from being used again.
            outcomes[decode, id(data)] = _try_each(viable, data), data
        outcome = outcomes[decode, id(data)][0]
        if isinstance(outcome, DecodeError):
            raise DecodeError(outcome.expected, outcome.got, *outcome._steps)
        return outcome

    return decode


def by_keys(
    *outlines: tuple[Codec, tuple[str, ...], tuple[str, ...]],
    several: Codec,
    unknown: type[UnknownVariant],
) -> Codec:
    """Choose in an open union with no tag, by the members that an object resembles.

    Each decoder comes with the keys that must all be there, and those of which one may be missing.
    """
    sets = [
        (decoder, frozenset(keys), frozenset(most)) for decoder, keys, most in outlines
    ]

    def decode(data: Any) -> Any:
        has = values.json_object(data).keys()
        alike = [
            each for each, keys, most in sets if keys <= has and len(most - has) <= 1
        ]
        if not alike:
            return unknown(values.json_object(data))
        return (alike[0] if len(alike) == 1 else several)(data)

    return decode


def _try_each(decoders: list[Codec], data: Any) -> Any:
    """The result that understood the most, or else the error that got the furthest."""
    results = []
    errors = []
    for decoder in decoders:
        try:
            results.append(decoder(data))
        except DecodeError as error:
            errors.append(error)
    if not results:
        return max(errors, key=lambda error: len(error._steps))
    return results[0] if len(results) == 1 else max(results, key=_understood)


def _understood(result: Any) -> int:
    """Count the declared keys and known enum values in a result, at any depth."""
    score = 0
    pending = [result]
    while pending:
        value = pending.pop()
        if isinstance(value, WireModel):
            fields = [getattr(value, name) for name in _layout(value).attributes]
            present = [
                each for each in fields if each is not None and each is not UNSET
            ]
            score += len(present) + len(value._fixed_keys)
            pending += present
            pending += (value.extra_fields or {}).values()
        elif isinstance(value, Enum):
            score += 1
        elif isinstance(value, list | tuple):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
    return score


def compose(type_: Any) -> Codec:
    """The decoder of any type, also one that has none registered, as `list[Model]`."""
    if registered := DECODERS_BY_ID.get(id(type_)) or DECODERS.get(type_):
        return registered
    return _build(type_, get_args(type_))


# The arguments are part of the key because `A | B` equals `B | A`, yet order breaks ties.
@lru_cache(maxsize=256)
def _build(type_: Any, arguments: tuple[Any, ...]) -> Codec:
    origin = get_origin(type_)
    if origin is list or (origin is tuple and arguments[-1:] == (...,)):
        item = compose(arguments[0])
        return lambda data: origin(values.array(data, item))
    if origin is dict:
        item = compose(arguments[1])
        return lambda data: values.mapping(data, item)
    if origin is tuple:
        items = tuple(map(compose, arguments))
        return lambda data: values.positional(data, items, len(items))
    if origin is Literal and len(arguments) == 1:
        return lambda data: values.exactly(data, arguments[0])
    if origin in (Union, UnionType):
        return _compose_union(arguments)
    from difflib import get_close_matches

    names = [key for key in DECODERS if isinstance(key, str)]
    near = get_close_matches(type_, names, 1) if isinstance(type_, str) else []
    hint = f"; did you mean {near[0]!r}?" if near else ""
    raise LookupError(f"{type_!r} is not a type of this protocol{hint}")


def _compose_union(in_order: tuple[Any, ...]) -> Codec:
    """Python dissolves a union inside another, so find the declared ones again."""
    members = set(in_order)
    decoders = []
    declared = [key for key in DECODERS if get_origin(key) in (Union, UnionType)]
    for union in sorted(declared, key=lambda key: -len(get_args(key))):
        if members.issuperset(get_args(union)):
            members.difference_update(get_args(union))
            decoders.append(DECODERS[union])
    decoders += [compose(member) for member in in_order if member in members]
    return best_fit(*((decoder, ()) for decoder in decoders))
