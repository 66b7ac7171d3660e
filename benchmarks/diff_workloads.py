"""Pairs of sources of any size, each with one kind of change made throughout."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Workload(NamedTuple):
    old: str
    new: str
    findings: dict[str, int]
    """How often the diff must find each rule."""
    suffix: str = ".ts"


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _both(source: Callable[[str], str], findings: dict[str, int]) -> Workload:
    return Workload(source("Old"), source("New"), findings)


def renamed_fields(size: int) -> Workload:
    def source(age: str) -> str:
        return f"export interface A {{\n{_lines(f'field{age}{n}: string' for n in range(size))}}}"

    return _both(source, {"field-renamed": size})


def renamed_chain(size: int) -> Workload:
    def source(age: str) -> str:
        links = (f"export interface {age}{n} {{next: {age}{n + 1}}}" for n in range(size - 1))
        ends = f"export interface Root {{first: {age}0}}\nexport interface {age}{size - 1} {{}}"
        return _lines([*links, ends])

    return _both(source, {"type-renamed": size})


def renamed_methods(size: int) -> Workload:
    def source(age: str) -> str:
        params = _lines(f"export interface P{n} {{p{n}: string}}" for n in range(size))
        methods = _lines(f"call{age}{n}: {{params: P{n}; result: null}}" for n in range(size))
        return f"{params}export interface ClientMethods {{\n{methods}}}"

    return _both(source, {"method-renamed": size})


def renamed_unused_types(size: int) -> Workload:
    def source(age: str) -> str:
        return _lines(
            f"export interface {age}{n} {{id: string; p{n}: number}}" for n in range(size)
        )

    return _both(source, {"type-renamed": size})


def renamed_errors_and_constants(size: int) -> Workload:
    def source(age: str) -> str:
        errors = _lines(f"{age}{n} = -{n + 1}," for n in range(size))
        constants = _lines(f"export const {age.upper()}_{n} = {n}" for n in range(size))
        return f"export enum ErrorCodes {{\n{errors}}}\n{constants}"

    return _both(source, {"error-code-renamed": size, "constant-renamed": size})


def _union(member: str, numbers: Iterable[int]) -> str:
    listed = list(numbers)
    members = _lines(f"export interface M{n} {{{member.format(n)}}}" for n in listed)
    return f"{members}/** @exhaustive */ export type U = {' | '.join(f'M{n}' for n in listed)}"


def halved_tagged_union(size: int) -> Workload:
    old, new = (_union("kind: 'k{0}'", range(0, 2 * size, step)) for step in (1, 2))
    return Workload(old, new, {"union-member-removed": size})


def replaced_untagged_members(size: int) -> Workload:
    old, new = (_union("p{0}: string", range(start, start + 2 * size)) for start in (0, size))
    findings = {"union-member-removed": size, "closed-union-member-added": size}
    return Workload(old, new, findings)


def replaced_enum_values(size: int) -> Workload:
    def source(age: str) -> str:
        return "export type E = " + " | ".join(f"'{age}{n}'" for n in range(size))

    return _both(source, {"enum-value-removed": size, "enum-value-added": size})


def changed_patterns(size: int) -> Workload:
    def source(age: str) -> str:
        fields = _lines(f"f{n}: `{age}-${{string}}`[]" for n in range(size))
        return f"export interface A {{\n{fields}}}"

    return _both(source, {"constraint-changed": size})


def conditional_tags(size: int) -> Workload:
    """A tag chooses among `if`/`then` cases, and the field of each has another type."""

    def source(type_: str) -> str:
        cases = [
            {
                "if": {"properties": {"kind": {"const": f"k{n}"}}},
                "then": {"required": [f"p{n}"], "properties": {f"p{n}": {"type": type_}}},
            }
            for n in range(size)
        ]
        base = {"type": "object", "required": ["kind"], "properties": {"kind": {"type": "string"}}}
        return json.dumps({"title": "Event", **base, "allOf": cases}, indent=1)

    return Workload(source("string"), source("number"), {"type-changed": size}, ".json")


def moved_operations(size: int) -> Workload:
    """All of them answer with one type, which changes too."""

    def source(age: str, type_: str) -> str:
        answer = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/A"}}}}
        operation = {"parameters": [{"name": "q", "in": "query"}], "responses": {"200": answer}}
        paths = {
            f"/{age}/{n}": {"get": {"operationId": f"op{n}", **operation}} for n in range(size)
        }
        components = {"schemas": {"A": {"type": "object", "properties": {"a": {"type": type_}}}}}
        return json.dumps({"openapi": "3.1.0", "paths": paths, "components": components}, indent=1)

    findings = {"operation-moved": size, "type-changed": 1}
    return Workload(source("old", "string"), source("new", "number"), findings, ".json")


WORKLOADS: dict[str, Callable[[int], Workload]] = {
    "renamed fields": renamed_fields,
    "renamed links of a chain": renamed_chain,
    "renamed methods": renamed_methods,
    "renamed unused types": renamed_unused_types,
    "renamed errors and constants": renamed_errors_and_constants,
    "removed tagged members": halved_tagged_union,
    "replaced untagged members": replaced_untagged_members,
    "replaced enum values": replaced_enum_values,
    "changed patterns": changed_patterns,
    "changed `if`/`then` tags": conditional_tags,
    "moved operations": moved_operations,
}
