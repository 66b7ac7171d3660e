"""Reads and writes a value of any type expression. The package's other modules build on this."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, get_args

from ._catalog import ALIASES_BY_ID, Type, declared_name, describe, load
from ._codecs import containers, encoders, raw, writers
from ._codecs.annotations import expression_of
from ._codecs.decoders import DECODERS
from ._codecs.modes import Mode
from ._codecs.values import Codec
from ._errors import DecodeError, EncodeError
from ._runtime import UnknownVariant, WireValue

__all__ = [
    "Mode",
    "decode_as",
    "decoder_of",
    "encode_as",
    "encoded",
    "faults_in",
    "model_class",
    "parse_json",
    "strictly_by_own_type",
    "too_deep",
    "write_json",
]


def decode_as(type_: Any, data: Any, mode: Mode = Mode.TOLERANT) -> Any:
    """`type_` is the text of a type expression, or a class or an alias."""
    decoder = decoder_of(type_, mode)
    try:
        return decoder(data)
    except RecursionError:
        raise too_deep() from None


def encode_as(type_: Any, value: Any, mode: Mode = Mode.TOLERANT) -> Any:
    """JSON data that `decode_as` takes in the same mode."""
    data = encoded(_encoder(*_cache_key(type_)), value)
    if mode is not Mode.TOLERANT:
        encoded(decoder_of(type_, mode), data)
    return data


def faults_in(type_: Any, data: Any, mode: Mode = Mode.TOLERANT) -> list[DecodeError]:
    """Every fault, up to a hundred, where `decode_as` raises the first."""
    from ._codecs.faults import all_faults

    try:
        decode_as(type_, data, mode)
    except DecodeError as first:
        try:
            return all_faults(_expression(type_), data, mode) or [first]
        except RecursionError:
            return [first]
    return []


def parse_json(text: str | bytes | bytearray) -> Any:
    """Like `json.loads`, but no number is rounded."""
    try:
        return raw.parse(text)
    except RecursionError:
        raise too_deep() from None


def write_json(value: Any) -> str:
    """Compact ASCII text for JSON data, a model, or a container of either."""
    try:
        text: str = (writers.BY_CLASS.get(type(value)) or writers.write_any)(value)
    except writers.FAILURES:
        pass
    else:
        return text
    return str(encoded(_checked_text, value))


def model_class(name: str) -> Any:
    return load(name)


def encoded(encode: Callable[[Any], Any], value: Any) -> Any:
    """Call one of the package's encoders, for the errors that its users expect."""
    try:
        return encode(value)
    except DecodeError as error:
        raise EncodeError(error) from None
    except RecursionError:
        got = "a value that is too deep or holds itself"
        raise EncodeError(DecodeError("less nesting", got)) from None


def too_deep() -> DecodeError:
    return DecodeError("less nesting", "a value too deep for Python's recursion limit")


def strictly_by_own_type(value: Any) -> Any:
    """Encode a value, and hold each model in it to what the source allows."""
    if isinstance(value, list | tuple):
        return containers.array(strictly_by_own_type)(value)
    if isinstance(value, Mapping):
        return containers.mapping(strictly_by_own_type)(raw.with_text_keys(value))
    data = encoders.by_own_type(value)
    if isinstance(value, WireValue) and (name := declared_name(type(value))):
        is_unknown = isinstance(value, UnknownVariant)
        DECODERS[Mode.STRICT].of(describe(name)["union"] if is_unknown else name)(data)
    return data


def _checked_text(value: Any) -> str:
    data = encoders.by_own_type(value)
    try:
        return raw.text_of(data)
    except ValueError:
        got = "an integer of more digits than Python converts"
        raise DecodeError("an ExactNumber", got) from None


def _expression(type_: Any) -> Type:
    if not isinstance(type_, str):
        return expression_of(type_)
    return json.loads(type_) if type_.startswith("[") else type_


def decoder_of(type_: Any, mode: Mode) -> Codec:
    return _decoder(*_cache_key(type_), mode)


def _cache_key(type_: Any) -> tuple[Any, tuple[Any, ...]]:
    """An alias equals what it is spelled as, and `A | B` equals `B | A`, yet they may differ."""
    if name := ALIASES_BY_ID.get(id(type_)):
        return name, ()
    return type_, () if isinstance(type_, str) else get_args(type_)


@lru_cache(maxsize=4096)
def _decoder(type_: Any, arguments: tuple[Any, ...], mode: Mode) -> Codec:
    return DECODERS[mode].of(_expression(type_))


@lru_cache(maxsize=4096)
def _encoder(type_: Any, arguments: tuple[Any, ...]) -> Codec:
    return encoders.encoder(_expression(type_))
