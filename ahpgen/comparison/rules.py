"""Every rule. An id never changes, and `docs/diff-rules.md` is printed from this list."""

from dataclasses import dataclass
from enum import Enum, StrEnum


class Impact(StrEnum):
    """Worst first."""

    WIRE = "wire"
    CODE = "code"
    COMPATIBLE = "compatible"

    @property
    def rank(self) -> int:
        return list(Impact).index(self)


class Hurts(Enum):
    """Which end of a value must not be old."""

    NOBODY = ""
    READERS = "old readers"
    SENDERS = "old senders"
    BOTH = "both"


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    impact: Impact
    hurts: Hurts
    purpose: str

    @property
    def section(self) -> str:
        """The changelog section, which is the id's last word where that names one."""
        word = self.id.rpartition("-")[2]
        return word if word in ("added", "removed", "deprecated") else "changed"


RULES: dict[str, Rule] = {}
GATE_RULES: dict[str, Rule] = {}


def _wire(id: str, hurts: Hurts, purpose: str) -> Rule:
    return RULES.setdefault(id, Rule(id, Impact.WIRE, hurts, purpose))


def _code(id: str, purpose: str) -> Rule:
    return RULES.setdefault(id, Rule(id, Impact.CODE, Hurts.NOBODY, purpose))


def _safe(id: str, purpose: str) -> Rule:
    return RULES.setdefault(id, Rule(id, Impact.COMPATIBLE, Hurts.NOBODY, purpose))


def _gate(id: str, purpose: str) -> Rule:
    return GATE_RULES.setdefault(id, Rule(id, Impact.WIRE, Hurts.NOBODY, purpose))


_READERS = Hurts.READERS
_SENDERS = Hurts.SENDERS
_BOTH = Hurts.BOTH

# Fields
REQUIRED_FIELD_ADDED = _wire("required-field-added", _SENDERS, "A new field must be present.")
REQUIRED_FIELD_REMOVED = _wire(
    "required-field-removed", _READERS, "A required field is gone. In a request, that breaks both."
)
REQUEST_FIELD_REMOVED = _wire(
    "request-field-removed", _SENDERS, "An optional field of a request is gone, and so is ignored."
)
OPTIONAL_FIELD_REMOVED = _code(
    "optional-field-removed", "An optional field that no request carries is gone."
)
OPTIONAL_FIELD_ADDED = _safe("optional-field-added", "A new field may be absent.")
CLOSED_OBJECT_FIELD_ADDED = _wire(
    "closed-object-field-added", _READERS, "An object that refused unknown keys has a new field."
)
CLOSED_OBJECT_FIELD_REMOVED = _wire(
    "closed-object-field-removed", _SENDERS, "An object that refuses unknown keys has lost a field."
)
FIELD_FORBIDDEN = _wire("field-forbidden", _SENDERS, "A key that was unknown may not be sent.")
FIELD_RENAMED = _wire("field-renamed", _BOTH, "A field has another key.")
FIELD_MADE_REQUIRED = _wire("field-made-required", _SENDERS, "A field can no longer be absent.")
FIELD_MADE_OPTIONAL = _wire("field-made-optional", _READERS, "A field can now be absent.")
FIELD_MADE_READ_ONLY = _wire(
    "field-made-read-only", _SENDERS, "A request's field is now `readOnly`."
)
FIELD_MADE_WRITE_ONLY = _wire(
    "field-made-write-only", _READERS, "A response's field is now `writeOnly`."
)
FIELD_ACCESS_CHANGED = _safe(
    "field-access-changed", "`readOnly` or `writeOnly` came or went, and no message loses by it."
)
REQUEST_DEFAULT_CHANGED = _wire(
    "request-default-changed",
    _SENDERS,
    "A request that leaves a field out now asks for another value.",
)
DEFAULT_CHANGED = _safe(
    "default-changed", "A default is new or gone, or changed where no request relies on it."
)

# Values
TYPE_CHANGED = _wire("type-changed", _BOTH, "Each side refuses values of the other.")
TYPE_WIDENED = _wire("type-widened", _READERS, "A type takes values that it used to refuse.")
TYPE_NARROWED = _wire("type-narrowed", _SENDERS, "A type refuses values that it used to take.")
TYPE_RESTATED = _code("type-restated", "Another type takes the same values.")
ORDER_CHANGED = _wire(
    "order-changed", _BOTH, "Placeholders, positional params or labelled items changed places."
)
NULL_ALLOWED = _wire("null-allowed", _READERS, "A value can now be null.")
NULL_REFUSED = _wire("null-refused", _SENDERS, "A value can no longer be null.")
NULL_MEANING_CHANGED = _code(
    "null-meaning-changed", "In an optional field, null starts or stops differing from absence."
)

# Constraints
BOUND_TIGHTENED = _wire("bound-tightened", _SENDERS, "A limit such as `@maximum` allows less.")
BOUND_LOOSENED = _wire("bound-loosened", _READERS, "A limit such as `@maximum` allows more.")
CONSTRAINT_TIGHTENED = _wire(
    "constraint-tightened", _SENDERS, "A constraint such as `pattern` is new, or allows less."
)
CONSTRAINT_LOOSENED = _wire(
    "constraint-loosened", _READERS, "A constraint is gone, or allows more."
)
CONSTRAINT_CHANGED = _wire(
    "constraint-changed", _BOTH, "A possible break: a constraint changed in an unknown direction."
)
OBJECT_CLOSED = _wire("object-closed", _SENDERS, "An object now refuses unknown keys.")
OBJECT_OPENED = _safe("object-opened", "An object now takes unknown keys.")

# Enums and bitsets
ENUM_VALUE_ADDED = _safe("enum-value-added", "An open enum or a bitset has a new value.")
CLOSED_ENUM_VALUE_ADDED = _wire(
    "closed-enum-value-added", _READERS, "An enum has a new value that the old one refuses."
)
ENUM_VALUE_REMOVED = _wire("enum-value-removed", _SENDERS, "A value or a flag is gone.")
ENUM_VALUE_CHANGED = _wire("enum-value-changed", _BOTH, "A member has another value.")
ENUM_MEMBER_RENAMED = _code("enum-member-renamed", "A value has another name in code.")
ENUM_CLOSED = _wire("enum-closed", _SENDERS, "An enum now refuses unknown values.")
ENUM_OPENED = _safe("enum-opened", "An enum now keeps unknown values.")

# Unions
UNION_MEMBER_ADDED = _safe("union-member-added", "A union has a new member that old readers keep.")
CLOSED_UNION_MEMBER_ADDED = _wire(
    "closed-union-member-added", _READERS, "A union has a new member that old readers refuse."
)
UNION_MEMBER_REMOVED = _wire("union-member-removed", _SENDERS, "A member of a union is gone.")
TAG_REMAPPED = _wire("tag-remapped", _BOTH, "A discriminator chooses a member by other values.")
UNION_CLOSED = _wire("union-closed", _SENDERS, "A union now refuses unknown variants.")
UNION_OPENED = _safe("union-opened", "A union now keeps unknown variants.")

# Actions
ACTION_ADDED = _safe("action-added", "There is a new action, and old readers keep it.")
ACTION_REMOVED = _wire("action-removed", _SENDERS, "An action is gone.")
ACTION_MADE_DISPATCHABLE = _safe("action-made-dispatchable", "Clients may now send an action.")
ACTION_MADE_HOST_ONLY = _wire(
    "action-made-host-only", _SENDERS, "Clients may no longer send an action."
)

# Methods and errors
METHOD_ADDED = _safe("method-added", "There is a new request or notification.")
METHOD_REMOVED = _wire("method-removed", _SENDERS, "A peer may no longer send a method.")
METHOD_RENAMED = _wire("method-renamed", _BOTH, "A method has another name.")
METHOD_KIND_CHANGED = _wire(
    "method-kind-changed", _BOTH, "A request became a notification, or the reverse."
)
CONNECTION_CHANGED = _wire(
    "connection-changed", _BOTH, "Messages are framed, or requests cancelled, in another way."
)
OPERATION_ADDED = _safe("operation-added", "There is a new HTTP operation or AsyncAPI channel.")
OPERATION_REMOVED = _wire("operation-removed", _SENDERS, "An HTTP operation is gone.")
OPERATION_MOVED = _wire("operation-moved", _BOTH, "An operation has another method or path.")
OPERATION_RENAMED = _code("operation-renamed", "An operation has another `operationId`.")
PARAMETER_RENAMED = _code(
    "parameter-renamed", "A path's placeholder, or a positional param, has another name."
)
SERIALIZATION_CHANGED = _wire(
    "serialization-changed", _BOTH, "A parameter, header or form field is spelled another way."
)
SERVER_REMOVED = _wire("server-removed", _SENDERS, "An operation is no longer served at a URL.")
SERVER_ADDED = _safe("server-added", "An operation is served at one more URL.")
SECURITY_TIGHTENED = _wire(
    "security-tightened", _SENDERS, "Credentials or scopes that were enough no longer are."
)
SECURITY_LOOSENED = _safe(
    "security-loosened", "The credentials changed, and the old ones are still enough."
)
SECURITY_SCHEME_CHANGED = _wire(
    "security-scheme-changed", _SENDERS, "A credential is sent or obtained in another way."
)
SECURITY_SCHEME_EXTENDED = _safe("security-scheme-extended", "A scheme has a new flow or scope.")
SECURITY_SCHEME_RENAMED = _code("security-scheme-renamed", "A scheme has another name.")
RESPONSE_ADDED = _safe("response-added", "An operation lists a new status.")
RESPONSE_REMOVED = _code("response-removed", "An operation no longer lists a status of failure.")
SUCCESS_RESPONSE_REMOVED = _wire(
    "success-response-removed", _SENDERS, "An operation no longer answers with a 2xx status."
)
MEDIA_TYPE_ADDED = _safe("media-type-added", "A body may have a new media type.")
MEDIA_TYPE_REMOVED = _wire("media-type-removed", _SENDERS, "A body lost a media type.")
METHOD_MADE_READ_ONLY = _safe("method-made-read-only", "A method is now `@readonly`.")
METHOD_NO_LONGER_READ_ONLY = _wire(
    "method-no-longer-read-only", _SENDERS, "A method that old senders repeat may now have effects."
)
ERROR_CODE_ADDED = _safe("error-code-added", "There is a new error code.")
ERROR_CODE_REMOVED = _wire("error-code-removed", _SENDERS, "An error code is gone.")
ERROR_CODE_CHANGED = _wire("error-code-changed", _BOTH, "An error has another number.")
ERROR_CODE_RENAMED = _code("error-code-renamed", "An error code has another name in code.")
ERROR_DATA_ADDED = _safe("error-data-added", "An error now declares its data.")
ERROR_DATA_REMOVED = _wire("error-data-removed", _READERS, "An error no longer has data.")

# Declarations
TYPE_ADDED = _safe("type-added", "There is a new type that nothing else uses.")
TYPE_REMOVED = _code("type-removed", "A type is gone, and no other finding accounts for it.")
TYPE_RENAMED = _code("type-renamed", "A type has another name.")
DEPRECATED = _safe("deprecated", "A type, field or method is now `@deprecated`.")
DEPRECATION_WITHDRAWN = _safe("deprecation-withdrawn", "Something is no longer `@deprecated`.")
CONSTANT_ADDED = _safe("constant-added", "There is a new constant.")
CONSTANT_EXTENDED = _safe("constant-extended", "A constant list or table only gained entries.")
CONSTANT_CHANGED = _code("constant-changed", "A constant has another value.")
CONSTANT_RENAMED = _code("constant-renamed", "A constant has another name.")
CONSTANT_REMOVED = _code("constant-removed", "A constant is gone.")

# What no model holds
NOT_COMPARED = _wire(
    "not-compared", _BOTH, "A possible break: something changed that the diff cannot judge."
)
EXTENSION_CHANGED = _safe("extension-changed", "An `x-` extension of another tool changed.")

# Generated code
GENERATED_NAME_REMOVED = _code(
    "generated-name-removed", "A name is gone from a target, and no other finding accounts for it."
)
GENERATED_NAME_MOVED = _code("generated-name-moved", "A name is in another module of a target.")
GENERATED_NAME_REUSED = _code("generated-name-reused", "A name now stands for something else.")

# The version gate
VERSION_NOT_BUMPED = _gate(
    "version-not-bumped",
    "A wire break needs a new major version, a minor before 1.0, or a later date.",
)
VERSION_DECREASED = _gate("version-decreased", "The version cannot go down.")
VERSION_INVALID = _gate(
    "version-invalid", "Both sides need a version: `MAJOR.MINOR.PATCH`, or a date."
)
ACTION_SINCE_MISSING = _gate("action-since-missing", "A new action needs its `@since` version.")
ACTION_SINCE_WRONG = _gate(
    "action-since-wrong", "That version lies after the old one, and not after the new one."
)
