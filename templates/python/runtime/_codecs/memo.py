"""Remembers what a choice made of each value, while an outer choice tries its candidates.

Without it, nested unions would take time exponential in their depth.
"""

from contextvars import ContextVar
from typing import Any

from .._errors import DecodeError, moved
from .values import Codec

_outcomes: ContextVar[dict[Any, Any] | None] = ContextVar("outcomes", default=None)


def remembered(codec: Codec) -> Codec:
    def call(data: Any) -> Any:
        outcomes = _outcomes.get()
        if outcomes is None:
            token = _outcomes.set({})
            try:
                return codec(data)
            finally:
                _outcomes.reset(token)
        if (codec, id(data)) not in outcomes:
            try:
                outcome = codec(data)
            except DecodeError as error:
                outcome = error
            # Holding the data keeps its id from being used again.
            outcomes[codec, id(data)] = outcome, data
        outcome, _ = outcomes[codec, id(data)]
        if isinstance(outcome, DecodeError):
            raise moved(outcome)
        return outcome

    return call
