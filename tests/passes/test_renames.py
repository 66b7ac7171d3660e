"""The names that ahpgen makes up, and `rename`."""

import pytest

import ahpgen
from ahpgen.diagnostics import InputError
from ahpgen.naming import snake_case
from tests.passes.loading import Loaded


def renamed_parts(loaded, name):
    found = loaded.protocol.types[name]
    parts = getattr(found, "fields", None) or found.members
    return {each.name: each.rename for each in parts if each.rename}


def record(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def test_names_that_read_well_stay(tmp_path):
    source = """
    export namespace Net { export type Shape = { kind: "a"; at: { x: 1 }[] } | { kind: "b" } }
    interface Page<T> { items: T[] }
    export type Pages = { a: Page<number>; b: Partial<Pages> };
    """
    assert set(Loaded(tmp_path, source).names) == {
        *("NetShape", "NetShapeA", "NetShapeAAtItem", "NetShapeB"),
        *("Pages", "PageOfNumber", "PartialPages"),
    }


def test_a_bundlers_chunks_leave_no_trace(tmp_path):
    files = {
        "index.d.ts": """
            import { a as Part$1 } from "./sdk-CJdXl9vi.js";
            type Part = Part$1;
            export { Part };
            export { b as Message } from "./sdk-CJdXl9vi.js";
            export interface Role { mine: true }
        """,
        "sdk-CJdXl9vi.d.ts": """
            interface Part { content: { text: string }; role: Role }
            interface Message$1 { parts: Part[] }
            interface Role { theirs: true }
            export { Part as a, Message$1 as b };
        """,
    }
    loaded = Loaded(tmp_path, files)
    assert set(loaded.names) == {"Part", "PartContent", "Message", "Role", "SdkRole"}
    assert loaded.fields("Message") == {"parts": "Part[]"}
    assert loaded.protocol.find("SdkCJdXl9viPart") is None


def test_a_type_from_another_package_is_qualified_by_little_of_its_path(tmp_path):
    files = {
        "main.ts": """
            import * as a from "@acme/sdk/dist/esm/types"; import * as b from "kit";
            export interface Tool { a: a.Tool; b: b.Tool }
        """,
        "node_modules/@acme/sdk/dist/esm/types.d.ts": "export interface Tool { a: 1 }",
        "node_modules/kit/index.d.ts": "export interface Tool { b: 1 }",
    }
    assert Loaded(tmp_path, files).fields("Tool") == {"a": "AcmeTool", "b": "KitTool"}


def test_addresses_and_titles_become_names(tmp_path):
    base = "http://example.com/"
    places = ["definitions/3.0.0/server", "kafka/0.4.0/server", "kafka/0.5.0/server", "mqtt/server"]
    definitions = {
        f"{base}{place}.json": record(kind={"const": place}, tls=record()) for place in places
    }
    title = "JSON schema for Relay 2.1 config (https://example.com/)"
    schema = {"title": title, **record(), "definitions": definitions}
    loaded = Loaded(tmp_path, {"a.json": schema})
    servers = ["Server", "KafkaV040Server", "KafkaV050Server", "MqttServer"]
    assert set(loaded.names) == {"RelayConfig", *servers, *(f"{each}Tls" for each in servers)}
    assert loaded.protocol.find(f"{base}mqtt/server.json").name == "MqttServer"


def test_identical_inline_types_in_one_place_are_one(tmp_path):
    item = "{ label: string; style: { bold: boolean } }"
    source = f"""
    export type Ask = {{ options: [{item}] | [{item}, {item}] }};
    export type Line = {{ from: {item}; to: {item}; pair: [{item}, {{ other: 1 }}] }};
    """
    names = Loaded(tmp_path, source).names
    assert [each for each in names if each.startswith("Ask")] == [
        *("AskOptionsItemStyle", "AskOptionsItem", "AskOptions", "Ask")
    ]
    assert {"LineFrom", "LineTo", "LinePairAt0", "LinePairAt1"} < set(names)


def test_inline_types_that_differ_at_any_depth_stay_apart(tmp_path):
    source = "export type A = { x: [{ a: { b: 1 } }] | [{ a: { b: 2 } }, { a: { b: 2 } }] }"
    types = Loaded(tmp_path, source).protocol.types
    inner = [each for name, each in types.items() if name.endswith("A") and name != "A"]
    assert [each.find("b").type.value for each in inner] == [1, 2]


def test_a_helpers_instance_is_its_subject_or_is_named_for_its_place(tmp_path):
    source = """
    type _Loose<T> = { [K in keyof T]: T[K] };
    type _Nulls<T> = { [K in keyof T]: T[K] | null };
    export type Id = string;
    export interface Embed { id: Id }
    export interface Post { same: _Loose<Embed>; others: _Nulls<Embed>[] }
    """
    loaded = Loaded(tmp_path, source)
    assert loaded.fields("Post") == {"same": "Embed", "others": "PostOthersItem[]"}
    assert len(loaded.names) == 4


def test_a_long_name_loses_its_middle_and_no_other_name_moves_for_it(tmp_path):
    deep = "{ containerMetadata: { distributionManifest: { compressedLayers: { size: 1 } } } }"
    source = f"export type RegistryPackagePublished = {deep};"
    before = Loaded(tmp_path, source).names
    assert before[0] == "RegistryPackagePublishedDistributionManifestCompressedLayers"
    after = Loaded(tmp_path, f"export type RegistryPackageAdded = {deep}; {source}").names
    assert set(before) < set(after)
    assert max(map(len, after)) <= 60


def test_symbols_are_spelled_out_where_they_matter(tmp_path):
    source = """
    export interface Votes { "+1": number; "-1": number; $ref: string; "a-b": 1 }
    export type Language = "c" | "c++" | "c#";
    """
    loaded = Loaded(tmp_path, source)
    assert renamed_parts(loaded, "Votes") == {"+1": "plus_one", "-1": "minus_one"}
    assert renamed_parts(loaded, "Language") == {"c++": "c_plus_plus", "c#": "c_sharp"}


POSTS = """
export interface Post { "+1": number; author: { name: string }; state: State.Live }
export interface Reply extends Post { to: Post }
export enum State { Live = "live", Gone = "gone" }
export const LIMIT = 3;
"""


def test_rename_a_type_a_field_a_member_and_a_constant(tmp_path):
    names = {"Post": "Entry", "Post.+1": "likes", "State.gone": "Removed", "LIMIT": "MOST"}
    loaded = Loaded(tmp_path, POSTS, rename={**names, "State": "Phase"})
    assert (loaded.names, loaded.warnings) == (["EntryAuthor", "Entry", "Reply", "Phase"], [])
    assert loaded.fields("Reply")["to"] == loaded.protocol.find("Post").name == "Entry"
    assert renamed_parts(loaded, "Entry") == renamed_parts(loaded, "Reply") == {"+1": "likes"}
    assert renamed_parts(loaded, "Phase") == {"Gone": "Removed"}
    assert loaded.protocol.types["Entry"].find("state").type.enum == "Phase"
    assert loaded.protocol.constants[0].name == "MOST"


@pytest.mark.parametrize("key", ["PostAuthor", "EntryAuthor"])
def test_an_inline_type_goes_by_either_of_its_names(tmp_path, key):
    loaded = Loaded(
        tmp_path, POSTS, rename={"Post": "Entry", key: "Writer", f"{key}.name": "alias"}
    )
    assert (renamed_parts(loaded, "Writer"), loaded.warnings) == ({"name": "alias"}, [])


def test_a_made_up_name_gives_way_and_two_names_can_swap(tmp_path):
    loaded = Loaded(tmp_path, POSTS, rename={"State": "PostAuthor"})
    assert loaded.fields("Post")["author"] == "PostAuthorInline"
    loaded = Loaded(tmp_path, POSTS, rename={"Post": "Reply", "Reply": "Post"})
    assert loaded.fields("Post")["to"] == "Reply"


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({"Post": "Reply"}, "`Post` cannot be called `Reply`, as `Reply` is"),
        ({"Post": "X", "Reply": "X"}, "`Reply` cannot be called `X`, as `Post` is"),
        ({"Post.+1": "a", "Post.state": "a"}, "`Post.state` cannot be called `a`, as `+1` is"),
        ({"Post": "My Post"}, "`My Post` cannot be a name in code"),
    ],
)
def test_a_name_that_cannot_be_given(tmp_path, names, message):
    with pytest.raises(InputError) as raised:
        Loaded(tmp_path, POSTS, rename=names)
    assert [each.message for each in raised.value.diagnostics] == [message]


def test_an_entry_that_matches_nothing_is_a_warning(tmp_path):
    [warning] = Loaded(tmp_path, POSTS, rename={"Post.auther": "by"}).diagnostics
    assert (warning.severity, warning.hint) == ("warning", "Did you mean `Post.author`?")


def test_a_branchs_title_names_it(tmp_path):
    branches = [
        {"title": "A custom phase", **record(name={"type": "string"})},
        {"title": "Error", **record(code={"type": "integer"})},
        record(other={"type": "null"}),
    ]
    levels = [{"const": 1, "title": "Low priority"}, {"const": 2, "title": "High priority"}]
    schema = {"$defs": {"Step": {"oneOf": branches}, "Level": {"oneOf": levels}}}
    loaded = Loaded(tmp_path, {"a.json": schema})
    assert loaded.names == ["CustomPhase", "StepError", "StepWithOther", "Step", "Level"]
    members = loaded.protocol.types["Level"].members
    assert [snake_case(it.rename or it.name) for it in members] == ["low_priority", "high_priority"]


def test_namesakes_and_namespaces_in_a_generated_sdk(tmp_path):
    api = """
    export interface Streaming { stream: true; beta?: %s }
    export namespace UsageCodeInterpreterResponse.Data {
      export interface OrganizationUsageImagesResult { images: %s }
    }
    export namespace Params { export type Streaming = import("./usage").Streaming }
    """
    files = {
        "index.ts": 'import "./usage"; import "./beta/usage"',
        "usage.ts": api % (1, 1),
        "beta/usage.ts": api % (2, 2),
    }
    assert set(Loaded(tmp_path, files).names) == {
        *("Streaming", "UsageCodeInterpreterResponseOrganizationUsageImagesResult"),
        *("BetaStreaming", "BetaCodeInterpreterResponseOrganizationUsageImagesResult"),
    }


def test_an_instance_with_the_default_arguments_is_the_type_itself(tmp_path):
    source = """
    export type Anything = any;
    export interface Caps<T = Anything> { extra?: T }
    export interface Reply<T = any> { caps: Caps<T> }
    """
    assert Loaded(tmp_path, source).fields("Reply") == {"caps": "Caps"}


@pytest.mark.parametrize("keyword", ["x-enum-varnames", "x-enumNames"])
def test_a_schema_may_name_its_values(tmp_path, keyword):
    loaded = Loaded(tmp_path, {"Level.json": {"enum": [1, 2], keyword: ["Low", "High"]}})
    assert [each.name for each in loaded.protocol.types["Level"].members] == ["Low", "High"]


@pytest.mark.parametrize("value", ["full", "short"])
def test_a_stored_config_with_names_opens(tmp_path, value):
    (tmp_path / "a.ts").write_text("export interface A { b: { c: 1 } }")
    (tmp_path / "ahpgen.yaml").write_text(f"sources: [a.ts]\nnames: {value}\n")
    assert list(ahpgen.load(config=tmp_path / "ahpgen.yaml").types) == ["AB", "A"]
