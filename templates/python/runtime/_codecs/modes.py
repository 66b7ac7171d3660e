"""The ways to read a value."""

from enum import Enum


class Mode(Enum):
    TOLERANT = "tolerant"
    """Only the shape counts, and what is unknown is kept."""
    CONSTRAINED = "constrained"
    """Constraints apply, but unknown keys, tags and values pass, as a newer peer may send them."""
    STRICT = "strict"
    """Whatever the source refuses is refused."""
