"""Holds `types/` to the names, shapes and tables of upstream's AHP 0.9.0, plus canvases.

What later versions added is taken out first.
"""

import json
from dataclasses import replace

import pytest

from ahpgen import ir
from tests.protocol import canvas_additions, later_additions

# Upstream's schema has one type for all numbers; the tables say which are fractional.
PRIMITIVES = {ir.Primitive.INTEGER: "number", ir.Primitive.NOMINAL_INTEGER: "number"}


@pytest.fixture(scope="module")
def protocol(protocol):
    return later_additions.without_later_additions(protocol)


@pytest.fixture(scope="module")
def definitions(shared):
    found = json.loads((shared / "ahp-0.9.0/wire.schema.json").read_bytes())["definitions"]
    # Upstream declares `Partial<SessionSummary>`. The tool that made this schema lost the types of
    # the inherited fields there, so they are taken from its own `SessionSummary`.
    changes = found["SessionSummaryChangedParams"]["properties"]["changes"]["properties"]
    for name in [name for name, schema in changes.items() if schema == {}]:
        changes[name] = found["SessionSummary"]["properties"][name]
    # Upstream's notification takes any `id`, so a request with a bad one would go unanswered.
    found["JsonRpcNotification"]["properties"]["id"] = {"not": {}}
    return canvas_additions.with_canvas_definitions(found)


@pytest.fixture(scope="module")
def tables(shared):
    upstream = json.loads((shared / "ahp-0.9.0/tables.json").read_bytes())
    return canvas_additions.with_canvas_tables(upstream)


# Both sides are reduced to a shape: the set of a type's alternatives, each spelt as text. A type
# that upstream names stays a name, except a union within a union, whose nesting does not matter.


def spell(shape):
    return " | ".join(sorted(shape))


def spell_field(name, required, shape):
    return f"{name}{'' if required else '?'}: {spell(shape)}"


def object_shape(fields, extra):
    # Unknown keys are always kept, so `Record<string, never>` is as open as any other object.
    parts = sorted(fields) + ([] if extra <= {"any", "never"} else [f"*: {spell(extra)}"])
    return {"{" + "; ".join(parts) + "}"}


def their_fields(schema, definitions):
    return {
        spell_field(name, name in schema.get("required", ()), their_shape(value, definitions))
        for name, value in schema.get("properties", {}).items()
    }


def their_shape(schema, definitions, in_union=False):
    match schema:
        case {"$ref": pointer}:
            name = pointer.rpartition("/")[2]
            if in_union and "anyOf" in definitions[name]:
                return their_shape(definitions[name], definitions)
            return {name}
        case {"anyOf": members}:
            return set().union(*(their_shape(each, definitions, True) for each in members))
        case {"const": value}:
            return {json.dumps(value)}
        case {"enum": values}:
            return set(map(json.dumps, values))
        case {"type": "array", "items": item}:
            return {f"[{spell(their_shape(item, definitions))}]"}
        case {"type": "object"}:
            extra = their_shape(schema.get("additionalProperties", {}), definitions)
            return object_shape(their_fields(schema, definitions), extra)
        case {"type": str(name)}:
            return {name}
        case {"type": list(names)}:
            return set(names)
        case {"not": {}}:
            return {"never"}
    assert schema == {}
    return {"any"}


def our_fields(struct, protocol, named):
    return {
        spell_field(f.name, f.required, our_shape(f.type, protocol, named)) for f in struct.fields
    }


def our_shape(node, protocol, named, in_union=False):
    def shape(inner, in_union=False):
        return our_shape(inner, protocol, named, in_union)

    match node:
        case ir.Ref(name):
            found = protocol.types[name]
            spliced = in_union and isinstance(found, ir.Union)
            return {name} if name in named and not spliced else shape(found, in_union)
        case ir.Struct():
            return object_shape(our_fields(node, protocol, named), shape(node.extra))
        case ir.Union():
            return set().union(*(shape(member, in_union=True) for member in node.members))
        case ir.Alias():
            return shape(node.type, in_union)
        case ir.StringEnum() | ir.IntegerEnum() | ir.Bitset():
            return {json.dumps(member.value) for member in node.members}
        case ir.EnumSubset(values=values):
            return set(map(json.dumps, values))
        case ir.Literal(value):
            return {json.dumps(value)}
        case ir.ArrayOf(item):
            return {f"[{spell(shape(item))}]"}
        case ir.MapOf(value):
            return object_shape((), shape(value))
        case ir.Nullable(inner):
            return shape(inner, in_union=True) | {"null"}
        case ir.Primitive.OBJECT:
            return object_shape((), {"any"})
    return {PRIMITIVES.get(node, node.value)}


def all_fields(protocol):
    for found in protocol.types.values():
        if isinstance(found, ir.Struct):
            yield from ((f"{found.name}.{field.name}", field) for field in found.fields)


def type_name(type_):
    return "null" if type_ is ir.Primitive.NULL else type_.name


def test_every_type_is_in_the_folder_of_its_channel(protocol, tables, definitions):
    theirs = {name: channel for channel, names in tables["types"].items() for name in names}
    assert theirs.keys() == definitions.keys()
    assert {n: t.module for n, t in protocol.types.items() if n in theirs} == theirs


def test_every_object_has_the_same_fields(protocol, definitions):
    theirs, ours = set(), set()
    for name, schema in definitions.items():
        if "properties" in schema:
            struct = protocol.types[name]
            theirs |= {f"{name}.{field}" for field in their_fields(schema, definitions)}
            ours |= {f"{name}.{field}" for field in our_fields(struct, protocol, definitions)}
    assert "ChatDeltaAction.content: string" in theirs
    assert ours == theirs


def test_every_type_has_the_same_shape(protocol, definitions):
    theirs = {name: their_shape(schema, definitions) for name, schema in definitions.items()}
    ours = {name: our_shape(protocol.types[name], protocol, definitions) for name in definitions}
    assert ours == theirs


def test_enums_have_the_same_members_and_openness(protocol, tables, definitions):
    ours = {
        name: {
            "open": isinstance(found, ir.Bitset) or found.open,
            "members": {member.name: member.value for member in found.members},
        }
        for name, found in protocol.types.items()
        if name in definitions and isinstance(found, ir.Enum)
    }
    assert ours == tables["enums"]


def test_actions_have_the_same_senders_and_versions(protocol, tables):
    ours = {
        action.tag: {
            "interfaces": list(action.structs),
            "clientDispatchable": action.client_dispatchable,
            "introducedIn": action.since,
        }
        for action in protocol.actions
    }
    assert ours == tables["actions"]


def test_method_maps_are_the_same(protocol, tables):
    def signature(method):
        parts = {"params": method.params, "result": method.result}
        return {key: type_name(type_) for key, type_ in parts.items() if type_ is not None}

    ours = {
        table.name: {method.name: signature(method) for method in table.methods}
        for table in protocol.method_maps
    }
    assert ours == tables["methods"]


def test_error_codes_and_their_data_are_the_same(protocol, tables):
    codes = {name: code for group in tables["errorCodes"].values() for name, code in group.items()}
    assert {error.name: error.code for error in protocol.error_codes} == codes
    data = {error.name: type_name(error.data) for error in protocol.error_codes if error.data}
    assert data == tables["errorData"]


def test_the_same_fields_are_fractional(protocol, tables):
    ours = {name for name, field in all_fields(protocol) if field.type is ir.Primitive.NUMBER}
    assert ours == set(tables["fractionalFields"])


def test_the_same_fields_have_bounds(protocol, tables):
    limits = {name: replace(f.constraints, format=None) for name, f in all_fields(protocol)}
    ours = {name: each for name, each in limits.items() if each}
    del ours["AutomationAfterRunsCondition.max"]  # In a type that came with 1.0.0.
    assert ours == {name: ir.Constraints(**limits) for name, limits in tables["bounds"].items()}


def test_the_canvas_folder_has_nothing_more(protocol, tables):
    ours = {n for n, t in protocol.types.items() if t.module == "canvas" and not t.synthetic}
    assert ours == {*tables["types"]["canvas"], "CanvasAction"}
    limits = {each.name: each.value for each in protocol.constants if "CANVAS" in each.name}
    assert limits == canvas_additions.CONSTANTS


def test_every_declaration_has_a_doc_comment(protocol):
    declared = [found for found in protocol.types.values() if not found.synthetic]
    methods = [method for table in protocol.method_maps for method in table.methods]
    documented = [*declared, *protocol.constants, *protocol.method_maps, *methods]
    assert [each.name for each in (*documented, *protocol.error_codes) if not each.doc.text] == []
