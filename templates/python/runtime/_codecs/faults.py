"""Finds every fault of a value that a decoder has refused. It builds no models."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from .._catalog import Type, describe, load
from .._errors import DecodeError, missing_keys, moved
from .._runtime import _class_layout
from . import containers, values
from .compiling import late
from .decoders import TOLERANT, Decoders
from .modes import Mode
from .shapes import fields_of
from .struct_decoder import StructDecoder
from .values import Codec

MOST_FAULTS = 100


class _Collector(Decoders):
    def _struct(self, name: str) -> Codec:
        required = describe(name).get("required", {})
        fields = {key: late(self.of, type_) for key, type_ in fields_of(name).items()}
        _, attributes, absent = _class_layout(load(name))
        read_extras = StructDecoder(name, self.mode, self.of).extras_reader()

        def faults(data: dict[str, Any]) -> Iterator[DecodeError]:
            for key, value in data.items():
                is_absent = (
                    value is None and absent.get(attributes.get(key, ""), 0) is None
                )
                if key in fields and not is_absent:
                    yield from _faults(fields[key], value, key)
                else:
                    yield from _faults(read_extras, {key: value})
            yield from (missing_keys(key) for key in required if key not in data)

        return lambda data: _raise_all(faults(values.json_object(data)))

    def _array(self, decode_item: Codec) -> Codec:
        def faults(data: Any) -> Iterator[DecodeError]:
            for index, item in enumerate(containers.array(values.anything)(data)):
                yield from _faults(decode_item, item, index)

        return lambda data: _raise_all(faults(data))

    def _mapping(self, decode_item: Codec, keyed: containers.KeyedCodecs) -> Codec:
        decode = containers.mapping(decode_item, keyed)

        def faults(data: Any) -> Iterator[DecodeError]:
            for key, item in values.json_object(data).items():
                yield from _faults(decode, {key: item})

        return lambda data: _raise_all(faults(data))

    def _checked(self, decoder: Codec, checks: list[Codec]) -> Codec:
        every = (decoder, *checks)
        return lambda data: _raise_all(
            it for each in every for it in _faults(each, data)
        )


def _faults(decoder: Codec, value: Any, *steps: str | int) -> list[DecodeError]:
    try:
        decoder(value)
    except DecodeError as error:
        parts = [moved(part, *error._steps, *steps) for part in error._parts]
        return parts or [moved(error, *steps)]
    return []


def _raise_all(faults: Iterable[DecodeError]) -> None:
    if parts := list(islice(faults, MOST_FAULTS)):
        error = DecodeError("a valid value", "one with faults")
        error._parts = parts
        raise error


_COLLECTORS = {mode: _Collector(mode, TOLERANT) for mode in Mode}


def all_faults(type_: Type, data: Any, mode: Mode) -> list[DecodeError]:
    """A constraint may repeat what the shape says, so each wording counts once."""
    found = _faults(_COLLECTORS[mode].of(type_), data)
    return list({str(each): each for each in found}.values())
