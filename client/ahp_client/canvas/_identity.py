"""How canvases are named, and what makes two of them the same one."""

import uuid
from typing import Final, NamedTuple, TypeAlias

import ahp_types as ahp

AnyIdentity: TypeAlias = ahp.CanvasIdentityKey | ahp.CanvasIdentity

LIVE: Final = (ahp.CanvasAvailabilityStatus.EMPTY, ahp.CanvasAvailabilityStatus.READY)
"""The statuses in which an endpoint is up."""


class TypeKey(NamedTuple):
    source_kind: str
    source_id: str
    canvas_type: str


class Key(NamedTuple):
    chat: str
    type: TypeKey
    instance_id: str


def new_resource() -> str:
    return f"ahp-canvas:/{uuid.uuid4()}"


def new_incarnation() -> str:
    """Random, so that a restarted host needs no record of the retired ones."""
    return str(uuid.uuid4())


def is_same_canvas(left: AnyIdentity, right: AnyIdentity) -> bool:
    """Unlike `==`, it ignores the incarnation, and the source's version and package name."""
    return key_of(left) == key_of(right)


def key_of(identity: AnyIdentity) -> Key:
    return Key(identity.chat, type_key_of(identity), identity.instance_id)


def type_key_of(typed: AnyIdentity | ahp.CanvasTypeDeclaration) -> TypeKey:
    source = typed.source
    if isinstance(source, ahp.CanvasExtensionSource):
        return TypeKey(source.kind, source.extension_id, typed.canvas_type)
    if isinstance(source, ahp.CanvasPackageSource):
        return TypeKey(source.kind, source.source_id, typed.canvas_type)
    # There is no telling which field of an unknown kind is its id, so all of them count.
    return TypeKey(str(source.raw_tag), ahp.dumps(sorted(source.raw.items())), typed.canvas_type)
