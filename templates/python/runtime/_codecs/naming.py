"""Registers each decoder under its type, and under the names that `decode` knows it by."""

from collections.abc import Callable
from enum import Enum

from .._runtime import WireModel
from .registry import DECODERS, DECODERS_BY_ID, C

_source_names: set[str] = set()


def decodes(*keys: object) -> Callable[[C], C]:
    """A class's own name need not be listed. It yields to a source's name for another type."""

    def register(decoder: C) -> C:
        for key in keys:
            if not isinstance(key, str):
                # The key is a global of a model module, so its id is never used again.
                first = DECODERS_BY_ID[id(key)] = DECODERS.setdefault(key, decoder)
                if isinstance(key, type) and issubclass(key, (WireModel, Enum)):
                    DECODERS.setdefault(key.__name__, first)
            elif key not in _source_names:
                _source_names.add(key)
                DECODERS[key] = decoder
        return decoder

    return register
