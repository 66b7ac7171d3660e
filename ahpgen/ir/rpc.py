"""JSON-RPC methods and their errors, and the actions that change a protocol's state."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum

from ahpgen.diagnostics import Span
from ahpgen.ir.declarations import Named
from ahpgen.ir.docs import NO_DOC, Doc
from ahpgen.ir.types import Type


class Peer(StrEnum):
    CLIENT = "client"
    HOST = "host"

    @property
    def other(self) -> Peer:
        return Peer.HOST if self is Peer.CLIENT else Peer.CLIENT


class Direction(StrEnum):
    """Who may send a method."""

    CLIENT_TO_HOST = "client to host"
    HOST_TO_CLIENT = "host to client"
    BOTH = "both"

    @classmethod
    def of(cls, senders: Collection[Peer]) -> Direction:
        if Peer.HOST not in senders:
            return cls.CLIENT_TO_HOST
        return cls.BOTH if Peer.CLIENT in senders else cls.HOST_TO_CLIENT

    @property
    def senders(self) -> tuple[Peer, ...]:
        if self is Direction.BOTH:
            return Peer.CLIENT, Peer.HOST
        return (Peer.CLIENT,) if self is Direction.CLIENT_TO_HOST else (Peer.HOST,)


@dataclass(frozen=True, slots=True)
class Throw:
    """One way in which a method fails."""

    error: str | None
    """The name of an `ErrorCode`, if the source names one."""
    when: str
    """The rest of what the source says."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Method:
    name: str
    params: Type | None
    result: Type | None
    """`None` for a notification, and `Primitive.NULL` for a command that answers null."""
    direction: Direction
    span: Span = field(compare=False)
    doc: Doc = NO_DOC
    params_required: bool = True
    positions: tuple[str, ...] = ()
    """The names of its params in order, if they may be sent as a list."""
    either_form: bool = False
    """Its params are a union of a struct and of the same values as a list."""
    tags: tuple[str, ...] = ()
    """The groups that the source lists it under."""
    read_only: bool = False
    """It changes nothing, so it is safe to send again."""
    deprecated: str | None = None
    throws: tuple[Throw, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class MethodMap(Named):
    methods: tuple[Method, ...]
    sender: Peer
    """Who sends all of them. A method's `direction` says whether the other peer may too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ErrorCode:
    name: str
    code: int
    enum: str | None = None
    """The `IntegerEnum` that holds it, if one does."""
    data: Type | None = None
    doc: Doc = NO_DOC
    span: Span = field(compare=False)


class Framing(StrEnum):
    """How messages are marked off in a stream of bytes."""

    CONTENT_LENGTH = "content-length"
    LINES = "lines"


@dataclass(frozen=True, slots=True, kw_only=True)
class Cancellation:
    """The notification that withdraws a request."""

    method: str
    key: str
    """The key of its params that holds the request's id."""
    code: int | None
    """The error that answers a withdrawn request. With `None`, that gets no answer."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Rpc:
    """How a connection carries the methods."""

    framing: Framing = Framing.LINES
    cancellation: Cancellation | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    tag: str
    structs: tuple[str, ...]
    """More than one when a second tag tells them apart."""
    client_dispatchable: bool
    since: str | None
