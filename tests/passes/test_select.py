"""`include`, `skip_unsupported` and `overrides`."""

import pytest

from ahpgen.diagnostics import InputError
from tests.passes.loading import Loaded

SDK = """
import type { Gone } from "not-installed";
export interface Order { id: string; lines: Line[]; status: Status.Paid }
export interface Line { sku: string }
export enum Status { Open = "open", Paid = "paid" }
export interface Upload { name: string; body: Uint8Array }
export interface Batch { uploads: Page<Upload> }
export interface Page<T> { items: T[] }
export type Job = Batch | Order;
export interface Options {
  retries?: number;
  signal?: AbortSignal;
  onDone?: (() => void) | null;
  hooks?: Record<string, Listener[]>;
  proxy: { url: string; agent?: HttpAgent };
  close?(): void;
}
export type Listener = (event: string) => void;
export interface Session { id: string; end(): void }
export interface Wrapper { inner?: Gone }
export const LIMIT = 3, PROTOCOL_VERSION = "1.2.0";
"""


def errors(*arguments, **options):
    with pytest.raises(InputError) as raised:
        Loaded(*arguments, **options)
    return [each.message for each in raised.value.diagnostics]


def test_include_keeps_a_type_and_what_it_uses_and_says_nothing_of_the_rest(tmp_path):
    loaded = Loaded(tmp_path, SDK + "export interface Slip { a: 1; b: ; }", include=("Order",))
    assert (loaded.names, loaded.warnings) == (["Order", "Line", "Status"], [])
    assert [each.name for each in loaded.protocol.constants] == ["PROTOCOL_VERSION"]


def test_include_takes_patterns_namespaces_and_constants(tmp_path):
    source = "export namespace A { export type X1 = 1; export type Y = 2 } export type X2 = 3"
    assert Loaded(tmp_path, source, include=("X?",)).names == ["AX1", "X2"]
    assert Loaded(tmp_path, source, include=("A.*",)).names == ["X1", "Y"]
    constants = Loaded(tmp_path, SDK, include=("Line", "LIMIT")).protocol.constants
    assert [each.name for each in constants] == ["LIMIT", "PROTOCOL_VERSION"]


def test_include_prefers_the_sources_exports_to_those_of_their_imports(tmp_path):
    files = {
        "main.ts": 'import "./other"; export type Reply = { a: 1 }; export { X as Y } from "./x"',
        "other.ts": "export type Reply = { f: bigint }; export type Extra = { b: 2 }",
        "x.ts": "export type X = { c: 3 }",
    }
    assert Loaded(tmp_path, files, include=("Reply",)).names == ["Reply"]
    assert Loaded(tmp_path, files, include=("Extra",)).names == ["Extra"]
    assert Loaded(tmp_path, files, include=("Y",)).names == ["Y"]


def test_include_leaves_no_type_that_its_user_has_taken_in(tmp_path):
    source = """
    export interface Base { id: 1 } export type Old = "a" | "b";
    export interface Item extends Base { kind: Old | "c" }
    """
    assert Loaded(tmp_path, source, include=("Item",)).names == ["ItemKind", "Item"]


def test_an_included_type_keeps_its_errors(tmp_path):
    assert errors(tmp_path, SDK, include=("Job",)) == ["`Uint8Array` cannot be sent as JSON"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Ordre", "`Ordre` is included, but matches no type"),
        ("Page", "`Page` is generic, so only its uses have a model"),
        ("Listener", "`Listener` describes code, which cannot be sent as JSON"),
        ("Session", "`Session` has methods, so it is left out with its data: id"),
    ],
)
def test_including_what_has_no_model(tmp_path, name, message):
    assert errors(tmp_path, SDK, include=(name,)) == [message]


def test_a_pattern_that_misses_beside_one_that_matches(tmp_path):
    [warning] = Loaded(tmp_path, SDK, include=("Line", "Ordre")).diagnostics
    assert warning.hint == "Did you mean `Order`?"


def test_config_entries_for_types_that_are_not_included_are_no_mistake(tmp_path):
    entries = {"tags": {"Upload.name": ("sensitive",)}, "overrides": {"Upload.body": "string"}}
    assert Loaded(tmp_path, SDK, include=("Line",), **entries).warnings == []
    assert errors(tmp_path, SDK, include=("Line",), tags={"Line.skew": ("sensitive",)})


def test_skipping_leaves_out_what_is_not_json_and_what_needs_it(tmp_path):
    loaded = Loaded(tmp_path, SDK, skip_unsupported=True)
    assert loaded.names == ["Order", "Line", "Status", "OptionsProxy", "Options"]
    assert loaded.fields("Options") == {"retries": "number", "proxy": "OptionsProxy"}
    assert {str(each): (each.needs, each.reason) for each in loaded.protocol.left_out} == {
        "Upload": (None, "`Uint8Array` cannot be sent as JSON"),
        "Batch": ("Upload", "`Uint8Array` cannot be sent as JSON"),
        "Job": ("Upload", "`Uint8Array` cannot be sent as JSON"),
        "Wrapper": (None, "cannot find the module `not-installed`"),
        "Listener": (None, "it describes code, which cannot be sent as JSON"),
        "Session": (None, "it has methods, so it is left out with its data: id"),
        "Options.signal": (None, "`AbortSignal` cannot be sent as JSON"),
        "Options.onDone": (None, "a function cannot be sent as JSON"),
        "Options.hooks": (None, "a function cannot be sent as JSON"),
        "Options.proxy.agent": (None, "cannot find the type `HttpAgent`"),
        "Options.close": (None, "a function cannot be sent as JSON"),
    }
    [summary] = loaded.warnings
    assert "6 types (Upload, Wrapper, " in summary
    assert "5 optional fields (Options.signal, " in summary


@pytest.mark.parametrize(
    "bad",
    [
        "export type Bad = { a?: string | (() => string) }",
        "export type Bad = { a: () => void; b: 1 }",
        "type Grow<T> = { next: Grow<[T]> }; export type Bad = Grow<1>",
        f"export type Bad = {{ a: string{'[]' * 30} }}",
        "export type Bad = {\n/** @minimum few */ a: number }",
    ],
)
def test_skipping_never_loosens_a_type(tmp_path, bad):
    source = f"{bad}; export type User = {{ bad?: Bad }}; export type Good = {{ a: 1 }}"
    loaded = Loaded(tmp_path, source, skip_unsupported=True)
    assert loaded.names == ["Good"]
    assert [str(each) for each in loaded.protocol.left_out] == ["Bad", "User"]


def test_a_syntax_error_is_skipped_only_in_a_declaration_file(tmp_path):
    source = "export interface Slip { a: 1; b: ; }\nexport interface Good { a: 1 }"
    assert errors(tmp_path, source, skip_unsupported=True)[0].startswith("syntax error")
    assert Loaded(tmp_path, {"main.d.ts": source}, skip_unsupported=True).names == ["Good"]


def test_skipping_everything_is_an_error_with_the_reasons(tmp_path):
    assert errors(tmp_path, SDK, include=("Batch",), skip_unsupported=True) == [
        "`Upload` is left out: `Uint8Array` cannot be sent as JSON"
    ]


def test_overrides_of_built_ins_imports_and_declared_types(tmp_path):
    source = """
    import type { Decimal } from "not-installed";
    export enum Kind { A = "a" }
    export type Id = bigint;
    export interface Row { id: Id; n: bigint[]; data: Buffer; sum?: Decimal; kind: Kind.A }
    """
    overrides = {"Buffer": "string", "bigint": "number", "Id": "string", "Decimal": "Id | null"}
    loaded = Loaded(tmp_path, source, overrides={**overrides, "Kind": "string"})
    assert loaded.fields("Row") == {
        "id": "Id",
        "n": "number[]",
        "data": "string",
        "sum": "Id | null",
        "kind": '"a"',
    }
    assert (loaded.protocol.types["Id"].type, loaded.warnings) == ("string", [])


def test_an_overridden_field_reaches_the_types_that_derive_from_it(tmp_path):
    source = """
    export interface Event { at?: Moment; "a.b"(): void }
    export interface Click extends Event { x: number }
    export type Time = Event["at"];
    """
    overrides = {"Event.at": "string | number", "Event.a.b": "Record<string, Click>"}
    loaded = Loaded(tmp_path, source, overrides=overrides)
    assert loaded.fields("Click") == {
        "at": "EventAt",
        "a.b": "Record<string, Click>",
        "x": "number",
    }
    assert not loaded.protocol.types["Click"].find("at").required
    assert loaded.protocol.types["Time"].members == ("string", "number")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("strng", "cannot find the type `strng`"),
        ("string |", "the override of `A.b` is not a TypeScript type"),
        ("1; type B = 2", "the override of `A.b` is not a TypeScript type"),
    ],
)
def test_a_mistake_in_an_override_is_never_skipped(tmp_path, text, message):
    source = "export type A = { a: 1; b?: 2 }; export type B = 1"
    assert errors(tmp_path, source, overrides={"A.b": text}, skip_unsupported=True) == [message]


def test_an_override_that_matches_nothing(tmp_path):
    loaded = Loaded(tmp_path, "export type A = { size: 1 }", overrides={"A.sise": "2"})
    assert [each.hint for each in loaded.diagnostics] == ["Did you mean `A.size`?"]
