"""Enums that a source spells as constants: an object or namespace beside a type of its name."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ahpgen.draft import AnyOf, Definition, Draft, Enumeration, Exact, Link, Value
from ahpgen.ir import NO_DOC, Doc, Primitive

_ERROR_CODES = re.compile(r"error_?codes?$", re.IGNORECASE)

_Place = tuple[Path, tuple[str, ...]]


def holds_error_codes(name: str, doc: Doc) -> bool:
    return doc.has("errorCodes") or bool(_ERROR_CODES.search(name))


def fold_constants_into_enums(draft: Draft) -> Draft:
    groups: dict[_Place, list[Value]] = defaultdict(list)
    for value in draft.values:
        groups[_place(value) if isinstance(value.value, dict) else _parent(value)].append(value)

    definitions = []
    folded: set[int] = set()
    for definition in draft.definitions:
        values = groups.get(_place(definition), [])
        enum = _named_by_constants(definition, values)
        definitions.append(enum or definition)
        folded.update(map(id, values if enum else ()))

    for value in draft.values:
        if id(value) not in folded and (enum := _error_code_enum(value)):
            definitions = [enum, *(_as_alias(definition, enum) for definition in definitions)]
            folded.add(id(value))
    values = [value for value in draft.values if id(value) not in folded]
    return replace(draft, definitions=definitions, values=values)


def _place(named: Definition | Value) -> _Place:
    return named.path, (*named.namespace, named.name)


def _parent(value: Value) -> _Place:
    return value.path, value.namespace


def _members(values: list[Value]) -> list[Exact]:
    """The constants as enum members, or nothing unless all are strings or all are integers."""
    members = []
    for value in values:
        is_object = isinstance(value.value, dict)
        entries = value.value if isinstance(value.value, dict) else {value.name: value.value}
        docs = dict(value.key_docs) if is_object else {value.name: value.doc}
        for name, entry in entries.items():
            if not isinstance(entry, str | int):
                return []
            members.append(Exact(entry, name=name, doc=docs.get(name, NO_DOC)))
    return members if {type(member.value) for member in members} in ({str}, {int}) else []


def _named_by_constants(definition: Definition, values: list[Value]) -> Definition | None:
    members = _members(values)
    if not members:
        return None
    shape = definition.shape
    takes_any_string = shape is Primitive.STRING and isinstance(members[0].value, str)
    if not takes_any_string and not (isinstance(shape, AnyOf) and {*shape.members} == {*members}):
        return None
    doc = definition.doc if definition.doc != NO_DOC else values[0].doc
    return replace(definition, shape=Enumeration(tuple(members)), doc=doc)


def _error_code_enum(value: Value) -> Definition | None:
    if not isinstance(value.value, dict) or not holds_error_codes(value.name, value.doc):
        return None
    members = _members([value])
    if not members or isinstance(members[0].value, str):
        return None
    return Definition(
        key=f"error codes {_place(value)}",
        name=value.name,
        shape=Enumeration(tuple(members)),
        path=value.path,
        span=value.span,
        doc=value.doc,
        namespace=value.namespace,
    )


def _as_alias(definition: Definition, enum: Definition) -> Definition:
    """Point the union of an object's values at the enum, rather than declare its twin."""
    assert isinstance(enum.shape, Enumeration)
    shape = definition.shape
    is_twin = (
        isinstance(shape, AnyOf)
        and {*shape.members} == {*enum.shape.members}
        and not definition.doc.has("exhaustive")
    )
    return replace(definition, shape=Link(enum.key)) if is_twin else definition
