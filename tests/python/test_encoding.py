"""An encoder writes a value whole, or refuses it with its path."""

import dataclasses
import inspect
import pickle
import re

import pytest

from tests.support.packages import package_from_typescript

SOURCE = """
export interface Base { id: string }
export interface Sub extends Base { more: number }
export interface Other { name: string }
export interface Text { text: string }
export type Block = (Text & { type: "text" }) | { type: "image"; data: string };
export type Blocks = Block[];
export interface Holder {
  title?: string; paths?: string[]; base?: Base; bases?: Base[]; count?: number; raw?: unknown;
  block?: Block; maybe?: Block | null; blocks?: Block[]; named?: Blocks; pair?: [Block, string];
  byName?: Record<string, Block[]>; inner?: Holder;
}
"""


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    return package_from_typescript(SOURCE, tmp_path_factory.mktemp("encoding"))


def assert_refused(wire, fields, path, **options):
    value = [wire.Holder(inner=wire.Holder(**fields))]
    for write in (wire.encode, wire.dumps):
        with pytest.raises(wire.EncodeError, match=re.escape(f"$[0].inner.{path}: ")) as caught:
            write(value, **options)
        assert caught.value.path == f"$[0].inner.{path}"


@pytest.mark.parametrize("field", ["paths", "bases", "blocks"])
@pytest.mark.parametrize("value", ["file:///w", "", b"ab", {"a": 1}, {}, 5, iter(["a"])])
def test_only_a_collection_is_written_as_an_array(wire, field, value):
    title = value if isinstance(value, str) else None
    assert_refused(wire, {"title": title, field: value}, field)


@pytest.mark.parametrize("value", [("a",), {"a"}, {"a": 1}.keys()])
def test_any_collection_is(wire, value):
    assert wire.encode(wire.Holder(paths=value), check=True) == {"paths": ["a"]}


def test_a_subtype_keeps_its_own_fields(wire):
    sub, written = wire.Sub(id="a", more=1), {"id": "a", "more": 1}
    assert wire.encode(wire.Holder(base=sub, bases=[sub])) == {"base": written, "bases": [written]}


def test_a_model_that_does_not_fit_its_field(wire):
    assert_refused(wire, {"base": wire.Other(name="a")}, "base.id")
    assert_refused(wire, {"bases": [wire.Base(id="a"), {"id": "b"}]}, "bases[1]")


@pytest.mark.parametrize(
    ("field", "around", "path"),
    [
        ("block", lambda twin: twin, "block"),
        ("maybe", lambda twin: twin, "maybe"),
        ("blocks", lambda twin: [twin], "blocks[0]"),
        ("named", lambda twin: [twin], "named[0]"),
        ("pair", lambda twin: (twin, ""), "pair[0]"),
        ("by_name", lambda twin: {"a": [twin]}, "byName.a[0]"),
    ],
)
def test_an_untagged_twin_is_refused(wire, field, around, path):
    assert_refused(wire, {field: around(wire.Text(text="a"))}, f"{path}.type")
    tagged = wire.decode("Block", {"type": "text", "text": "a"})
    assert '{"text":"a","type":"text"}' in wire.dumps(wire.Holder(**{field: around(tagged)}))


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"count": "80"}, "count"),
        ({"count": True}, "count"),
        ({"count": float("nan")}, "count"),
        ({"paths": ["a", None]}, "paths[1]"),
        ({"raw": {"a": [b""]}}, "raw.a[0]"),
        ({"raw": {1: "a", "1": "b"}}, 'raw["1"]'),
        ({"raw": {(1, 2): "a"}}, "raw"),
        ({"by_name": {1: [], "1": []}}, 'byName["1"]'),
        ({"by_name": {"\U0001f600": [], "\ud83d\ude00": []}}, r'byName["\ud83d\ude00"]'),
        ({"base": {"id": None}}, "base"),
        ({"block": {"type": "image"}}, "block.data"),
        ({"pair": ("a",)}, "pair"),
        ({"extra_fields": {"count": "80"}}, "count"),
        ({"title": "a", "extra_fields": {"title": "b"}}, "title"),
    ],
)
def test_whatever_loads_would_refuse_is_refused(wire, fields, path):
    assert_refused(wire, fields, path)


def test_none_is_refused_in_a_required_field(wire):
    assert_refused(wire, {"base": wire.Base(id=None)}, "base.id")
    assert_refused(wire, {"base": wire.Sub(id="a", more=None)}, "base.more")


def test_an_unknown_variant_may_not_hold_a_malformed_known_one(wire):
    assert_refused(wire, {"block": wire.UnknownBlock({"type": "image"})}, "block.data")


def test_a_number_as_a_key_is_written_as_text_unless_checked(wire):
    assert wire.dumps(wire.Holder(raw={404: "a"})) == '{"raw":{"404":"a"}}'
    assert_refused(wire, {"raw": {404: "a"}}, "raw", check=True)


def test_what_was_read_is_not_too_deep_to_write(wire):
    for opening, closing in (('{"inner":', "}"), ('{"raw":', "}")):
        text = opening * 700 + '{"count":1e-400}' + closing * 700
        assert wire.dumps(wire.loads(wire.Holder, text)) == text


def test_a_check_reaches_a_model_in_an_untyped_field(wire):
    assert_refused(wire, {"raw": [wire.Base(id=1)]}, "raw[0].id")


def test_dumps_says_where_json_fails(wire):
    for value in (b"", float("inf")):
        with pytest.raises(wire.EncodeError, match=re.escape("$.raw[0]: cannot encode")):
            wire.dumps(wire.Holder(raw=[value]))


def test_a_value_that_holds_itself(wire):
    holder = wire.Holder()
    holder.inner = holder
    with pytest.raises(wire.EncodeError, match="holds itself"):
        wire.encode(holder)


def test_a_type_gives_way_to_one_of_our_exports(models):
    wire = models("export interface EncodeError { a: 1 }\nexport interface AsWire { b: 1 }")
    assert issubclass(wire.EncodeError, TypeError)
    assert wire.encode([wire.EncodeError_(), wire.AsWire_()]) == [{"a": 1}, {"b": 1}]


@pytest.mark.parametrize(
    "first_use",
    [
        lambda model: model(id="a"),
        dataclasses.fields,
        inspect.signature,
        lambda model: dataclasses.make_dataclass("Mine", ["own"], bases=(model,))(1, id="a"),
    ],
)
def test_a_model_is_a_dataclass_however_it_is_first_used(models, first_use):
    wire = models("export interface A { id: string; noteText?: string }")
    assert first_use(wire.A)
    assert set(inspect.signature(wire.A).parameters) == {"id", "note_text", "extra_fields"}
    model = dataclasses.replace(wire.decode("A", {"id": "a", "x": 1}), note_text="b")
    assert wire.encode(pickle.loads(pickle.dumps(model))) == {"id": "a", "noteText": "b", "x": 1}
    assert not hasattr(model, "__dict__")
    with pytest.raises(TypeError, match=r"A\.__init__\(\) missing 1 required keyword-only"):
        wire.A()
